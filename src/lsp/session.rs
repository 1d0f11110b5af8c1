//! One project: its open documents, and an index that follows them and the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use lsp_server::RequestId;
use lsp_types::{Position, Range, Url};
use serde_json::Value;

use super::actions;
use super::client;
use super::diagnostics::View;
use crate::config::{self, Project};
use crate::lint::finding::{self, Finding};
use crate::lint::fix::Repair;
use crate::lint::layout::is_markdown;
use crate::lint::panics::contained;
use crate::workspace::baseline::Baseline;
use crate::workspace::{Request, Texts, Workspace};

/// Not every editor reports changes on the disk.
const LOOK_EVERY: Duration = Duration::from_secs(2);

pub enum Job {
    Edit(PathBuf, Document),
    Close(PathBuf),
    /// By the editor, or by anything else.
    Saved(PathBuf),
    Ask(RequestId, PathBuf, Question),
}

pub enum Question {
    Actions(Range),
    Hover(Position),
}

pub struct Document {
    pub uri: Url,
    version: i32,
    text: String,
}

pub type Documents = BTreeMap<PathBuf, Document>;

struct Session {
    root: PathBuf,
    config: Option<PathBuf>,
    jobs: Receiver<Job>,
    documents: Documents,
    /// These wait until the index is as new as they are.
    questions: Vec<(RequestId, PathBuf, Question)>,
    /// What the index was made from, with the time and size that each had.
    stamps: BTreeMap<PathBuf, Option<(SystemTime, u64)>>,
}

/// What some jobs have made necessary. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    Diagnostics,
    Reload,
    End,
}

impl Document {
    pub fn new(uri: Url, version: i32, text: String) -> Self {
        let text = text
            .strip_prefix('\u{feff}')
            .map(str::to_owned)
            .unwrap_or(text);
        Self { uri, version, text }
    }
}

pub fn run(root: PathBuf, config: Option<PathBuf>, jobs: Receiver<Job>) {
    let (documents, questions, stamps) = Default::default();
    let mut session = Session {
        root,
        config,
        jobs,
        documents,
        questions,
        stamps,
    };
    let mut need = session.work(None);
    while need != Need::End {
        need = match contained(|| session.follow())
            .context("an internal error stopped the check; please report this")
        {
            Ok(Ok(need)) => need,
            Ok(Err(error)) | Err(error) => session.sit_out(&error),
        };
    }
}

impl Session {
    /// Until the project has to be read again.
    fn follow(&mut self) -> Result<Need> {
        self.stamps.clear();
        self.stamp(
            self.config
                .clone()
                .unwrap_or(self.root.join(config::FILE_NAME)),
        );
        let project = Project::open_in(self.root.clone(), self.config.as_deref())?;
        if let Some(baseline) = &project.config.baseline {
            self.stamp(project.root.join(baseline));
        }
        let baseline = Baseline::in_force(&project, None)?;
        let mut texts = Texts::default();
        self.documents
            .iter()
            .for_each(|(path, document)| texts.overlay(path.clone(), document.text.clone()));
        let mut workspace = Workspace::load_with(&project, &Request::default(), texts)?;
        workspace
            .index
            .files
            .iter()
            .for_each(|file| self.stamp(file.path.clone()));
        loop {
            self.publish(&workspace, &baseline);
            let mut repairs = None;
            loop {
                self.answer(&workspace, &baseline, &mut repairs);
                match self.work(Some(&mut workspace)) {
                    Need::Nothing => {}
                    Need::Diagnostics => break,
                    need => return Ok(need),
                }
            }
        }
    }

    /// With a bad config, or after a panic: says so, and waits for a reason to try again.
    fn sit_out(&mut self, error: &anyhow::Error) -> Need {
        client::show(error);
        self.documents
            .values()
            .for_each(|document| client::publish(&document.uri, None, Vec::new()));
        loop {
            self.questions
                .drain(..)
                .for_each(|(id, ..)| client::answer(id, Value::Null));
            let need = self.work(None);
            if need >= Need::Reload {
                return need;
            }
        }
    }

    /// Takes all the jobs that are waiting, so that quick typing costs one check.
    fn work(&mut self, mut workspace: Option<&mut Workspace>) -> Need {
        let first = match self.jobs.recv_timeout(LOOK_EVERY) {
            Ok(job) => job,
            Err(RecvTimeoutError::Timeout) => return self.look_at_the_disk(),
            Err(RecvTimeoutError::Disconnected) => return Need::End,
        };
        let jobs: Vec<_> = [first].into_iter().chain(self.jobs.try_iter()).collect();
        let needs = jobs
            .into_iter()
            .map(|job| self.take(job, workspace.as_deref_mut()));
        needs.max().unwrap_or(Need::Nothing)
    }

    fn take(&mut self, job: Job, workspace: Option<&mut Workspace>) -> Need {
        match job {
            Job::Edit(path, document) => {
                let is_new = !self.documents.contains_key(&path) && self.may_be_new(&path);
                let has_failed = |workspace: &Workspace| {
                    let index = &workspace.index;
                    index
                        .problems
                        .iter()
                        .chain(&index.warnings)
                        .any(|it| it.path == path)
                        && index.find(&path).is_none()
                };
                let must_reload = is_new || workspace.as_deref().is_some_and(has_failed);
                workspace
                    .into_iter()
                    .for_each(|workspace| workspace.edit(&path, document.text.clone()));
                self.documents.insert(path, document);
                if must_reload {
                    Need::Reload
                } else {
                    Need::Diagnostics
                }
            }
            Job::Close(path) => {
                self.documents
                    .remove(&path)
                    .inspect(|document| client::publish(&document.uri, None, Vec::new()));
                // What was not saved is gone.
                if self.stamps.contains_key(&path) {
                    Need::Reload
                } else {
                    Need::Nothing
                }
            }
            Job::Saved(path) if self.may_be_new(&path) || path.ends_with(".gitignore") => {
                Need::Reload
            }
            Job::Saved(_) => self.look_at_the_disk(),
            Job::Ask(id, path, question) => {
                self.questions.push((id, path, question));
                Need::Nothing
            }
        }
    }

    /// An instruction file that the index does not have yet.
    fn may_be_new(&self, path: &Path) -> bool {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_hidden = (path.strip_prefix(&self.root).into_iter().flatten())
            .any(|name| name.as_encoded_bytes().starts_with(b"."));
        !self.stamps.contains_key(path) && (is_markdown(&name) || is_hidden)
    }

    fn stamp(&mut self, path: PathBuf) {
        self.stamps.insert(path.clone(), stamp_of(&path));
    }

    fn look_at_the_disk(&self) -> Need {
        let has_changed = self
            .stamps
            .iter()
            .any(|(path, stamp)| stamp_of(path) != *stamp);
        if has_changed {
            Need::Reload
        } else {
            Need::Nothing
        }
    }

    fn publish(&self, workspace: &Workspace, baseline: &Baseline) {
        let findings = findings(workspace, baseline);
        let view = View {
            index: &workspace.index,
            findings: &findings,
            documents: &self.documents,
        };
        for (path, document) in &self.documents {
            client::publish(
                &document.uri,
                Some(document.version),
                view.diagnostics(path),
            );
        }
    }

    /// `repairs` are kept from one question to the next, as planning fixes may search the whole project.
    fn answer(
        &mut self,
        workspace: &Workspace,
        baseline: &Baseline,
        repairs: &mut Option<Vec<Repair>>,
    ) {
        if self.questions.is_empty() {
            return;
        }
        let findings = findings(workspace, baseline);
        let view = View {
            index: &workspace.index,
            findings: &findings,
            documents: &self.documents,
        };
        for (id, path, question) in self.questions.drain(..) {
            match question {
                Question::Hover(position) => client::answer(id, view.hover(&path, position)),
                Question::Actions(range) => client::answer(
                    id,
                    contained(|| actions::at(&view, &path, range, workspace, repairs)),
                ),
            }
        }
    }
}

fn findings<'w>(workspace: &'w Workspace, baseline: &Baseline) -> Vec<Finding<'w>> {
    let mut findings = finding::find(&workspace.index);
    baseline.subtract_from(&workspace.index, &mut findings);
    findings
}

fn stamp_of(path: &Path) -> Option<(SystemTime, u64)> {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}
