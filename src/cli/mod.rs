//! The command line: arguments in, output and an exit code out.

mod check;
mod claim;
mod hook;
mod init;
mod rules;
mod scratch;
mod snapshot;
mod state;
mod status;
mod why;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory, Parser, Subcommand};

use crate::claim::run::keeper;
use crate::config::{Config, Project};
use crate::platform::signal;
use crate::text;

/// The job could not be done: usage, config, or a file that could not be read.
const FAILURE: u8 = 2;

/// Finds shared mutable state in the instruction files of coding agents.
#[derive(Parser)]
#[command(name = "promptlint", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Report what two agents would collide on
    Check(check::Arguments),
    /// Map the shared state: who writes, reads and deletes what
    State(state::Arguments),
    /// Say how a file is reached, and what was made of a line
    Why(why::Arguments),
    /// List the rules
    Rules(rules::ListArguments),
    /// Describe one rule, with examples
    Explain(rules::ExplainArguments),
    /// Make a private directory, and print its path
    Scratch(scratch::ScratchArguments),
    /// Describe this worktree on one page
    Snapshot(snapshot::Arguments),
    /// Let one holder at a time at a file or a name
    Claim(claim::Arguments),
    /// Show the agents at work, what each holds, and the collisions that the guard has seen
    Status(status::Arguments),
    /// Remove old scratch directories, snapshots and records of the guard
    Prune(scratch::PruneArguments),
    /// Write promptlint.toml and the project's memory files, where absent; or set an agent host up
    Init(init::Arguments),
    /// Guard an agent's call and check what it has edited, given its host's JSON on standard input
    Hook(ConfigOption),
    /// Speak the Language Server Protocol on standard input and output
    Lsp {
        /// Some editors pass this; it is the only way
        #[arg(long, hide = true)]
        stdio: bool,
        #[command(flatten)]
        config: ConfigOption,
    },
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
    /// Print the JSON Schema of promptlint.toml
    Schema,
}

#[derive(Args)]
struct ConfigOption {
    /// Use this file instead of promptlint.toml at the project root
    #[arg(long, value_name = "FILE", global = true)]
    config: Option<PathBuf>,
}

impl ConfigOption {
    fn project(&self) -> Result<Project> {
        Project::open(self.config.as_deref())
    }
}

pub fn main() -> ExitCode {
    let outcome = if keeper::is_called_for() {
        keeper::keep().map(|()| 0)
    } else {
        run(Cli::parse().command)
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        tell(&format!("error: {error:#}"));
        FAILURE
    }))
}

fn run(command: Command) -> Result<u8> {
    signal::heed_children()?;
    match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::State(arguments) => state::run(arguments),
        Command::Why(arguments) => why::run(&arguments),
        Command::Rules(arguments) => rules::list(&arguments),
        Command::Explain(arguments) => rules::explain(&arguments),
        Command::Scratch(arguments) => scratch::scratch(&arguments),
        Command::Snapshot(arguments) => snapshot::run(&arguments),
        Command::Claim(arguments) => claim::run(arguments),
        Command::Prune(arguments) => scratch::prune(&arguments),
        Command::Status(arguments) => status::run(&arguments),
        Command::Init(arguments) => init::run(&arguments),
        Command::Hook(config) => Ok(hook::run(&config)),
        Command::Lsp { config, .. } => {
            crate::lsp::serve(config.config).map(|was_asked| u8::from(!was_asked))
        }
        Command::Completions { shell } => completions(shell),
        Command::Schema => {
            print(|out| text::write_json(&schemars::schema_for!(Config), out)).map(|()| 0)
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Result<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "promptlint", &mut script);
    print(|out| out.write_all(&script)).map(|()| 0)
}

/// Writes results to standard output. A reader that has seen enough is no error.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a path exactly, as it is there to be used.
fn print_path(path: &Path) -> Result<()> {
    print(|out| out.write_all(&[path.as_os_str().as_encoded_bytes(), b"\n"].concat()))
}

/// Writes anything that is not a result to standard error.
fn tell(message: &str) {
    let lines: Vec<_> = message.trim_end().lines().map(text::inert).collect();
    // Nothing can be said about a closed standard error.
    let _ = writeln!(io::stderr(), "promptlint: {}", lines.join("\n"));
}
