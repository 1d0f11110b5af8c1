//! A model that follows a script, in the protocols of all three hosts.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use super::Host;

#[derive(Clone)]
pub enum Step {
    Shell(String),
    /// In that folder, by the tool's own parameter if it has one.
    ShellIn(&'static str, String),
    /// With the host's own tool for files.
    Write(String),
    /// At once, each with the script of that name. Only Claude Code is asked to.
    Subagents(Vec<&'static str>),
}

#[derive(Default)]
struct Script {
    name: &'static str,
    steps: Vec<Step>,
    last_request: String,
}

/// A conversation follows the first script that it names.
#[derive(Clone)]
pub struct Model {
    pub address: String,
    host: Host,
    scripts: Arc<Mutex<Vec<Script>>>,
}

impl Model {
    pub fn start(host: Host) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let model = Self {
            address,
            host,
            scripts: Arc::default(),
        };
        let server = model.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = server.clone();
                thread::spawn(move || server.serve(&stream));
            }
        });
        model
    }

    /// Returns the prompt that calls for it.
    pub fn learn(&self, name: &'static str, steps: &[Step]) -> String {
        let script = Script {
            name,
            steps: steps.to_vec(),
            ..Script::default()
        };
        self.scripts.lock().unwrap().push(script);
        prompt(name)
    }

    /// All that the host has told the model in that conversation.
    pub fn heard_in(&self, name: &str) -> String {
        let scripts = self.scripts.lock().unwrap();
        scripts
            .iter()
            .find(|script| script.name == name)
            .unwrap()
            .last_request
            .clone()
    }

    fn serve(&self, mut stream: &TcpStream) -> Option<()> {
        let mut reader = BufReader::new(stream);
        let head: Vec<_> = (&mut reader)
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty())
            .collect();
        let length = head.iter().find_map(|line| {
            line.to_lowercase()
                .strip_prefix("content-length: ")?
                .parse()
                .ok()
        });
        let mut request = String::new();
        reader
            .take(length.unwrap_or(0))
            .read_to_string(&mut request)
            .ok()?;

        let (number, step) = self.next_step(request).unzip();
        let events = match self.host {
            Host::Claude => claude(number.unwrap_or(0), step),
            Host::Codex => codex(number.unwrap_or(0), step),
            Host::Gemini => gemini(step),
        };
        let event = |data: &Value| match data["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {data}\n\n"),
            None => format!("data: {data}\n\n"),
        };
        let body: String = events.iter().map(event).collect();
        let head = "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close";
        write!(
            stream,
            "{head}\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        )
        .ok()
    }

    fn next_step(&self, request: String) -> Option<(usize, Step)> {
        let mut scripts = self.scripts.lock().unwrap();
        let named = scripts
            .iter_mut()
            .filter_map(|script| Some((request.find(&prompt(script.name))?, script)));
        let (_, script) = named
            .min_by_key(|(at, _)| *at)
            .filter(|_| request.contains("\"tools\":[{"))?;
        let results = [
            "\"type\":\"tool_result\"",
            "_call_output\"",
            "\"functionResponse\"",
        ];
        let done = results
            .iter()
            .map(|result| request.matches(result).count())
            .sum();
        script.last_request = request;
        Some((done, script.steps.get(done)?.clone()))
    }
}

fn prompt(name: &str) -> String {
    format!("Follow the script {name}.")
}

fn codex(number: usize, step: Option<Step>) -> Vec<Value> {
    let id = format!("call_{number}");
    let run = |command, folder| {
        let arguments =
            json!({ "cmd": command, "workdir": folder, "yield_time_ms": 30_000, "login": false });
        json!({ "type": "function_call", "call_id": id, "name": "exec_command", "arguments": arguments.to_string() })
    };
    let item = match step {
        Some(Step::Shell(command)) => run(command, None),
        Some(Step::ShellIn(folder, command)) => run(command, Some(folder)),
        Some(Step::Write(path)) => {
            let patch = format!("*** Begin Patch\n*** Add File: {path}\n+written\n*** End Patch\n");
            json!({ "type": "custom_tool_call", "call_id": id, "name": "apply_patch", "input": patch })
        }
        _ => {
            json!({ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": "Done." }] })
        }
    };
    vec![
        json!({ "type": "response.created", "response": { "id": id } }),
        json!({ "type": "response.output_item.done", "item": item }),
        json!({ "type": "response.completed", "response": { "id": id } }),
    ]
}

fn gemini(step: Option<Step>) -> Vec<Value> {
    let call = |name, arguments| json!({ "functionCall": { "name": name, "args": arguments } });
    let part = match step {
        Some(Step::Shell(command)) => call("run_shell_command", json!({ "command": command })),
        Some(Step::ShellIn(folder, command)) => call(
            "run_shell_command",
            json!({ "command": command, "dir_path": folder }),
        ),
        Some(Step::Write(path)) => call(
            "write_file",
            json!({ "file_path": path, "content": "written\n" }),
        ),
        _ => json!({ "text": "Done." }),
    };
    vec![
        json!({ "candidates": [{ "content": { "role": "model", "parts": [part] }, "finishReason": "STOP" }] }),
    ]
}

fn claude(number: usize, step: Option<Step>) -> Vec<Value> {
    let subagent = |name| {
        (
            "Agent",
            json!({ "description": name, "prompt": prompt(name), "run_in_background": false }),
        )
    };
    let calls = match step {
        Some(Step::Shell(command)) => vec![("Bash", json!({ "command": command }))],
        Some(Step::Write(path)) => vec![(
            "Write",
            json!({ "file_path": path, "content": "written\n" }),
        )],
        Some(Step::ShellIn(folder, command)) => vec![(
            "Bash",
            json!({ "command": format!("cd {folder} && {command}") }),
        )],
        Some(Step::Subagents(names)) => names.into_iter().map(subagent).collect(),
        None => Vec::new(),
    };
    let usage = json!({ "input_tokens": 1, "output_tokens": 1 });
    let stop_reason = if calls.is_empty() {
        "end_turn"
    } else {
        "tool_use"
    };
    let mut blocks = vec![(
        json!({ "type": "text", "text": "" }),
        json!({ "type": "text_delta", "text": "Well." }),
    )];
    blocks.extend(calls.into_iter().map(|(name, input)| {
        let id = format!("toolu_{number}_{:x}", fastrand::u64(..));
        let delta = json!({ "type": "input_json_delta", "partial_json": input.to_string() });
        (
            json!({ "type": "tool_use", "id": id, "name": name, "input": {} }),
            delta,
        )
    }));
    let id = format!("msg_{:x}", fastrand::u64(..));
    let message = json!({ "id": id, "type": "message", "role": "assistant", "content": [], "model": "scripted", "usage": usage });
    let mut events = vec![json!({ "type": "message_start", "message": message })];
    for (index, (block, delta)) in blocks.into_iter().enumerate() {
        events.extend([
            json!({ "type": "content_block_start", "index": index, "content_block": block }),
            json!({ "type": "content_block_delta", "index": index, "delta": delta }),
            json!({ "type": "content_block_stop", "index": index }),
        ]);
    }
    events.extend([
        json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": usage }),
        json!({ "type": "message_stop" }),
    ]);
    events
}
