//! A part of `unqualified-output`: in the checkout, a redirected output is working data if the next steps take it
//! up, whatever it is called. What a flag such as `--output` names is as often the result of the work.

use super::{Hit, Trigger};
use crate::catalog::vocabulary::NAMES;
use crate::lint::extract::{MAX_BYTES_TO_READ_BACK, Sign};
use crate::lint::index::Use;
use crate::lint::name::{Key, Name, Scope, meaning, spelling};
use crate::text::{self, words};

const LONGEST_NAME: usize = 200;

pub fn trigger() -> Trigger {
    let writers = [">".to_owned(), "tee ".to_owned()];
    Trigger::on(&writers)
        .when(names_a_file_that_recurs)
        .for_names(may_be_an_output, &writers)
}

fn names_a_file_that_recurs(hit: &Hit) -> bool {
    let rest = hit.after.trim_start_matches([' ', '|', '"', '\'']);
    let head = text::head(rest, LONGEST_NAME);
    let path = head
        .split(|c| !is_in_a_plain_name(c))
        .next()
        .unwrap_or(head)
        .trim_end_matches('.');
    let later = || text::head(&rest[path.len()..], MAX_BYTES_TO_READ_BACK + LONGEST_NAME);
    meaning::has_an_outputs_ending(path) && later().contains(spelling::file_name(path))
}

/// `uses` are those of one file.
pub fn is_taken_up(name: &Name, uses: &[Use]) -> bool {
    let accesses = uses.iter().map(|used| used.access);
    let spelled = accesses.filter(|access| access.is_spelled_out && !access.in_script);
    let mut pairs = spelled.clone().zip(spelled.skip(1));
    may_be_an_output(name)
        && pairs.any(|(write, read)| {
            let is_output = write.is_redirected && write.effect.writes() && !write.is_set_up;
            let is_input = read.effect.reads() && !read.signs.has(Sign::OnlyLookedAt);
            is_output
                && is_input
                && read.span.start.abs_diff(write.span.end) < MAX_BYTES_TO_READ_BACK
        })
}

/// It is at the top of the checkout or in a hidden folder, and is named neither as the project's own nor as an example.
fn may_be_an_output(name: &Name) -> bool {
    let (path, file) = (name.as_str(), name.file_name());
    let is_the_projects = || {
        file.starts_with(char::is_uppercase)
            || NAMES.deliverables.iter().any(|own| file.starts_with(own))
            || words::any_in(path, &NAMES.home_settings)
    };
    let is_an_example = || meaning::is_a_stand_in(file) || meaning::is_an_instance(path);
    (name.scope(), name.key()) == (Some(Scope::Checkout), Key::Constant)
        && meaning::has_an_outputs_ending(file)
        && path.chars().all(is_in_a_plain_name)
        && (path == file || path.starts_with('.'))
        && !is_the_projects()
        && !is_an_example()
}

fn is_in_a_plain_name(c: char) -> bool {
    c.is_alphanumeric() || "._-/".contains(c)
}
