//! Claims, which here bind also those agents that have not asked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use crate::catalog::commands::Effect;
use crate::claim::identity::Identity;
use crate::claim::key::Keys;
use crate::claim::ledger::{Claim, LeaseId, Ledger};
use crate::claim::patience::Patience;
use crate::claim::run::enclosure;
use crate::claim::store::{Location, Store};
use crate::claim::token;
use crate::config::Project;
use crate::git::Repository;
use crate::guard::ledger::Transaction;
use crate::guard::ledger::collisions::{Collision, Kind};
use crate::guard::ledger::holdings::Tie;
use crate::guard::plan::{Plan, Touch};
use crate::guard::{Visit, words};
use crate::lint::extract::Invocation;

/// Of one call's output.
const MOST_TOKENS: usize = 32;

/// A held claim on a file that the call changes.
pub struct Claimed {
    claim: Claim,
    path: PathBuf,
    worktree: PathBuf,
}

pub fn in_the_way(visit: &Visit, plan: &Plan) -> Result<Vec<Claimed>> {
    let mut by_worktree: BTreeMap<PathBuf, Vec<&Touch>> = BTreeMap::new();
    for touch in plan
        .touches
        .iter()
        .filter(|touch| touch.destroys() || touch.effect == Effect::Append)
    {
        // To remove a whole worktree changes no file of the repository.
        let is_all_of_it = |it: &Repository| touch.place.means(&it.worktree);
        if let Some(repository) =
            Repository::nearest_to(touch.place.top()).filter(|it| !is_all_of_it(it))
        {
            by_worktree
                .entry(repository.worktree)
                .or_default()
                .push(touch);
        }
    }
    let mut found = Vec::new();
    for (worktree, touches) in by_worktree {
        let elsewhere =
            (worktree != visit.project.root).then(|| Project::open_quickly(worktree, visit.config));
        let elsewhere = elsewhere.transpose()?;
        found.extend(in_project(
            elsewhere.as_ref().unwrap_or(visit.project),
            plan,
            &touches,
        )?);
    }
    Ok(found)
}

fn in_project(project: &Project, plan: &Plan, touches: &[&Touch]) -> Result<Vec<Claimed>> {
    let location = Location::of(project)?;
    let mut held = held(&location)?;
    let own = enclosure::leases();
    held.retain(|claim| {
        !claim
            .lease
            .as_ref()
            .is_some_and(|lease| own.contains(lease))
    });
    if held.is_empty() {
        return Ok(Vec::new());
    }
    let keys = Keys::of(project, &location)?;
    let mut found = Vec::new();
    for touch in touches {
        let asked_for = asked_for_before(touch, plan, &keys);
        for path in touch.place.paths() {
            let subject = if touch.is_deep {
                keys.tree(&path)
            } else {
                keys.subject(&path)
            };
            let Ok(identity) = subject.map(|subject| subject.identity) else {
                continue;
            };
            if asked_for.iter().any(|asked| asked.covers(&identity)) {
                continue;
            }
            let covering = held.iter().filter(|claim| {
                claim.identity.covers(&identity) || identity.covers(&claim.identity)
            });
            found.extend(covering.map(|claim| Claimed {
                claim: claim.clone(),
                path: path.clone(),
                worktree: project.root.clone(),
            }));
        }
    }
    Ok(found)
}

/// What the call has claimed, if it gets that far.
fn asked_for_before(touch: &Touch, plan: &Plan, keys: &Keys) -> Vec<Identity> {
    let holds_it = |command: &&Invocation| {
        command.span.start < touch.at
            && (command.runs("promptlint claim acquire") && plan.depends_on(command)
                || command.runs("promptlint claim run") && touch.is_locked)
    };
    let mut identities = Vec::new();
    for command in plan.commands().iter().filter(holds_it) {
        let words: Vec<_> = command
            .arguments
            .iter()
            .take_while(|word| word.value != "--")
            .collect();
        // The value of another flag is taken for a file, which nothing touches.
        identities.extend(words.windows(2).filter_map(|pair| {
            let (before, word) = (pair[0].value.as_str(), pair[1].value.as_str());
            let tree = word
                .strip_prefix("--tree=")
                .or((before == "--tree").then_some(word));
            let path = plan
                .surroundings
                .path(&command.locate(tree.unwrap_or(word)))?;
            let subject = if tree.is_some() || !path.is_dir() {
                keys.tree(&path)
            } else {
                keys.subject(&path)
            };
            Some(subject.ok()?.identity)
        }));
    }
    identities
}

pub fn conflicts(
    visit: &Visit,
    ledger: &Transaction,
    claimed: &[Claimed],
) -> Result<Vec<Collision>> {
    let mut found = Vec::new();
    for Claimed {
        claim,
        path,
        worktree,
    } in claimed
    {
        let tie = claim
            .lease
            .as_ref()
            .map(|lease| ledger.tie(lease))
            .transpose()?
            .flatten();
        let home = Path::new(&claim.holder.worktree);
        let rival = match tie {
            Some(tie) if ledger.heir(&tie.owner)?.is_some() => {
                ledger.rival(&tie.owner, &visit.run.id)?.map(|run| run.id)
            }
            Some(tie) if tie.owner.session == visit.run.id.session => None,
            // Its holder may be the very run that asks.
            _ if [Path::new(""), worktree, &visit.project.root].contains(&home) => None,
            _ => Some(Default::default()),
        };
        found.extend(rival.map(|rival| Collision {
            kind: Kind::Claim,
            name: path.display().to_string(),
            rival,
            rival_worktree: claim.holder.worktree.clone(),
            since: claim.since,
            detail: words::claim(claim),
        }));
    }
    Ok(found)
}

/// After the call: a claim is tied to the run that was shown its token.
pub fn tie(visit: &Visit, ledger: &Transaction, plan: &Plan) -> Result<()> {
    let Some(command) = plan
        .commands()
        .iter()
        .find(|command| command.runs("promptlint claim acquire"))
    else {
        return Ok(());
    };
    let folder = plan.surroundings.path(&command.locate("."));
    let elsewhere = folder
        .map(|folder| Project::open_quickly(folder, visit.config))
        .transpose()?;
    let project = elsewhere.as_ref().unwrap_or(visit.project);
    let tokens = texts(&visit.event.response)
        .into_iter()
        .flat_map(token::all_in);
    tokens.take(MOST_TOKENS).try_for_each(|token| {
        let location = if token::is_global(token) {
            Location::global()?
        } else {
            Location::of(project)?
        };
        let main = project
            .repository()?
            .map_or(project.root.as_path(), Repository::main_worktree);
        ledger.add_tie(&Tie {
            lease: LeaseId::of(token),
            store: location.file().unwrap_or(main).to_owned(),
            owner: visit.run.id.clone(),
        })
    })
}

fn texts(response: &Value) -> Vec<&str> {
    match response {
        Value::String(text) => vec![text],
        Value::Array(values) => values.iter().flat_map(texts).collect(),
        Value::Object(values) => values.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// One that fails does not keep the others.
pub fn release(ties: &[Tie], config: Option<&Path>) -> Result<()> {
    let release = |tie: &Tie| match store_of(tie, config)? {
        location if location.is_unused() => Ok(()),
        location => open(&location).release(&tie.lease).map(drop),
    };
    let outcomes: Vec<_> = ties.iter().map(release).collect();
    outcomes.into_iter().collect()
}

/// What is still held under it.
pub fn under(tie: &Tie, config: Option<&Path>) -> Result<Vec<Claim>> {
    let mut claims = held(&store_of(tie, config)?)?;
    claims.retain(|claim| claim.lease.as_ref() == Some(&tie.lease));
    Ok(claims)
}

fn store_of(tie: &Tie, config: Option<&Path>) -> Result<Location> {
    if tie.store.is_dir() {
        return Location::of(&Project::open_quickly(tie.store.clone(), config)?);
    }
    Ok(Location::File(tie.store.clone()))
}

fn held(location: &Location) -> Result<Vec<Claim>> {
    if location.is_unused() {
        return Ok(Vec::new());
    }
    open(location).held()
}

fn open(location: &Location) -> Ledger {
    Ledger {
        store: Store::at(
            location.clone(),
            Patience::new(Some(Duration::ZERO), |_| {}),
        ),
        freshness: Duration::ZERO,
    }
}
