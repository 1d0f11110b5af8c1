//! The linter's core: text and settings in, findings, fixes and reports out. It touches no file and starts no
//! process. Each module uses only those above it:
//!
//! | module    | gives                                                     |
//! |-----------|-----------------------------------------------------------|
//! | `name`    | paths, parsed once                                        |
//! | `syntax`  | the structure of Markdown, code and settings              |
//! | `layout`  | what a file's path says about it                          |
//! | `extract` | the facts of one file                                     |
//! | `reach`   | the files that a link leads to                            |
//! | `index`   | the facts of all files, and the resources that they share |
//! | `weigh`   | how sure it is that a name is a run's own data            |
//! | `rules`   | triggers, and faults                                      |
//! | `engine`  | a file's facts, as far as the rules need them             |
//! | `finding` | faults with the project's settings and the rule's wording |
//! | `fix`     | a repair for each finding, or why there is none           |
//! | `state`   | the map of what is shared                                 |
//! | `why`     | what was made of one line                                 |
//! | `report`  | findings and the map as text                              |

// `clippy.toml` lists the ways to files, processes and the environment.
#![deny(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    clippy::disallowed_macros
)]

pub mod engine;
pub mod extract;
pub mod finding;
pub mod fix;
pub mod index;
pub mod layout;
pub mod name;
pub mod panics;
#[cfg(any(test, fuzzing))]
pub mod properties;
pub mod reach;
pub mod report;
pub mod rules;
pub mod state;
pub mod syntax;
mod weigh;
pub mod why;
