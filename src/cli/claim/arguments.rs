//! The arguments of `promptlint claim`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand, ValueEnum};

use crate::cli::ConfigOption;

#[derive(Args)]
#[command(
    after_help = "Exit codes: 0 yours; 2 usage or store failure; 3 held by another; 4 finished; 5 token expired, broken or unknown."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub action: Action,
    /// Use the store that all your repositories share (with --key)
    #[arg(long, global = true)]
    pub global: bool,
    #[command(flatten)]
    pub config: ConfigOption,
}

#[derive(Subcommand)]
pub enum Action {
    /// Print the key of a path
    Key(One),
    /// Take all the claims or none, and print a token
    Acquire(Acquire),
    /// Extend a lease
    Renew {
        token: String,
        /// The new length of the lease [default: as before]
        #[arg(long, value_name = "DURATION", value_parser = lease_length)]
        ttl: Option<Duration>,
    },
    /// Mark the work as finished
    Done { token: String },
    /// Give the claims up unfinished
    Release { token: String },
    /// Hold the claims while a command runs, and pass on its exit code
    Run {
        #[command(flatten)]
        acquire: Acquire,
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
    /// Show one claim
    Status {
        #[command(flatten)]
        subject: One,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Show every claim that is held or finished, and who waits
    List {
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Undo a finished claim, on record
    Reopen(OnRecord),
    /// End a held claim without its token, on record
    Break(OnRecord),
    /// List the living documents, and exit with 1 if one edit would lock one for good
    Audit {
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct One {
    pub path: Option<PathBuf>,
    /// A folder with all below it
    #[arg(long, value_name = "DIR")]
    pub tree: Option<PathBuf>,
    /// A thing that is no file of the repository
    #[arg(long, value_name = "NAME")]
    pub key: Option<String>,
}

#[derive(Args)]
pub struct OnRecord {
    #[command(flatten)]
    pub subject: One,
    /// Why, for the record
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub reason: String,
    /// Who is doing it [default: your user and directory]
    #[arg(long, value_name = "NAME")]
    pub holder: Option<String>,
}

#[derive(Args)]
pub struct Acquire {
    #[arg(value_name = "PATH", required_unless_present_any = ["key", "tree"])]
    pub paths: Vec<PathBuf>,
    /// A folder with all below it
    #[arg(long, value_name = "DIR")]
    pub tree: Vec<PathBuf>,
    /// A thing that is no file of the repository, such as `release` or `port:3000`
    #[arg(long, value_name = "NAME")]
    pub key: Vec<String>,
    /// How long the lease lasts unless it is renewed
    #[arg(long, value_name = "DURATION", default_value = "60m", value_parser = lease_length)]
    pub ttl: Duration,
    /// What others are told about the holder [default: your user and directory]
    #[arg(long, value_name = "NAME")]
    pub holder: Option<String>,
    /// What the work is, for whoever is refused
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    /// How long to wait for another holder or a busy store [default: not for a holder, but for the store]
    #[arg(long, value_name = "DURATION", value_parser = humantime::parse_duration)]
    pub wait: Option<Duration>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

fn lease_length(text: &str) -> anyhow::Result<Duration> {
    let length = humantime::parse_duration(text)?;
    anyhow::ensure!(length.as_millis() > 0, "a lease must last longer than that");
    Ok(length)
}
