//! Messages to the editor, from any thread.

use std::io;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::{Diagnostic, MessageType, Url};
use serde::Serialize;
use serde_json::json;

pub fn answer(id: RequestId, result: impl Serialize) {
    send(Response::new_ok(id, result));
}

pub fn refuse(id: RequestId, code: ErrorCode, message: &str) {
    send(Response::new_err(id, code as i32, message.to_owned()));
}

pub fn publish(uri: &Url, version: Option<i32>, diagnostics: Vec<Diagnostic>) {
    let params = lsp_types::PublishDiagnosticsParams::new(uri.clone(), diagnostics, version);
    send(Notification::new(
        "textDocument/publishDiagnostics".into(),
        params,
    ));
}

pub fn log(error: &anyhow::Error) {
    report("window/logMessage", error);
}

pub fn show(error: &anyhow::Error) {
    report("window/showMessage", error);
}

/// For the files that are new. Those that are known are looked at anyway.
pub fn ask_to_watch_files() {
    let watchers =
        json!([{ "globPattern": "**/*.{md,mdc,toml}" }, { "globPattern": "**/.gitignore" }]);
    let registration = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": { "watchers": watchers } });
    send(Request::new(
        0.into(),
        "client/registerCapability".into(),
        json!({ "registrations": [registration] }),
    ));
}

fn report(method: &str, error: &anyhow::Error) {
    let params = json!({ "type": MessageType::ERROR, "message": format!("promptlint: {error:#}") });
    send(Notification::new(method.to_owned(), params));
}

fn send(message: impl Into<Message>) {
    // If the editor has gone, the input ends too.
    let _ = message.into().write(&mut io::stdout().lock());
}
