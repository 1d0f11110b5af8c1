//! Times as they are shown.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// In milliseconds since 1970.
pub fn millis(at: SystemTime) -> i64 {
    let since_1970 = at.duration_since(UNIX_EPOCH).unwrap_or_default();
    since_1970.as_millis() as i64
}

/// From milliseconds since 1970.
pub fn stamp(at: i64) -> String {
    const END_OF_YEAR_9999: i64 = 253_402_300_799_000;
    let since_1970 = Duration::from_millis(at.clamp(0, END_OF_YEAR_9999).unsigned_abs());
    humantime::format_rfc3339_seconds(UNIX_EPOCH + since_1970).to_string()
}

/// In whole seconds, and from ten minutes on in whole minutes.
pub fn span(length: Duration) -> String {
    let unit = if length < Duration::from_mins(10) {
        1
    } else {
        60
    };
    humantime::format_duration(Duration::from_secs(length.as_secs() / unit * unit)).to_string()
}
