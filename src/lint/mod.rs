//! The linter. Each stage uses only those above it:
//!
//! | module     | gives                                                      |
//! |------------|------------------------------------------------------------|
//! | `discover` | the instruction files of a project                         |
//! | `document` | a file's steps, each with a stance                         |
//! | `access`   | what those steps do to which names                         |
//! | `sieve`    | which files and blocks are worth those two stages          |
//! | `project`  | all files, read and taken through the stages above         |
//! | `resource` | names joined across steps and files, with scope and key    |
//! | `rules`    | faults                                                     |
//! | `finding`  | faults with the project's settings and the rule's wording  |
//! | `baseline` | findings less those that are accepted                      |
//! | `fix`      | a repair for each finding, or why there is none            |
//! | `state`    | the map of what is shared                                  |
//! | `report`   | findings and the map as text                               |

mod access;
pub mod baseline;
mod discover;
mod document;
pub mod finding;
pub mod fix;
pub mod project;
#[cfg(any(test, fuzzing))]
pub mod properties;
pub mod report;
pub mod resource;
mod rules;
mod sieve;
pub mod state;
