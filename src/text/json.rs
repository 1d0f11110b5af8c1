//! JSON in which no string can act on a terminal, or give a command to a CI runner.

use std::io::{self, Write};

use super::acts_on_display;

pub fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    // serde_json has escaped the controls of ASCII, so a newline is layout. The rest are all in strings.
    let needs_escape = |c: char| c != '\n' && acts_on_display(c);
    let json = json.replace("##[", "##\\u005b");
    let mut written = 0;
    for (at, text) in json.match_indices(needs_escape) {
        out.write_all(&json.as_bytes()[written..at])?;
        text.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
        written = at + text.len();
    }
    writeln!(out, "{}", &json[written..])
}
