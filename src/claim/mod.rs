//! Claims: one holder at a time for a file or a name.
//!
//! `key` gives what is claimed its `identity`, `ledger` holds the rules, `store` keeps the rows, `patience` bounds the
//! waiting, and `run` holds a claim around a command.

pub mod identity;
pub mod key;
pub mod ledger;
pub mod patience;
pub mod run;
pub mod store;
pub mod token;
