//! `world-readable`: private data in a temp directory, and modes that let other users in.

use super::{Fault, Model, temp_path};
use crate::catalog::commands::{Effect, Private};
use crate::lint::access::{Invocation, path};
use crate::lint::resource::{Scope, Use};

const RULE: &str = "world-readable";

pub fn check<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let in_temp = model.resources.iter().filter(|resource| resource.scope == Scope::Temp);
    let leaks = in_temp.flat_map(|resource| &resource.uses).filter_map(leak);
    leaks.chain(model.commands().filter_map(|(file, command)| open_mode(file, command))).collect()
}

fn leak<'p>(used: &Use) -> Option<Fault<'p>> {
    let access = used.access;
    let fills_it = matches!(access.effect, Effect::Overwrite | Effect::Append) || access.holds.is_some();
    if !fills_it || access.private_mode {
        return None;
    }
    let data = match access.holds.or(path::is_secret(&access.path).then_some(Private::Secret))? {
        Private::Secret => "secret",
        Private::Dump => "dump",
        Private::Context => "repository snapshot",
    };
    let fault = Fault::new(RULE, &access.path, used.into()).detail(data);
    Some(if temp_path::is_context_dump(used) { fault.variant("context") } else { fault })
}

fn open_mode<'p>(file: usize, command: &Invocation) -> Option<Fault<'p>> {
    let mut operands = command.operands();
    let flag = command.arguments.windows(2).find(|pair| pair[0].value == "-m" && command.program == "mkdir");
    let mode = flag.map(|pair| pair[1].value.as_str()).or_else(|| operands.next())?;
    let (variant, resource) = match command.program.as_str() {
        "umask" if octal(mode)? & 0o002 == 0 => ("writable", "new files"),
        "mkdir" if flag.is_some() && grants_others(mode, 'w', 0o002) => ("writable", operands.next()?),
        "chmod" if grants_others(mode, 'w', 0o002) => ("writable", operands.next()?),
        "chmod" if grants_others(mode, 'r', 0o004) => {
            ("exposed", operands.find(|name| path::is_secret(name))?)
        }
        _ => return None,
    };
    let fault = Fault::of_command(RULE, resource, file, command.span);
    Some(fault.variant(variant).detail(format!("{} {mode}", command.program)))
}

fn grants_others(mode: &str, letter: char, bit: u32) -> bool {
    const STICKY: u32 = 0o1000; // The right mode for a directory that is shared on purpose.
    let in_symbols = |clause: &str| {
        clause
            .split_once(['+', '='])
            .is_some_and(|(who, what)| who.contains(['a', 'o']) && what.contains(letter))
    };
    octal(mode).map_or_else(|| mode.split(',').any(in_symbols), |bits| bits & bit != 0 && bits & STICKY == 0)
}

fn octal(mode: &str) -> Option<u32> {
    u32::from_str_radix(mode, 8).ok()
}
