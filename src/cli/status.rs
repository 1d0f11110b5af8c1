//! `promptlint status`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{ConfigOption, FAILURE, print, print_path, tell};
use crate::config::guard::{GuardConfig, Mode};
use crate::guard::ledger::Ledger;
use crate::guard::ledger::collisions::{Outcome, Record};
use crate::guard::ledger::runs::RunId;
use crate::guard::status::{self, Holder, Status};
use crate::guard::{fault, words};
use crate::text::{self, inert, time};

/// In text. JSON has them all.
const COLLISIONS_SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Free this shared name, or all in this folder
    #[arg(long, value_name = "PATH", conflicts_with = "format")]
    free: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    config: ConfigOption,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    if let Some(path) = &arguments.free {
        return free(path);
    }
    let mut problems = Vec::new();
    let mut note = |error: anyhow::Error| problems.push(format!("{error:#}"));
    let settings = arguments
        .config
        .project()
        .map(|project| project.config.guard);
    let settings = settings.map_err(&mut note).unwrap_or_default();
    let read = |mut ledger| status::read(&mut ledger, arguments.config.config.as_deref());
    let status = Ledger::open(settings.idle)
        .and_then(read)
        .map_err(&mut note)
        .ok();

    print(|out| match (arguments.format, status) {
        (Format::Json, status) => text::write_json(
            &as_json(&status.unwrap_or_default(), settings.mode, &problems),
            out,
        ),
        (Format::Text, Some(status)) => as_text(&status, settings.mode, out),
        (Format::Text, None) => Ok(()),
    })?;
    for problem in &problems {
        tell(&format!(
            "error: the guard lets every call through: {problem}"
        ));
    }
    Ok(if problems.is_empty() { 0 } else { FAILURE })
}

fn free(path: &Path) -> Result<u8> {
    let freed = status::free(&mut Ledger::open(GuardConfig::default().idle)?, path)?;
    ensure!(
        !freed.is_empty(),
        "no run holds {}, so there is nothing to free",
        path.display()
    );
    freed
        .iter()
        .try_for_each(|path| print_path(path))
        .map(|()| 0)
}

fn as_text(
    Status { runs, collisions }: &Status,
    mode: Mode,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut lines = Vec::new();
    match mode {
        Mode::Deny => {}
        Mode::Warn => lines.push("Here the guard only warns.".to_owned()),
        Mode::Off => lines.push("Here the guard is off.".to_owned()),
    }
    lines.push(text::count(runs.len(), "live run"));
    for Holder {
        run,
        names,
        stashes,
        claims,
    } in runs
    {
        lines.push(format!(
            "  {} in {}, last seen {}",
            words::run(&run.id),
            run.worktree,
            time::stamp(run.seen_at)
        ));
        lines.extend(names.iter().map(|name| {
            format!(
                "    {} since {}",
                name.path.display(),
                time::stamp(name.since)
            )
        }));
        lines.extend(
            stashes
                .iter()
                .flat_map(|push| &push.entry)
                .map(|entry| format!("    stash {entry}")),
        );
        lines.extend(claims.iter().map(|key| format!("    claim {key}")));
    }
    let stopped = collisions
        .iter()
        .filter(|it| it.outcome == Outcome::Stopped)
        .count();
    lines.push(format!(
        "{} stopped, {} noted",
        text::count(stopped, "collision"),
        collisions.len() - stopped
    ));
    for Record {
        at,
        outcome,
        run,
        worktree,
        collision,
    } in &collisions[collisions.len().saturating_sub(COLLISIONS_SHOWN)..]
    {
        lines.push(format!(
            "  {} {} {} {}",
            time::stamp(*at),
            outcome.name(),
            collision.kind.name(),
            collision.name
        ));
        let rival = words::run(&collision.rival);
        lines.push(format!(
            "    {} in {worktree} met {rival} in {}",
            words::run(run),
            collision.rival_worktree
        ));
    }
    lines.extend(
        fault::last()
            .map(|fault| format!("The hook last failed, and let its call through, at {fault}")),
    );
    lines
        .iter()
        .try_for_each(|line| writeln!(out, "{}", inert(line)))
}

fn as_json(Status { runs, collisions }: &Status, mode: Mode, problems: &[String]) -> Value {
    let known = |text: &str| json!((!text.is_empty()).then_some(text));
    let who = |id: &RunId, worktree: &str| json!({ "session": known(&id.session), "agent": known(&id.agent), "worktree": worktree });
    let holder = |Holder {
                      run,
                      names,
                      stashes,
                      claims,
                  }: &Holder| {
        let mut all = who(&run.id, &run.worktree);
        all["since"] = time::stamp(run.started_at).into();
        all["last_seen"] = time::stamp(run.seen_at).into();
        all["names"] = (names.iter())
            .map(|name| json!({ "path": name.path, "since": time::stamp(name.since) }))
            .collect();
        all["stashes"] = (stashes.iter())
            .map(|push| json!({ "repository": push.repository, "commit": push.entry }))
            .collect();
        all["claims"] = json!(claims);
        all
    };
    let collision = |Record {
                         at,
                         outcome,
                         run,
                         worktree,
                         collision,
                     }: &Record| {
        json!({
            "at": time::stamp(*at),
            "outcome": outcome.name(),
            "kind": collision.kind.name(),
            "name": collision.name,
            "run": who(run, worktree),
            "rival": who(&collision.rival, &collision.rival_worktree),
        })
    };
    json!({
        "version": 1,
        "mode": mode,
        "runs": runs.iter().map(holder).collect::<Value>(),
        "collisions": collisions.iter().map(collision).collect::<Value>(),
        "problems": problems,
        "last_fault": fault::last(),
    })
}
