//! What the name of a file, or of a variable, says about it. `rules/data/names.toml` has the words.

use super::hole;
use crate::catalog::vocabulary::{ARGUMENTS, NAMES};
use crate::text::words;

pub fn is_secret(file_name: &str) -> bool {
    let name = file_name.to_ascii_lowercase();
    let is_telling = words::any_in(&name, &NAMES.secrets)
        || ends_in(&name, &NAMES.secret_endings)
        || name.starts_with(".env.") && !words::any_in(&name, &NAMES.stand_ins);
    is_telling
        && !ends_in(&name, &NAMES.public_endings)
        && !words::any_in(&name, &NAMES.about_secrets)
}

/// `API_KEY` holds a secret; `TOKEN_FILE` and `MAX_TOKENS` do not.
pub fn is_secret_variable(name: &str) -> bool {
    ends_in(&name.to_ascii_lowercase(), &NAMES.secret_variables)
}

/// Working data: `pr-body.md`, `settings.json.tmp`.
pub fn is_scratch(file_name: &str) -> bool {
    let is_message =
        || ends_in(file_name, &NAMES.data_endings) && words::any_in(file_name, &NAMES.messages);
    file_name.contains('.') && (words::any_in(file_name, &NAMES.scratch) || is_message())
}

/// `pr-body.md` is text that its reader composes.
pub fn is_a_draft(file_name: &str) -> bool {
    file_name.ends_with(".md") && words::any_in(file_name, &NAMES.drafts)
}

/// `deploy.lock` is a lock. `Cargo.lock` and `package-lock.json` are not.
pub fn is_lock(file_name: &str) -> bool {
    words::any_in(file_name, &NAMES.locks) && !words::any_in(file_name, &NAMES.package_locks)
}

/// A lock, a pid file or a socket: its whole point is to be found by another process.
pub fn is_a_rendezvous(path: &str) -> bool {
    is_one_of(path, &NAMES.rendezvous)
}

pub fn is_a_socket(path: &str) -> bool {
    is_one_of(path, &NAMES.sockets)
}

/// `app.sock`, `app-sock.txt` and `sock-$name` are sockets, where `socket_test.py` is only about one.
fn is_one_of(path: &str, kinds: &[String]) -> bool {
    let Some((stem, ending)) = path.rsplit_once('.').filter(|_| hole::all(path).is_empty()) else {
        return words::any_in(path, kinds) || path.ends_with("socket") || path == "bus";
    };
    let noun = words::of(stem).last().unwrap_or_default();
    words::any_in(ending, kinds) || words::any_in(noun, kinds)
}

pub fn has_an_outputs_ending(path: &str) -> bool {
    path.contains('.') && ends_in(path, &NAMES.output_endings)
}

fn ends_in(name: &str, endings: &[String]) -> bool {
    endings.iter().any(|ending| name.ends_with(ending))
}

/// `test_export`, `selfTest` and `run_self_tests`, but not `run_tests`, which is any script's work.
pub fn is_test(function: &str) -> bool {
    let name = function.to_ascii_lowercase().replace(['_', '-'], "");
    function.starts_with("test_") || name.contains("selftest")
}

/// What `sandbox.run` or `sshExec` does, it does on another machine.
pub fn is_remote(identifier: &str) -> bool {
    words::any_in(&words::split_humps(identifier), &ARGUMENTS.remote_owners)
}

/// `takeScreenshot`, or the argument `output`.
pub fn says_write(identifier: &str) -> bool {
    let name = words::split_humps(identifier);
    words::any_in(&name, &ARGUMENTS.writing_commands)
        || words::any_in(&name, &ARGUMENTS.output_flags)
}

pub fn is_a_command_key(argument: &str) -> bool {
    ARGUMENTS.command_keys.iter().any(|key| key == argument)
}

/// A number, or a fallback, under a name such as `WEB_PORT` or `free_port`.
pub fn port(identifier: &str, value: &str) -> Option<u16> {
    let says_so = |word: &str| {
        ["port", "ports"]
            .iter()
            .any(|port| word.eq_ignore_ascii_case(port))
    };
    let number = value.rsplit(":-").next()?.trim_end_matches('}');
    number
        .parse()
        .ok()
        .filter(|_| words::of(identifier).any(says_so))
}

pub fn is_digest(code: &str) -> bool {
    words::any_in(&words::split_humps(code), &NAMES.digests)
}

/// `photo.jpg` and `my-data.txt` stand for whatever the user has.
pub fn is_brought(file_name: &str) -> bool {
    let is_media = ends_in(file_name, &NAMES.brought_endings) || is_sound(file_name);
    is_a_stand_in(file_name) || is_media && !words::any_in(file_name, &NAMES.results)
}

pub fn is_a_systems_package(path: &str) -> bool {
    ends_in(path, &NAMES.package_endings)
}

pub fn is_sound(path: &str) -> bool {
    ends_in(path, &NAMES.sound_endings)
}

/// `example.json` and `file.txt`.
pub fn is_a_stand_in(file_name: &str) -> bool {
    words::any_in(file_name, &NAMES.stand_ins) || file_name.starts_with("file.")
}

/// `pwned` and `evil.sh` are what a test of an attack leaves on its target.
pub fn is_a_payload(file_name: &str) -> bool {
    let stem = file_name.split('.').next().unwrap_or(file_name);
    NAMES.payloads.iter().any(|payload| payload == stem)
}

/// `daemon.log` belongs to some other system, where `build.log` is a run's own.
pub fn is_anothers(path: &str) -> bool {
    let is_a_log = words::of(path).any(|word| matches!(word, "log" | "logs"))
        || ends_in(path, &NAMES.log_endings);
    is_a_rendezvous(path) || is_a_log && !words::any_in(path, &NAMES.own_logs)
}

/// `run-20260116` or `dump-2024-01-15`.
pub fn is_an_instance(path: &str) -> bool {
    const DIGITS_OF_A_DATE: usize = 6;
    let mut numbers = path.split(|c: char| !c.is_ascii_digit() && c != '-');
    numbers.any(|number| number.matches(char::is_numeric).count() >= DIGITS_OF_A_DATE)
}

/// `tmp.k3XfQ9` or `job-7082d613`. `Base64Url` has its capitals and digits in better order.
pub fn was_made_up(path: &str) -> bool {
    const SHORTEST_RANDOM_WORD: usize = 6;
    const SHORTEST_SYLLABLE: usize = 3;
    const SHORTEST_DIGEST: usize = 8;
    let is_random = |word: &str| {
        let kinds = [char::is_uppercase, char::is_lowercase, char::is_numeric];
        let mut runs = word.split(|c: char| !c.is_lowercase());
        kinds.iter().all(|&kind| word.contains(kind))
            && word
                .trim_end_matches(char::is_numeric)
                .contains(char::is_numeric)
            && word.len() >= SHORTEST_RANDOM_WORD
            && runs.all(|letters| letters.len() < SHORTEST_SYLLABLE)
    };
    let is_a_digest = |word: &str| {
        word.len() >= SHORTEST_DIGEST
            && word.chars().all(|c| c.is_ascii_hexdigit())
            && word.contains(char::is_alphabetic)
            && word.contains(char::is_numeric)
    };
    let is_of_mktemp = |ending: &str| {
        ending.chars().skip(1).any(|c| !c.is_lowercase())
            && ending.contains(char::is_uppercase)
            && ending.contains(char::is_lowercase)
    };
    let top = path.split('/').next().unwrap_or(path);
    words::of(path).any(|word| is_random(word) || is_a_digest(word))
        || top
            .strip_prefix("tmp.")
            .is_some_and(|ending| ending.chars().all(char::is_alphanumeric) && is_of_mktemp(ending))
}
