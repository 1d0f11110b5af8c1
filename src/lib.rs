//! The `promptlint` command. Its interface is the command line: this library is not an API.

mod catalog;
mod claim;
mod cli;
mod config;
mod git;
mod guard;
mod init;
mod lint;
mod lsp;
mod platform;
mod scratch;
mod snapshot;
mod text;
mod workspace;

#[doc(hidden)]
pub use cli::main;

#[cfg(fuzzing)]
pub use lint::properties;
