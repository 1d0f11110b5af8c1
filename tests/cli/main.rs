//! Tests of the real binary, as a user runs it.

mod cases;
mod check;
mod claim;
mod discovery;
mod rules;
mod scratch;
mod snapshot;
mod support;
#[cfg(feature = "symbols")]
mod symbols;
