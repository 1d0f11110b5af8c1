//! `world-readable`: private data in a temp directory, and modes that let other users in.

use super::{Check, Fault, Hit, Model, Trigger, temp_path};
use crate::catalog::Catalog;
use crate::catalog::commands::{Effect, Private};
use crate::lint::extract::Invocation;
use crate::lint::index::{Resource, Use};
use crate::lint::name::{Scope, meaning, spelling};

pub(super) const CHECK: Check = Check { triggers, faults };

const RULE: &str = "world-readable";

/// Of other users.
const READ: Right = Right {
    letter: 'r',
    bit: 0o004,
};
const WRITE: Right = Right {
    letter: 'w',
    bit: 0o002,
};

#[derive(Clone, Copy)]
struct Right {
    letter: char,
    bit: u32,
}

fn triggers(catalog: &Catalog) -> Vec<Trigger> {
    let mut triggers = temp_path::triggers(catalog);
    triggers.push(Trigger::command("umask", &[]));
    triggers.extend(
        ["chmod", "mkdir"].map(|program| Trigger::command(program, &[]).when(may_give_a_mode)),
    );
    triggers
}

fn may_give_a_mode(hit: &Hit) -> bool {
    let may_open = |mode: &str| mode.starts_with('$') || grants(mode, READ) || grants(mode, WRITE);
    let mut words = hit
        .rest_of_line()
        .split_whitespace()
        .map(|word| word.trim_matches(['"', '\'']));
    match hit.literal {
        "chmod" => words
            .find(|word| !word.starts_with('-'))
            .is_none_or(may_open),
        _ => words.any(|word| word == "-m"),
    }
}

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let in_temp = model
        .resources
        .iter()
        .filter(|resource| resource.scope == Scope::Temp);
    let leaked = in_temp.flat_map(Resource::by_file).flat_map(leaks);
    leaked
        .chain(
            model
                .commands()
                .filter_map(|(file, command)| open_mode(file, command)),
        )
        .collect()
}

/// A sentence may name the file, and leave its mode to the command beside it.
fn leaks<'p>(uses: &[Use<'p>]) -> Vec<Fault<'p>> {
    let has_a_private_mode = uses.iter().any(|used| used.access.private_mode);
    let counts = |used: &&Use| !has_a_private_mode || !used.access.in_prose;
    uses.iter().filter(counts).filter_map(leak).collect()
}

fn leak<'p>(used: &Use<'p>) -> Option<Fault<'p>> {
    let access = used.access;
    let fills_it =
        matches!(access.effect, Effect::Overwrite | Effect::Append) || access.holds.is_some();
    if !fills_it || access.private_mode {
        return None;
    }
    // Many a `.env` holds only settings.
    let is_named_so =
        access.name.is_secret() && !(access.is_plain && access.name.as_str().ends_with(".env"));
    let data = match access.holds.or(is_named_so.then_some(Private::Secret))? {
        Private::Secret => "secret",
        Private::Dump => "dump",
        Private::Context => "repository snapshot",
    };
    let fault = Fault::of_use(RULE, used).detail(data);
    Some(if temp_path::is_context_dump(used) {
        fault.variant("context")
    } else {
        fault
    })
}

fn open_mode<'p>(file: usize, command: &Invocation) -> Option<Fault<'p>> {
    let mut operands = command.operands();
    let flag = command
        .arguments
        .windows(2)
        .find(|pair| pair[0].value == "-m" && command.program == "mkdir");
    let mode = flag
        .map(|pair| pair[1].value.as_str())
        .or_else(|| operands.next())?;
    let (variant, resource) = match command.program.as_str() {
        "umask" if octal(mode)? & WRITE.bit == 0 => ("writable", "new files"),
        "mkdir" if flag.is_some() && grants(mode, WRITE) => ("writable", operands.next()?),
        "chmod" if grants(mode, WRITE) => ("writable", operands.next()?),
        "chmod" if grants(mode, READ) => (
            "exposed",
            operands.find(|name| meaning::is_secret(spelling::file_name(name)))?,
        ),
        _ => return None,
    };
    let fault = Fault::of_command(RULE, resource, file, command.span);
    Some(
        fault
            .variant(variant)
            .detail(format!("{} {mode}", command.program)),
    )
}

fn grants(mode: &str, Right { letter, bit }: Right) -> bool {
    const STICKY: u32 = 0o1000; // The right mode for a directory that is shared on purpose.
    let in_symbols = |clause: &str| {
        clause
            .split_once(['+', '='])
            .is_some_and(|(who, what)| who.contains(['a', 'o']) && what.contains(letter))
    };
    octal(mode).map_or_else(
        || mode.split(',').any(in_symbols),
        |bits| bits & bit != 0 && bits & STICKY == 0,
    )
}

fn octal(mode: &str) -> Option<u32> {
    u32::from_str_radix(mode, 8).ok()
}
