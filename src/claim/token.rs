//! The token that `acquire` prints.

use anyhow::{Context, Result};

/// Starts a token of the global store, so that `renew`, `done` and `release` find it unaided.
const GLOBAL_MARK: &str = "g";
const DIGITS: usize = 32;

pub fn new(is_global: bool) -> Result<String> {
    let random = || getrandom::u64().context("cannot get random bytes");
    let mark = if is_global { GLOBAL_MARK } else { "" };
    Ok(format!("{mark}{:016x}{:016x}", random()?, random()?))
}

pub fn is_global(token: &str) -> bool {
    token.starts_with(GLOBAL_MARK)
}

/// The words of a text that look like one.
pub fn all_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| {
            let digits = word.strip_prefix(GLOBAL_MARK).unwrap_or(word);
            digits.len() == DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
        })
}
