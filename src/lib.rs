//! The `promptlint` command. Its interface is the command line: this library is not an API.

mod catalog;
mod cli;
mod config;
mod git;
mod lint;
mod text;

#[doc(hidden)]
pub use cli::main;
