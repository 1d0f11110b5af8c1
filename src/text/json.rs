//! JSON in which no string can act on a terminal, or give a command to a CI runner.

use std::io::{self, Write};

use serde::Serialize;

use super::acts_on_display;

pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    let mut written = 0;
    // serde_json has escaped the controls below the space. The rest are all in strings.
    let suspects = json
        .bytes()
        .enumerate()
        .filter(|&(_, byte)| byte == b'[' || byte > b'~');
    for (at, _) in suspects.filter(|&(at, _)| json.is_char_boundary(at)) {
        let Some(c) = json[at..]
            .chars()
            .next()
            .filter(|&c| acts_on_display(c) || json[..at].ends_with("##") && c == '[')
        else {
            continue;
        };
        write!(out, "{}\\u{:04x}", &json[written..at], u32::from(c))?;
        written = at + c.len_utf8();
    }
    writeln!(out, "{}", &json[written..])
}
