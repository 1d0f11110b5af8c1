//! The stash, which all worktrees of a repository share. An entry belongs to the run during whose push it appeared,
//! if it was made on that run's branch.

use anyhow::Result;

use crate::git::{self, Repository};
use crate::guard::Visit;
use crate::guard::ledger::collisions::{Collision, Kind};
use crate::guard::ledger::holdings::Push;
use crate::guard::ledger::runs::RunId;
use crate::guard::ledger::{Millis, Transaction};
use crate::guard::plan::Plan;
use crate::lint::extract::Invocation;

/// No host lets a call run longer, so the user has refused a push that is older.
const LONGEST_CALL: Millis = 600_000;
const DEEPEST: &str = "--max-count=32";

/// One that the call uses, as it is now.
pub struct Stash {
    repository: Repository,
    branch: String,
    /// From the top.
    entries: Vec<Entry>,
    moves: Vec<Move>,
}

struct Entry {
    commit: String,
    /// `WIP on main: …` or `On main: …`.
    subject: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Push,
    /// These three are about the top.
    Apply,
    Remove,
    Clear,
}

pub fn look(visit: &Visit, plan: &Plan) -> Result<Vec<Stash>> {
    let mut stashes: Vec<Stash> = Vec::new();
    let commands = plan
        .commands()
        .iter()
        .filter(|command| command.runs("git stash"));
    for command in commands.filter(|_| !visit.allows(&["shared-stash"], "git stash")) {
        let is_free = |kind: &Move| *kind != Move::Push && plan.is_locked(command);
        let (Some(kind), Some(repository)) = (
            Move::of(command).filter(|kind| !is_free(kind)),
            repository(plan, command),
        ) else {
            continue;
        };
        match stashes
            .iter_mut()
            .find(|stash| stash.repository.common_dir == repository.common_dir)
        {
            Some(stash) => stash.moves.push(kind),
            None => stashes.push(Stash::read(repository, kind)?),
        }
    }
    Ok(stashes)
}

fn repository(plan: &Plan, command: &Invocation) -> Option<Repository> {
    let line = command.line();
    if ["GIT_DIR=", "--git-dir"]
        .iter()
        .any(|way| line.contains(way) || command.exported.contains(way))
    {
        return None;
    }
    let flag = command
        .arguments
        .windows(2)
        .find(|pair| pair[0].value == "-C");
    let folder = plan
        .surroundings
        .path(&command.locate(flag.map_or(".", |pair| &pair[1].value)))?;
    // It may be a clone that the call has yet to make.
    Repository::nearest_to(folder.is_dir().then_some(&folder)?)
}

pub fn conflicts(visit: &Visit, ledger: &Transaction, stashes: &[Stash]) -> Result<Vec<Collision>> {
    let mut found = Vec::new();
    for stash in stashes {
        for entry in stash.taken() {
            let Some(push) = stash.push_of(entry, ledger)? else {
                continue;
            };
            let Some(rival) = ledger.rival(&push.owner, &visit.run.id)? else {
                continue;
            };
            let name = stash.repository.main_worktree().display();
            found.push(Collision {
                detail: stash.own_entry(visit, ledger)?.unwrap_or_default(),
                ..Collision::with(rival, Kind::Stash, name, push.since)
            });
        }
    }
    Ok(found)
}

/// Before the call.
pub fn expect(visit: &Visit, ledger: &Transaction, stashes: &[Stash]) -> Result<()> {
    let mut pushed = stashes
        .iter()
        .filter(|stash| stash.moves.contains(&Move::Push));
    pushed.try_for_each(|stash| {
        let push = Push {
            repository: stash.key(),
            entry: None,
            branch: stash.branch.clone(),
            earlier: stash
                .entries
                .iter()
                .map(|entry| format!("{} ", entry.commit))
                .collect(),
            owner: visit.run.id.clone(),
            since: ledger.now,
        };
        ledger.drop_push(&push)?;
        ledger.add_push(&push)
    })
}

/// After the call. With nothing to save, a push adds no entry, so the pop that was meant for it takes the one below.
pub fn popped(visit: &Visit, ledger: &Transaction, stashes: &[Stash]) -> Result<Vec<Collision>> {
    let mut found = Vec::new();
    for stash in stashes {
        let Some(top) = stash.lost_top(&visit.run.id, ledger)? else {
            continue;
        };
        if let Some(push) = ledger.pushes(&stash.key(), Some(&top))?.pop()
            && let Some(rival) = ledger.rival(&push.owner, &visit.run.id)?
        {
            let name = stash.repository.main_worktree().display();
            found.push(Collision {
                detail: top,
                ..Collision::with(rival, Kind::Popped, name, push.since)
            });
        }
    }
    Ok(found)
}

/// After the call: its new entries go on record, and those of its session that are gone come off.
pub fn settle(visit: &Visit, ledger: &Transaction, stashes: &[Stash]) -> Result<()> {
    for stash in stashes {
        for entry in &stash.entries {
            stash.put_on_record(entry, &visit.run.id, ledger)?;
        }
        let is_over = |push: &&Push| match &push.entry {
            None => push.owner == visit.run.id,
            Some(commit) => !stash.holds(commit),
        };
        let pushes = ledger.pushes_of(&visit.run.id.session)?;
        let mut over = pushes
            .iter()
            .filter(|push| push.repository == stash.key())
            .filter(is_over);
        over.try_for_each(|push| ledger.drop_push(push))?;
    }
    Ok(())
}

impl Stash {
    fn read(repository: Repository, first: Move) -> Result<Self> {
        let list = [
            "stash",
            "list",
            "-z",
            DEEPEST,
            "--no-show-signature",
            "--format=%H %gs",
        ];
        let entry = |record| {
            let record = String::from_utf8_lossy(record);
            let (commit, subject) = record.split_once(' ')?;
            Some(Entry {
                commit: commit.to_owned(),
                subject: subject.to_owned(),
            })
        };
        let listed = repository.git(&list)?;
        Ok(Self {
            entries: git::records(&listed).filter_map(entry).collect(),
            branch: repository
                .branch()
                .unwrap_or_else(|| "(no branch)".to_owned()),
            moves: vec![first],
            repository,
        })
    }

    fn key(&self) -> String {
        self.repository.common_dir.display().to_string()
    }

    fn holds(&self, commit: &str) -> bool {
        self.entries.iter().any(|entry| entry.commit == commit)
    }

    /// The commit that was on top before a call that pushes and pops, if it is gone.
    fn lost_top(&self, run: &RunId, ledger: &Transaction) -> Result<Option<String>> {
        let under_way = ledger.pushes(&self.key(), None)?;
        let own = under_way.iter().find(|push| push.owner == *run);
        let top = own.and_then(|push| push.earlier.split_whitespace().next());
        Ok(top
            .filter(|top| self.moves.contains(&Move::Remove) && !self.holds(top))
            .map(str::to_owned))
    }

    /// The entries that the call takes from the top, other than those that it has pushed itself.
    fn taken(&self) -> &[Entry] {
        let (mut own, mut removed, mut reached) = (0, 0, 0);
        for kind in &self.moves {
            match kind {
                Move::Push => own += 1,
                Move::Remove if own > 0 => own -= 1,
                Move::Apply if own > 0 => {}
                Move::Apply => reached = removed + 1,
                Move::Remove => (removed, reached) = (removed + 1, removed + 1),
                Move::Clear => return &self.entries,
            }
        }
        &self.entries[..reached.min(self.entries.len())]
    }

    /// `None` if it may be from more than one run.
    fn push_of(&self, entry: &Entry, ledger: &Transaction) -> Result<Option<Push>> {
        if let Some(known) = ledger.pushes(&self.key(), Some(&entry.commit))?.pop() {
            return Ok(Some(known));
        }
        let mut authors = self.pushes_during(entry, ledger)?;
        authors.retain(|push| entry.was_made_on(&push.branch));
        Ok(authors.pop().filter(|_| authors.is_empty()))
    }

    /// Those under way, since before it appeared.
    fn pushes_during(&self, entry: &Entry, ledger: &Transaction) -> Result<Vec<Push>> {
        let mut pushes = ledger.pushes(&self.key(), None)?;
        pushes.retain(|push| {
            !push.earlier.contains(&entry.commit) && ledger.now - push.since < LONGEST_CALL
        });
        Ok(pushes)
    }

    /// If it may be from `run`, whose call has just ended, and may have changed the branch.
    fn put_on_record(&self, entry: &Entry, run: &RunId, ledger: &Transaction) -> Result<()> {
        let mut authors = self.pushes_during(entry, ledger)?;
        authors.retain(|push| {
            entry.was_made_on(&push.branch) || push.owner == *run && entry.was_made_on(&self.branch)
        });
        let is_known = !ledger.pushes(&self.key(), Some(&entry.commit))?.is_empty();
        let owner = if authors.len() == 1 {
            run.clone()
        } else {
            RunId::default()
        };
        match authors
            .into_iter()
            .find(|push| push.owner == *run && !is_known)
        {
            Some(push) => ledger.add_push(&Push {
                entry: Some(entry.commit.clone()),
                earlier: String::new(),
                owner,
                ..push
            }),
            None => Ok(()),
        }
    }

    fn own_entry(&self, visit: &Visit, ledger: &Transaction) -> Result<Option<String>> {
        for entry in &self.entries {
            if self
                .push_of(entry, ledger)?
                .is_some_and(|push| push.owner == visit.run.id)
            {
                return Ok(Some(entry.commit.clone()));
            }
        }
        Ok(None)
    }
}

impl Entry {
    /// Old versions of git give only the last part of a branch's name.
    fn was_made_on(&self, branch: &str) -> bool {
        let opening = self.subject.split_once(':').unwrap_or_default().0;
        let named = opening.split_once("n ").unwrap_or_default().1;
        branch == named || branch.ends_with(&format!("/{named}"))
    }
}

impl Move {
    fn of(command: &Invocation) -> Option<Self> {
        let words = command.arguments.iter().map(|word| word.value.as_str());
        let words: Vec<_> = words.skip_while(|word| *word != "stash").skip(1).collect();
        if words.iter().any(|word| matches!(*word, "-h" | "--help")) {
            return None;
        }
        let mut operands = words.iter().skip(1).filter(|word| !word.starts_with('-'));
        let mut is_the_top = |skipped| {
            operands
                .nth(skipped)
                .is_none_or(|entry| matches!(*entry, "stash@{0}" | "stash" | "0"))
        };
        Some(match words.first().copied().unwrap_or("push") {
            "push" | "save" => Self::Push,
            flag if flag.starts_with('-') => Self::Push,
            "apply" if is_the_top(0) => Self::Apply,
            "pop" | "drop" if is_the_top(0) => Self::Remove,
            "branch" if is_the_top(1) => Self::Remove,
            "clear" => Self::Clear,
            _ => return None,
        })
    }
}
