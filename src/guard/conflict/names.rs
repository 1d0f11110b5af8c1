//! Shared names: files in a temp directory or a scratchpad. Each belongs to the run that last overwrote it.

use std::cell::LazyCell;
use std::path::Path;

use anyhow::Result;

use crate::catalog::commands::Effect;
use crate::git::Repository;
use crate::guard::Visit;
use crate::guard::ledger::Transaction;
use crate::guard::ledger::collisions::{Collision, Kind};
use crate::guard::ledger::holdings::Held;
use crate::guard::plan::{Place, Plan, Touch};
use crate::lint::name::{Name, Scope};
use crate::platform::path::Real;
use crate::scratch::base::Base;

/// The rules that report such names, for an `[[allow]]` that lists rules.
const RULES: [&str; 4] = [
    "fixed-temp-path",
    "weak-key",
    "shared-cleanup",
    "unqualified-output",
];

/// Those that may meet a shared name.
pub fn shared<'p>(visit: &Visit, plan: &'p Plan) -> Vec<&'p Touch> {
    let temp = LazyCell::new(|| plan.surroundings.temp_directories());
    let is_shared = |path: &Path| {
        let Some(root) = temp.iter().find(|root| path.starts_with(root)) else {
            return Name::parse(&path.to_string_lossy()).scope() == Some(Scope::Scratchpad)
                && Repository::nearest_to(path).is_none();
        };
        // A checkout can lie in a temp directory, and its files are no less its own.
        let is_in_a_checkout =
            Repository::nearest_to(path).is_some_and(|it| !root.starts_with(it.worktree));
        !is_in_a_checkout && !Base::holds(path)
    };
    let matters = |touch: &&Touch| match (&touch.place, touch.effect) {
        _ if touch.is_locked => false,
        (Place::File(path), Effect::Overwrite) => is_shared(path) && !is_allowed(visit, path),
        (_, effect) => {
            touch.destroys() || effect.takes_over() || matches!(effect, Effect::Read | Effect::Use)
        }
    };
    plan.touches.iter().filter(matters).collect()
}

fn is_allowed(visit: &Visit, path: &Path) -> bool {
    let real = Name::parse(&path.to_string_lossy());
    let in_tmpdir = std::env::temp_dir().real().ok().and_then(|temp| {
        Some(format!(
            "$TMPDIR/{}",
            path.strip_prefix(temp).ok()?.display()
        ))
    });
    [real.to_string()]
        .into_iter()
        .chain(in_tmpdir)
        .any(|name| visit.allows(&RULES, &name))
}

pub fn conflicts(
    visit: &Visit,
    ledger: &Transaction,
    touches: &[&Touch],
) -> Result<Vec<Collision>> {
    let mut found = Vec::new();
    for touch in touches {
        let kind = match touch.effect {
            Effect::Overwrite => Kind::Overwrite,
            Effect::Edit => Kind::Edit,
            Effect::Delete => Kind::Delete,
            _ => Kind::Read,
        };
        for name in reached(ledger, touch)? {
            // A sibling's file is read on purpose, as a rule.
            let is_a_hand_off = kind == Kind::Read && name.owner.session == visit.run.id.session;
            let rival = ledger.rival(&name.owner, &visit.run.id)?;
            let rival = rival.filter(|_| {
                !is_a_hand_off && ledger.is_in_use(&name) && !is_allowed(visit, &name.path)
            });
            found.extend(
                rival.map(|rival| Collision::with(rival, kind, name.path.display(), name.since)),
            );
        }
    }
    Ok(found)
}

pub fn take(visit: &Visit, ledger: &Transaction, touches: &[&Touch]) -> Result<()> {
    overwritten(touches).try_for_each(|path| ledger.take_name(path, &visit.run.id))
}

/// After the call: what is gone is free. What is there is the run's, even if the grace ran out meanwhile.
pub fn settle(visit: &Visit, ledger: &Transaction, touches: &[&Touch]) -> Result<()> {
    let own = &visit.run.id;
    for touch in touches.iter().filter(|touch| touch.destroys()) {
        for name in reached(ledger, touch)? {
            if name.path.symlink_metadata().is_err() && ledger.rival(&name.owner, own)?.is_none() {
                ledger.free_name(&name.path)?;
            }
        }
    }
    for path in overwritten(touches).filter(|path| path.exists()) {
        if ledger.name(path)?.is_none() {
            ledger.take_name(path, own)?;
        }
    }
    Ok(())
}

fn overwritten<'t>(touches: &'t [&Touch]) -> impl Iterator<Item = &'t Path> {
    touches
        .iter()
        .filter_map(|touch| match (&touch.place, touch.effect) {
            (Place::File(path), Effect::Overwrite) => Some(path.as_path()),
            _ => None,
        })
}

fn reached(ledger: &Transaction, touch: &Touch) -> Result<Vec<Held>> {
    if let (Place::File(path), false) = (&touch.place, touch.is_deep) {
        return Ok(ledger.name(path)?.into_iter().collect());
    }
    let levels = if touch.is_deep { usize::MAX } else { 1 };
    let mut names = ledger.names_from(touch.place.top())?;
    names.retain(|name| {
        name.path
            .ancestors()
            .take(levels)
            .any(|path| touch.place.means(path))
    });
    Ok(names)
}
