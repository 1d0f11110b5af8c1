//! The language server. This thread reads the editor's messages, and passes each to the `session` of its project,
//! which has a thread of its own. `diagnostics` and `actions` put findings in the protocol's terms.

mod actions;
mod client;
mod diagnostics;
mod documents;
mod session;
mod stamps;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Context, Result};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId};
use lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidOpenTextDocumentParams, HoverParams, TextDocumentIdentifier, Url,
};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use crate::git::Repository;
use crate::lint::layout::may_matter;
use crate::platform::path::resolve;
use documents::Document;
use session::{Job, Question};

/// As much as the main thread has, for which the limits on nesting are set.
const STACK: usize = 8 << 20;

#[derive(Default)]
struct Server {
    config: Option<PathBuf>,
    /// Those that the editor has open.
    folders: Vec<PathBuf>,
    can_watch: bool,
    /// By the root of their project.
    sessions: HashMap<PathBuf, Sender<Job>>,
    /// Each open document keeps the real path and the session that it had when it was opened.
    open: HashMap<Url, (PathBuf, Sender<Job>)>,
    is_shut_down: bool,
}

/// Returns whether the editor had asked it to end.
pub fn serve(config: Option<PathBuf>) -> Result<bool> {
    let mut server = Server {
        config,
        ..Server::default()
    };
    let mut input = io::stdin().lock();
    loop {
        match Message::read(&mut input) {
            Ok(Some(Message::Notification(notice))) if notice.method == "exit" => {
                return Ok(server.is_shut_down);
            }
            Ok(Some(Message::Notification(notice))) => server
                .note(notice)
                .unwrap_or_else(|error| client::log(&error)),
            Ok(Some(Message::Request(request))) => {
                let id = request.id.clone();
                if let Err(error) = server.answer(request) {
                    client::refuse(id, ErrorCode::InvalidParams, &format!("{error:#}"));
                }
            }
            Ok(Some(Message::Response(_))) => {}
            Ok(None) => return Ok(server.is_shut_down),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => client::log(&error.into()),
            Err(error) => return Err(error).context("cannot read from the editor"),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct About {
    text_document: TextDocumentIdentifier,
}

impl Server {
    fn answer(&mut self, Request { id, method, params }: Request) -> Result<()> {
        match &*method {
            _ if self.is_shut_down => {
                client::refuse(id, ErrorCode::InvalidRequest, "the server is shut down")
            }
            "initialize" => client::answer(id, self.initialize(&params)),
            "shutdown" => {
                self.is_shut_down = true;
                client::answer(id, Value::Null);
            }
            "textDocument/codeAction" => {
                let CodeActionParams {
                    text_document,
                    range,
                    ..
                } = from_value(params)?;
                self.ask(id, &text_document.uri, Question::Actions(range));
            }
            "textDocument/hover" => {
                let place = from_value::<HoverParams>(params)?.text_document_position_params;
                self.ask(
                    id,
                    &place.text_document.uri,
                    Question::Hover(place.position),
                );
            }
            _ => client::refuse(
                id,
                ErrorCode::MethodNotFound,
                &format!("promptlint has no `{method}`"),
            ),
        }
        Ok(())
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let folders = params["workspaceFolders"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|folder| &folder["uri"]);
        let addresses = folders
            .chain([&params["rootUri"]])
            .filter_map(|uri| uri.as_str()?.parse().ok());
        self.folders = addresses.filter_map(|uri| path_of(&uri)).collect();
        self.can_watch = params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"]
            == true;
        json!({
            "serverInfo": { "name": "promptlint", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "hoverProvider": true,
            },
        })
    }

    fn note(&mut self, Notification { method, params }: Notification) -> Result<()> {
        match &*method {
            "initialized" if self.can_watch => client::ask_to_watch_files(),
            "textDocument/didOpen" => {
                let item = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.open(&item.uri)?;
                self.edit(item.uri, item.version, &item.text);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams {
                    text_document: item,
                    mut content_changes,
                } = from_value(params)?;
                let text = content_changes.pop().context("a change has no text")?.text;
                self.edit(item.uri, item.version, &text);
            }
            "textDocument/didClose" => {
                let uri = from_value::<About>(params)?.text_document.uri;
                self.tell(&uri, Job::Close(uri.clone()));
                self.open.remove(&uri);
            }
            "textDocument/didSave" => self.saved(&from_value::<About>(params)?.text_document.uri),
            "workspace/didChangeWatchedFiles" => {
                let changes = from_value::<DidChangeWatchedFilesParams>(params)?.changes;
                changes.iter().for_each(|change| self.saved(&change.uri));
            }
            _ => {}
        }
        Ok(())
    }

    /// Other source code starts no session, but the config may include it in one.
    fn open(&mut self, uri: &Url) -> Result<()> {
        let Some(path) = path_of(uri)
            .filter(|path| may_matter(path) || self.sessions.contains_key(&self.root_of(path)))
        else {
            return Ok(());
        };
        let root = self.root_of(&path);
        if !self.sessions.contains_key(&root) {
            let ((sender, jobs), config, root) =
                (mpsc::channel(), self.config.clone(), root.clone());
            self.sessions.insert(root.clone(), sender);
            thread::Builder::new()
                .stack_size(STACK)
                .spawn(move || session::run(root, config, jobs))?;
        }
        self.open
            .insert(uri.clone(), (path, self.sessions[&root].clone()));
        Ok(())
    }

    fn edit(&self, uri: Url, version: i32, text: &str) {
        if let Some((path, _)) = self.open.get(&uri) {
            self.tell(
                &uri,
                Job::Edit(Document::new(uri.clone(), path.clone(), version, text)),
            );
        }
    }

    fn saved(&self, uri: &Url) {
        let Some(path) = path_of(uri) else { return };
        for (_, session) in self
            .sessions
            .iter()
            .filter(|(root, _)| path.starts_with(root))
        {
            // A session ends only with the server.
            let _ = session.send(Job::Saved(path.clone()));
        }
    }

    fn ask(&self, id: RequestId, uri: &Url, question: Question) {
        if !self.tell(uri, Job::Ask(id.clone(), uri.clone(), question)) {
            client::answer(id, Value::Null);
        }
    }

    /// Whether that document has a session.
    fn tell(&self, uri: &Url, job: Job) -> bool {
        self.open
            .get(uri)
            .is_some_and(|(_, session)| session.send(job).is_ok())
    }

    /// Where `check` would be run for that file.
    fn root_of(&self, file: &Path) -> PathBuf {
        let folder = || {
            self.folders
                .iter()
                .filter(|folder| file.starts_with(folder))
                .max()
                .cloned()
        };
        let worktree = Repository::nearest_to(file).map(|repository| repository.worktree);
        worktree
            .or_else(folder)
            .unwrap_or_else(|| file.parent().unwrap_or(file).to_owned())
    }
}

fn path_of(uri: &Url) -> Option<PathBuf> {
    resolve(&uri.to_file_path().ok().filter(|_| uri.scheme() == "file")?).ok()
}
