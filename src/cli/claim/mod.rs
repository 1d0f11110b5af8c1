//! `promptlint claim`.

mod arguments;
mod hold;
mod view;

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::{print, tell};
use crate::claim::key::{Keys, Subject};
use crate::claim::ledger::{Claim, Ledger, State};
use crate::claim::patience::Patience;
use crate::claim::store::{Location, Store};
use crate::config::Project;
use crate::config::claims::Policy;
use crate::text::inert;
use crate::workspace::{Request, Workspace};
pub use arguments::Arguments;
use arguments::{Action, Format, One};

const HELD: u8 = 3;
const FINISHED: u8 = 4;
const NO_LEASE: u8 = 5;

/// Starts a token of the global store, so that `renew`, `done` and `release` find it unaided.
const GLOBAL_MARK: &str = "g";

struct Session {
    project: Project,
    global: bool,
    location: Location,
}

pub fn run(
    Arguments {
        action,
        global,
        config,
    }: Arguments,
) -> Result<u8> {
    let global = match &action {
        Action::Renew { token, .. } | Action::Done { token } | Action::Release { token } => {
            token.starts_with(GLOBAL_MARK)
        }
        _ => global,
    };
    let project = config.project()?;
    let location = if global {
        Location::global()?
    } else {
        Location::of(&project)?
    };
    let session = Session {
        project,
        global,
        location,
    };
    match action {
        Action::Key(one) => print_line(&session.subject(one)?.key),
        Action::Acquire(request) => hold::acquire(&session, &request),
        Action::Renew { token, ttl } => Ok(lease_code(
            session.ledger(None).renew(&token, ttl)?.is_some(),
        )),
        Action::Done { token } => Ok(lease_code(session.ledger(None).finish(&token)?)),
        Action::Release { token } => Ok(lease_code(session.ledger(None).release(&token)?)),
        Action::Run { acquire, command } => hold::run(&session, &acquire, command),
        Action::Status { subject, format } => {
            let subject = session.subject(subject)?;
            let (claim, history) = session.ledger(None).status(&subject)?;
            print(|out| view::status(&subject, claim.as_ref(), &history, format, out)).map(|()| 0)
        }
        Action::List { format } => {
            let claims = session.ledger(None).list()?;
            print(|out| view::list(&claims, format, out)).map(|()| 0)
        }
        Action::Reopen {
            subject,
            reason,
            holder,
        } => {
            let subject = session.subject(subject)?;
            match session.ledger(None).reopen(
                &subject,
                &session.holder(holder.as_deref()),
                &reason,
            )? {
                None => bail!(
                    "{} is not finished, so there is nothing to reopen",
                    subject.key
                ),
                Some(claim) if claim.state == State::Held => Ok(refuse(&[claim])),
                Some(_) => Ok(0),
            }
        }
        Action::Audit { format } => session.audit(format),
    }
}

impl Session {
    fn ledger(&self, wait: Option<Duration>) -> Ledger {
        let store = Store::at(self.location.clone(), Patience::new(wait, tell));
        Ledger {
            store,
            freshness: self.project.config.claims.freshness,
        }
    }

    fn keys(&self) -> Result<Keys<'_>> {
        ensure!(
            !self.global,
            "--global takes --key, not a path: a path belongs to one repository"
        );
        let repository = self
            .project
            .repository()?
            .context("a path can be claimed only in a git repository")?;
        let folds_case = self.location.always_folds_case() || repository.ignores_case()?;
        Keys::new(repository, &self.project.config.claims, folds_case)
    }

    fn subjects(&self, paths: &[PathBuf], names: &[String]) -> Result<Vec<Subject>> {
        let mut subjects = names
            .iter()
            .map(|name| Subject::named(name))
            .collect::<Result<Vec<_>>>()?;
        if !paths.is_empty() {
            let keys = self.keys()?;
            for path in paths {
                subjects.push(keys.subject(&self.project.cwd.join(path))?);
            }
        }
        subjects.sort_by(|a, b| a.identity.cmp(&b.identity));
        subjects.dedup_by(|a, b| a.identity == b.identity);
        Ok(subjects)
    }

    fn subject(&self, one: One) -> Result<Subject> {
        Ok(self
            .subjects(one.path.as_slice(), one.key.as_slice())?
            .remove(0))
    }

    fn holder(&self, given: Option<&str>) -> String {
        let user = || env::var("USER").unwrap_or_else(|_| "someone".to_owned());
        given.map_or_else(
            || format!("{} in {}", user(), self.project.root.display()),
            str::to_owned,
        )
    }

    fn audit(mut self, format: Format) -> Result<u8> {
        // A document is no less alive for being left out of linting.
        let config = &mut self.project.config;
        config.exclude.clear();
        config.include.extend(config.claims.living.clone());
        let request = Request {
            paths: vec![self.project.root.clone()],
            ..Request::default()
        };
        let index = Workspace::load(&self.project, &request)?.index;
        let keys = self.keys()?;
        let paths = index
            .selected()
            .map(|file| &file.path)
            .chain(index.problems.iter().map(|problem| &problem.path));
        // A file of a nested repository has no key here.
        let documents: Vec<_> = paths
            .filter_map(|path| Some((index.shown(path), keys.subject(path).ok()?)))
            .collect();
        print(|out| view::audit(&documents, format, out))?;

        let locked: Vec<_> = documents
            .iter()
            .filter(|(_, subject)| subject.policy == Policy::Once)
            .collect();
        for (path, _) in &locked {
            tell(&inert(&format!(
                "{path} would be locked for good after one edit; move it, or narrow its namespace"
            )));
        }
        Ok(u8::from(!locked.is_empty()))
    }
}

fn print_line(text: &str) -> Result<u8> {
    print(|out| writeln!(out, "{}", inert(text))).map(|()| 0)
}

fn lease_code(was_held: bool) -> u8 {
    if was_held {
        return 0;
    }
    tell("the token is expired or unknown; stop the work, and acquire the claim again");
    NO_LEASE
}

fn refuse(claims: &[Claim]) -> u8 {
    claims.iter().for_each(|claim| tell(&view::refusal(claim)));
    if claims.iter().any(|claim| claim.state == State::Finished) {
        FINISHED
    } else {
        HELD
    }
}
