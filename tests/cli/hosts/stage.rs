//! A real host on a repository with two worktrees, with an empty environment and a home of its own.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use super::Host;
use super::model::{Model, Step};
use crate::support::{BINARY, Run, Sandbox};

pub const WORKTREES: [&str; 2] = ["project", "second"];

pub struct Stage {
    pub project: Sandbox,
    pub model: Model,
    host: Host,
}

impl Stage {
    pub fn new(host: Host) -> Self {
        let interfaces = fs::read_to_string("/proc/net/route").unwrap();
        assert!(
            interfaces.lines().count() <= 1,
            "run these tests under .ci/with-hosts"
        );
        let mut project = Sandbox::repository(&[("notes.md", "notes\n")]);
        project.git("worktree add -q -b second ../second");
        fs::create_dir(project.top.join("tmp")).unwrap();
        let programs = Path::new(BINARY).parent().unwrap().display();
        project.environment.extend([
            ("PATH", format!("{programs}:{}", env::var("PATH").unwrap())),
            ("TMPDIR", project.top.join("tmp").display().to_string()),
        ]);
        let stage = Self {
            project,
            model: Model::start(host),
            host,
        };
        stage.furnish_the_home();
        stage
    }

    /// What a user has there: a way to the model, and trust in the project.
    fn furnish_the_home(&self) {
        let address = &self.model.address;
        let trust = |name| {
            format!(
                "projects.{:?}.trust_level = 'trusted'\n",
                self.project.top.join(name)
            )
        };
        let codex = format!(
            "model = 'gpt-5.5'\nmodel_provider = 'scripted'\n{}\
             [model_providers.scripted]\nname = 'scripted'\nbase_url = '{address}/v1'\nwire_api = 'responses'\n",
            WORKTREES.map(trust).concat()
        );
        self.project.write("../.codex/config.toml", codex);
        let gemini = r#"{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}"#;
        self.project.write("../.gemini/settings.json", gemini);
    }

    pub fn with_the_guard(self) -> Self {
        for worktree in WORKTREES {
            self.project
                .run_in(
                    &format!("../{worktree}"),
                    &format!("init --host {}", self.host.program()),
                )
                .ok();
        }
        self
    }

    pub fn temp(&self, name: &str) -> PathBuf {
        self.project.top.join("tmp").join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.project.program(self.host.program());
        command.args(shlex::split(arguments).unwrap());
        match self.host {
            Host::Claude => command.envs([
                ("ANTHROPIC_BASE_URL", &*self.model.address),
                ("ANTHROPIC_API_KEY", "none"),
                ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ]),
            Host::Codex => &mut command,
            Host::Gemini => command.envs([
                ("GOOGLE_GEMINI_BASE_URL", &*self.model.address),
                ("GEMINI_API_KEY", "none"),
                ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
            ]),
        };
        command
    }

    pub fn start(&self, worktree: &str, name: &'static str, steps: &[Step]) -> Child {
        let prompt = self.model.learn(name, steps);
        let arguments = match self.host {
            Host::Claude => format!(
                "--allowedTools Bash,Write,Agent --add-dir {:?} -p",
                self.temp("")
            ),
            Host::Codex => {
                "exec --sandbox workspace-write --dangerously-bypass-hook-trust".to_owned()
            }
            Host::Gemini => "--yolo --model gemini-2.5-flash -p".to_owned(),
        };
        let mut command = self.command(&arguments);
        command
            .arg(prompt)
            .current_dir(self.project.top.join(worktree));
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// The first does `before`, and waits while the second does all of its script.
    pub fn meet(&self, before: &[Step], between: &[Step], after: &[Step]) {
        let steps = [
            before,
            &[self.signal("ready"), self.wait_for("over")],
            after,
        ]
        .concat();
        let mut first = self.start(WORKTREES[0], "first", &steps);
        while !self.temp("ready").exists() && first.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(50));
        }
        let second = Run::after(self.start(WORKTREES[1], "second", between));
        fs::write(self.temp("over"), "").unwrap();
        Run::after(first).ok();
        second.ok();
    }

    pub fn signal(&self, name: &str) -> Step {
        Step::Shell(format!("touch {:?}", self.temp(name)))
    }

    pub fn wait_for(&self, name: &str) -> Step {
        Step::Shell(format!(
            "timeout 100 sh -c 'until [ -e {:?} ]; do sleep 0.1; done'",
            self.temp(name)
        ))
    }
}
