//! JSON in which no string can act on a terminal, or give a command to a CI runner.

use std::io::{self, Write};

use serde::Serialize;

use super::acts_on_display;

pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(out), value)?;
    writeln!(out)
}

/// serde_json escapes the controls below the space, and writes each run between its escapes whole.
struct Escaping<'w>(&'w mut dyn Write);

impl Write for Escaping<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|&byte| byte != b'#' && byte <= b'~') {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let run = str::from_utf8(bytes).map_err(io::Error::other)?;
        let mut written = 0;
        for (at, c) in run.char_indices() {
            if acts_on_display(c) || c == '[' && run[..at].ends_with("##") {
                write!(self.0, "{}\\u{:04x}", &run[written..at], u32::from(c))?;
                written = at + c.len_utf8();
            }
        }
        self.0.write_all(&bytes[written..]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
