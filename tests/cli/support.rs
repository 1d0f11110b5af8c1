//! A throwaway project to run promptlint in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_promptlint");
pub const RACE: &str = "Run `du > /tmp/sizes.txt`.\n";

pub fn repository_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Waits for something that another process is about to do.
#[track_caller]
pub fn eventually(condition: impl Fn() -> bool) {
    let held = (0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        condition()
    });
    assert!(held, "it never happened");
}

/// `top` holds the project and everything else that a run may write, and goes when the test ends.
pub struct Sandbox {
    _guard: TempDir,
    pub top: PathBuf,
    pub root: PathBuf,
    /// Set for every program that is run.
    pub environment: Vec<(&'static str, String)>,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let guard = tempfile::tempdir().unwrap();
        let top = guard.path().canonicalize().unwrap();
        let sandbox = Self {
            _guard: guard,
            root: top.join("project"),
            top,
            environment: Vec::new(),
        };
        fs::create_dir(&sandbox.root).unwrap();
        files
            .iter()
            .for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// A copy of `fixtures/example`.
    pub fn example() -> Self {
        let project = Self::with(&[]);
        Run::of(
            project
                .program("cp")
                .arg("-R")
                .arg(repository_file("fixtures/example/."))
                .arg("."),
        )
        .ok();
        project
    }

    /// A repository with the files committed.
    pub fn repository(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::with(files);
        sandbox.commit_all();
        sandbox
    }

    pub fn commit_all(&self) {
        self.git("init -q -b main");
        self.git("add -A");
        self.git("commit -q --allow-empty -m first");
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Written by another process: a file that a forked thread still has open cannot be run.
    pub fn write_program(&self, path: &str, script: &str) {
        self.write("../draft", script);
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        Run::of(
            self.program("install")
                .args(["-m", "755", "../draft", path]),
        )
        .ok();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn link(&self, path: &str, target: impl AsRef<Path>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
    }

    /// Any program, cut off from the user's settings and directories.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .current_dir(&self.root);
        command
            .env("HOME", &self.top)
            .env("PROMPTLINT_DIR", self.top.join("base"));
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", &self.top);
        command.envs(self.environment.clone()).stdin(Stdio::null());
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    /// promptlint, with arguments split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    pub fn run_in(&self, directory: &str, arguments: &str) -> Run {
        Run::of(
            self.command(arguments)
                .current_dir(self.root.join(directory)),
        )
    }

    /// Starts promptlint, for [`Run::after`] to collect.
    pub fn start_in(&self, directory: &str, arguments: &str) -> Child {
        let mut command = self.command(arguments);
        command
            .current_dir(self.root.join(directory))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub fn pipe(&self, arguments: &str, input: &str) -> Run {
        let mut command = self.command(arguments);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        child.wait_with_output().unwrap().into()
    }

    pub fn git(&self, arguments: &str) -> String {
        Run::of(self.program("git").args(shlex::split(arguments).unwrap())).ok()
    }

    pub fn findings(&self, arguments: &str) -> Vec<Value> {
        let run = self.run(&format!("check --format json {arguments}"));
        assert!(run.code < 2, "{}", run.stderr);
        run.json()["findings"].as_array().unwrap().clone()
    }

    /// Each finding as `path:line rule`.
    pub fn found(&self, arguments: &str) -> Vec<String> {
        let brief = |finding: &Value| {
            let (location, rule) = (&finding["location"], finding["rule"].as_str().unwrap());
            format!(
                "{}:{} {rule}",
                location["path"].as_str().unwrap(),
                location["line"]
            )
        };
        self.findings(arguments).iter().map(brief).collect()
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub fn after(child: Child) -> Self {
        child.wait_with_output().unwrap().into()
    }

    /// The output of a run that must have succeeded, without its last newline.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, 0, "{}{}", self.stdout, self.stderr);
        self.stdout.trim_end().to_owned()
    }

    #[track_caller]
    pub fn fails(self, code: i32, message: &str) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        assert!(
            self.stderr.contains(message),
            "no {message:?} in {:?}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}
