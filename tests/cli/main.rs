//! Tests of the real binary, as a user runs it.

mod action;
mod adoption;
mod baseline;
mod cases;
mod check;
mod claim;
mod commands;
mod discovery;
mod distribution;
mod fix;
mod formats;
mod guard;
mod hook;
mod hosts;
mod invariance;
#[cfg(target_os = "linux")]
mod limits;
mod lsp;
mod ordinary_files;
mod overview;
mod races;
mod reach;
mod rules;
mod scratch;
mod snapshot;
mod state;
mod support;
#[cfg(feature = "symbols")]
mod symbols;
mod triage;
mod triggers;
mod why;
