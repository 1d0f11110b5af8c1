//! The least that an editor is.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use lsp_types::Url;
use serde_json::{Value, json};

use crate::support::Sandbox;

pub struct Editor<'p> {
    project: &'p Sandbox,
    server: Child,
    output: BufReader<ChildStdout>,
    counter: i32,
}

impl<'p> Editor<'p> {
    pub fn start(project: &'p Sandbox) -> Self {
        let mut server = project
            .command("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self {
            project,
            server,
            output,
            counter: 0,
        };
        editor.ask(
            "initialize",
            json!({ "rootUri": editor.uri(""), "capabilities": {} }),
        );
        editor.tell("initialized", json!({}));
        editor
    }

    pub fn uri(&self, path: &str) -> String {
        Url::from_file_path(self.project.root.join(path))
            .unwrap()
            .into()
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_ref()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(&mut self.server.stdin.as_ref().unwrap())
            .unwrap();
    }

    /// The whole response.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        let id = self.counter;
        Message::from(Request::new(id.into(), method.into(), params))
            .write(&mut self.server.stdin.as_ref().unwrap())
            .unwrap();
        self.until(|message| message["id"] == id)
    }

    pub fn until(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        let mut messages =
            std::iter::from_fn(|| Some(json!(Message::read(&mut self.output).unwrap()?)));
        messages.find(is_it).expect("the server has ended")
    }

    /// These two return the diagnostics for that text.
    pub fn open(&mut self, path: &str, text: &str) -> Vec<Value> {
        self.counter += 1;
        let item = json!({ "uri": self.uri(path), "languageId": "markdown", "version": self.counter, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": item }));
        self.diagnostics(path, |_| true)
    }

    pub fn change(&mut self, path: &str, text: &str) -> Vec<Value> {
        self.counter += 1;
        let item = json!({ "uri": self.uri(path), "version": self.counter });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": item, "contentChanges": [{ "text": text }] }),
        );
        let (uri, version) = (self.uri(path), self.counter);
        let message = self.until(|message| {
            message["params"]["uri"] == uri && message["params"]["version"] == version
        });
        message["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// The next for that file that are as `wanted`.
    pub fn diagnostics(&mut self, path: &str, wanted: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let (uri, listed) = (self.uri(path), |message: &Value| {
            message["params"]["diagnostics"].as_array().cloned()
        });
        let message = self.until(|message| {
            message["params"]["uri"] == uri && listed(message).is_some_and(|all| wanted(&all))
        });
        listed(&message).unwrap()
    }

    pub fn actions(&mut self, path: &str, diagnostic: &Value) -> Vec<Value> {
        let params = json!({ "textDocument": { "uri": self.uri(path) }, "range": diagnostic["range"], "context": { "diagnostics": [] } });
        self.ask("textDocument/codeAction", params)["result"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// What the action makes of a text in ASCII.
    pub fn apply(&self, action: &Value, path: &str, text: &str) -> String {
        let offset = |position: &Value| {
            let lines = text
                .split_inclusive('\n')
                .take(position["line"].as_u64().unwrap() as usize);
            lines.map(str::len).sum::<usize>() + position["character"].as_u64().unwrap() as usize
        };
        let mut changed = text.to_owned();
        for edit in action["edit"]["changes"][self.uri(path)]
            .as_array()
            .unwrap()
            .iter()
            .rev()
        {
            let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            changed.replace_range(range, edit["newText"].as_str().unwrap());
        }
        changed
    }

    /// The exit code.
    pub fn quit(mut self) -> Option<i32> {
        self.ask("shutdown", Value::Null);
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        self.server.wait().unwrap();
    }
}
