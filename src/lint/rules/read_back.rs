//! A part of `unqualified-output`: in the checkout, a redirected output is working data if the next commands take it
//! up, whatever it is called. What a flag such as `--output` names is as often the result of the work.

use super::{Hit, Trigger};
use crate::catalog::vocabulary::NAMES;
use crate::lint::index::Use;
use crate::lint::name::{Key, Name, Scope, meaning, spelling};
use crate::text::{self, words};

/// A read that is further from the write than this is a part of some other task.
const MAX_BYTES_APART: usize = 1500;
const LONGEST_NAME: usize = 200;

pub fn trigger() -> Trigger {
    let writers = [">".to_owned(), "tee ".to_owned()];
    Trigger::on(&writers)
        .when(names_a_file_that_recurs)
        .for_names(may_be_an_output, &writers)
}

fn names_a_file_that_recurs(hit: &Hit) -> bool {
    let rest = hit.after.trim_start_matches([' ', '"', '\'']);
    let is_in_a_name = |c: char| c.is_ascii_alphanumeric() || "._-/".contains(c);
    let head = text::head(rest, LONGEST_NAME);
    let path =
        head[..head.len() - head.trim_start_matches(is_in_a_name).len()].trim_end_matches('.');
    let later = || text::head(&rest[path.len()..], MAX_BYTES_APART + LONGEST_NAME);
    has_an_outputs_ending(path) && later().contains(spelling::file_name(path))
}

/// `uses` are those of one file.
pub fn is_in(uses: &[Use]) -> bool {
    let is_spelled_out = |used: &&Use| used.access.is_spelled_out && !used.access.in_script;
    let is_taken_up = |pair: &[&Use]| {
        let (write, read) = (pair[0].access, pair[1].access);
        write.is_redirected
            && write.effect.writes()
            && !write.is_set_up
            && read.effect.reads()
            && read.span.start.abs_diff(write.span.end) < MAX_BYTES_APART
    };
    let spelled = || uses.iter().filter(is_spelled_out).collect::<Vec<_>>();
    may_be_an_output(&uses[0].access.name) && spelled().windows(2).any(is_taken_up)
}

/// It is at the top of the checkout or in a hidden folder, and is not named as the project's own.
fn may_be_an_output(name: &Name) -> bool {
    let (path, file) = (name.as_str(), name.file_name());
    let is_the_projects = || {
        file.starts_with(char::is_uppercase)
            || NAMES.deliverables.iter().any(|own| file.starts_with(own))
            || words::any_in(path, &NAMES.home_settings)
    };
    name.scope() == Some(Scope::Checkout)
        && name.key() == Key::Constant
        && has_an_outputs_ending(file)
        && (path == file || path.starts_with('.'))
        && !is_the_projects()
        && !meaning::is_an_instance(path)
        && !words::any_in(file, &NAMES.stand_ins)
}

fn has_an_outputs_ending(path: &str) -> bool {
    let mut endings = NAMES.output_endings.iter();
    path.contains('.') && endings.any(|ending| path.ends_with(ending))
}
