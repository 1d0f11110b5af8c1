//! The linter. Each stage uses only those above it:
//!
//! | module     | gives                                                      |
//! |------------|------------------------------------------------------------|
//! | `discover` | the instruction files of a project                         |
//! | `document` | a file's steps, each with a stance                         |
//! | `access`   | what those steps do to which names                         |
//! | `project`  | all files, read and taken through the two stages above     |
//! | `resource` | names joined across steps and files, with scope and key    |
//! | `rules`    | faults                                                     |
//! | `finding`  | faults with the project's settings and the rule's wording  |
//! | `report`   | findings as text                                           |

mod access;
mod discover;
mod document;
pub mod finding;
pub mod project;
pub mod report;
mod resource;
mod rules;
