//! The guard, through `hook` with the events that hosts send.

mod claims;
mod faults;
mod init;
mod lives;
mod names;
mod stash;
mod status;
mod switches;

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::{Run, Sandbox};

/// A repository with a second worktree, and an empty folder `tmp` beside them.
struct Machine {
    project: Sandbox,
}

#[derive(Clone, Copy)]
struct Agent<'m> {
    machine: &'m Machine,
    session: &'m str,
    agent: Option<&'m str>,
    worktree: &'m str,
}

#[derive(Debug, PartialEq)]
enum Answer {
    Silence,
    Note(String),
    Denial(String),
}

impl Machine {
    fn new() -> Self {
        Self::with_config("")
    }

    fn with_config(config: &str) -> Self {
        let files = [
            ("promptlint.toml", config),
            ("src/a.rs", "a\n"),
            ("src/b.rs", "b\n"),
            ("notes.md", "n\n"),
        ];
        let mut project = Sandbox::repository(&files);
        project.git("worktree add -q -b second ../second");
        std::fs::create_dir(project.top.join("tmp")).unwrap();
        let programs = std::path::Path::new(crate::support::BINARY)
            .parent()
            .unwrap();
        project.environment.extend([
            ("TMPDIR", project.top.join("tmp").display().to_string()),
            (
                "PATH",
                format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()),
            ),
        ]);
        Self { project }
    }

    /// Two sessions, each in a worktree of its own.
    fn rivals(&self) -> [Agent<'_>; 2] {
        [
            self.session("first"),
            Agent {
                worktree: "second",
                ..self.session("other")
            },
        ]
    }

    fn session<'m>(&'m self, session: &'m str) -> Agent<'m> {
        Agent {
            machine: self,
            session,
            agent: None,
            worktree: "project",
        }
    }

    /// `TMP/` stands for the folder.
    fn spell(&self, text: &str) -> String {
        text.replace("TMP/", &format!("{}/tmp/", self.project.top.display()))
    }

    fn ledger(&self) -> Connection {
        Connection::open(self.project.top.join("base/guard.sqlite3")).unwrap()
    }

    fn let_seconds_pass(&self, seconds: u32) {
        let back = seconds * 1000;
        let sql = format!(
            "UPDATE names SET taken_at = taken_at - {back}; UPDATE runs SET seen_at = seen_at - {back}"
        );
        self.ledger().execute_batch(&sql).unwrap();
    }

    fn status(&self) -> Value {
        self.project.run("status --format json").json()
    }
}

impl<'m> Agent<'m> {
    fn subagent(self, agent: &'m str) -> Self {
        Self {
            agent: Some(agent),
            ..self
        }
    }

    fn event(&self, name: &str, tool: &str, input: Value) -> Value {
        json!({
            "hook_event_name": name,
            "session_id": self.session,
            "agent_id": self.agent,
            "cwd": self.machine.project.top.join(self.worktree),
            "tool_name": tool,
            "tool_input": serde_json::from_str::<Value>(&self.machine.spell(&input.to_string())).unwrap(),
        })
    }

    #[track_caller]
    fn send(&self, event: &Value) -> Answer {
        let run = self.machine.project.pipe("hook", &event.to_string());
        assert_eq!(run.stderr, "");
        Answer::of(run)
    }

    #[track_caller]
    fn announce(&self, name: &str) {
        assert_eq!(
            self.send(&self.event(name, "", Value::Null)),
            Answer::Silence
        );
    }

    #[track_caller]
    fn ask_tool(&self, tool: &str, input: Value) -> Answer {
        self.send(&self.event("PreToolUse", tool, input))
    }

    #[track_caller]
    fn ask(&self, command: &str) -> Answer {
        self.ask_tool("Bash", json!({ "command": command }))
    }

    /// Without asking.
    fn shell(&self, command: &str) -> String {
        let mut shell = self.machine.project.program("sh");
        shell.args(["-c", &self.machine.spell(command)]);
        Run::of(shell.current_dir(self.machine.project.top.join(self.worktree))).ok()
    }

    /// As a host does it: asks, runs the command, and reports.
    #[track_caller]
    fn does(&self, command: &str) -> String {
        self.may(command);
        let output = self.shell(command);
        assert_eq!(self.report(command, &output), Answer::Silence);
        output
    }

    #[track_caller]
    fn report(&self, command: &str, output: &str) -> Answer {
        let mut event = self.event("PostToolUse", "Bash", json!({ "command": command }));
        event["tool_response"] = json!({ "stdout": output });
        self.send(&event)
    }

    #[track_caller]
    fn may(&self, command: &str) {
        assert_eq!(self.ask(command), Answer::Silence, "{command}");
    }

    #[track_caller]
    fn may_not(&self, command: &str) -> String {
        match self.ask(command) {
            Answer::Denial(reason) => reason,
            other => panic!("{command}: {other:?}"),
        }
    }
}

impl Answer {
    #[track_caller]
    fn of(run: Run) -> Self {
        if run.stdout.is_empty() {
            run.ok();
            return Self::Silence;
        }
        assert!(run.code == 0 && !run.stdout.contains("\"allow\""));
        let answer = run.json();
        let (own, text) = (&answer["hookSpecificOutput"], |text: &Value| {
            text.as_str().unwrap().to_owned()
        });
        match (&answer["decision"], &own["permissionDecision"]) {
            (decision, _) if decision == "deny" => Self::Denial(text(&answer["reason"])),
            (_, decision) if decision == "deny" => {
                Self::Denial(text(&own["permissionDecisionReason"]))
            }
            _ => Self::Note(text(&own["additionalContext"])),
        }
    }

    fn is_a_note_on(&self, words: &str) -> bool {
        matches!(self, Self::Note(note) if note.contains(words))
    }

    fn is_a_denial(&self) -> bool {
        matches!(self, Self::Denial(_))
    }
}
