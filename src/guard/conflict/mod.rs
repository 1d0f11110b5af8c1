//! Each kind of thing that two runs can meet on. Each first looks at the world, and then, inside the ledger's
//! transaction, at who has what.

pub mod claims;
pub mod names;
pub mod stash;
pub mod switches;
