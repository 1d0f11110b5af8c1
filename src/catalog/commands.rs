//! The command table: what programs do with their arguments.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Deserializer};

/// What a step does to a name.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Create,
    /// Makes a directory, which is harmless if all that goes into it has a per-run name.
    MakeDirectory,
    Overwrite,
    Append,
    /// Changes what an earlier step must have made.
    Edit,
    Delete,
    /// Hands it to a program that may well change it.
    Use,
    Read,
    /// Reads something that an earlier step must have made, such as a message body.
    Consume,
    /// Works in a directory that an earlier step must have made.
    Enter,
    /// Tests whether it exists.
    Probe,
    /// Chooses the most recent of the files that match.
    PickNewest,
    /// Takes it as a lock, atomically.
    Lock,
    /// Only names it, as an assignment does.
    Name,
}

impl Effect {
    pub fn writes(self) -> bool {
        matches!(
            self,
            Self::Create | Self::MakeDirectory | Self::Overwrite | Self::Append
        )
    }

    pub fn may_write(self) -> bool {
        self.writes() || matches!(self, Self::Edit | Self::Use)
    }

    pub fn reads(self) -> bool {
        matches!(
            self,
            Self::Read | Self::Consume | Self::Enter | Self::Probe | Self::PickNewest
        )
    }

    /// It counts on the work of an earlier step.
    pub fn takes_over(self) -> bool {
        matches!(self, Self::Consume | Self::Enter)
    }

    /// The word for it in reports.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Create | Self::MakeDirectory | Self::Lock => "create",
            Self::Overwrite => "overwrite",
            Self::Append => "append",
            Self::Edit => "edit",
            Self::Delete => "delete",
            Self::Use => "use",
            Self::Read | Self::Consume | Self::Enter | Self::Probe | Self::PickNewest => "read",
            Self::Name => "name",
        }
    }
}

/// What an argument is to its command.
#[derive(Clone, Copy, Debug, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Not a path.
    Text,
    /// Shell source, which the command runs.
    Shell,
    /// Source in another language, which the command runs.
    Code,
    /// A script that the command runs, giving it the remaining arguments.
    Execute,
    /// A container mount, whose host side is a path.
    Mount,
    #[serde(untagged)]
    Path(Effect),
}

/// The derived one words an error for each effect before it tries that variant, which doubles the time to load.
impl<'de> Deserialize<'de> for Role {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let wrong = |_| D::Error::custom("expected a role, such as `read`, `overwrite` or `text`");
        Ok(match String::deserialize(from)?.as_str() {
            "text" => Self::Text,
            "shell" => Self::Shell,
            "code" => Self::Code,
            "execute" => Self::Execute,
            "mount" => Self::Mount,
            effect => Self::Path(
                Effect::deserialize(StrDeserializer::<D::Error>::new(effect)).map_err(wrong)?,
            ),
        })
    }
}

/// Where a command runs the command that follows its own arguments.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Runs {
    Here,
    /// Under a lock.
    Guarded,
    /// On another host, or in a container.
    Elsewhere,
}

/// The kind of private data that a command puts out.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Private {
    Secret,
    Dump,
    /// A snapshot of the repository.
    Context,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct CommandSpec {
    /// Programs, each with any subcommand: `"mytool export"`.
    pub name: Vec<String>,
    /// The role of every operand that `first` and `last` leave.
    pub operands: Option<Role>,
    pub first: Option<Role>,
    /// The role of the last of two or more operands.
    pub last: Option<Role>,
    /// Flags that take a value, with its role.
    #[serde(default)]
    pub flags: BTreeMap<String, Role>,
    /// All its other flags that take a value, as in `"-kt --key"`. With this, letters may be clustered.
    pub values: Option<String>,
    /// Its first argument is a cluster even without a dash.
    #[serde(default)]
    pub bare_cluster: bool,
    /// Flags that take the place of the first operand.
    #[serde(default)]
    pub instead_of_first: Vec<String>,
    /// Text that it is given is never a path.
    #[serde(default)]
    pub inert: bool,
    /// Flags that change the role of the operands.
    #[serde(default)]
    pub switches: BTreeMap<String, Role>,
    /// The role of a here-document.
    pub stdin: Option<Role>,
    pub runs: Option<Runs>,
    pub prints: Option<Private>,
}

impl CommandSpec {
    /// `None` if the flag takes no value.
    pub fn role_of(&self, flag: &str) -> Option<Role> {
        let covers = |listed: &str| match (listed.starts_with("--"), flag.strip_prefix('-')) {
            (false, Some(letter)) if letter.len() == 1 => listed[1..].contains(letter),
            _ => listed == flag && flag.starts_with("--"),
        };
        let takes_text = || {
            self.values
                .iter()
                .flat_map(|values| values.split_ascii_whitespace())
                .any(covers)
        };
        self.flags
            .get(flag)
            .copied()
            .or_else(|| takes_text().then_some(Role::Text))
    }

    /// It runs a command or a script here, with the arguments after that.
    pub fn wraps(&self) -> bool {
        self.runs == Some(Runs::Here) || self.first == Some(Role::Execute)
    }
}

pub struct CommandTable {
    specs: Vec<CommandSpec>,
    /// For each program: its subcommands, with their index in `specs`.
    by_program: HashMap<String, Vec<(Vec<String>, usize)>>,
}

impl CommandTable {
    pub(super) fn with(additions: &[CommandSpec]) -> Self {
        #[derive(Deserialize)]
        struct File {
            command: Vec<CommandSpec>,
        }
        let mut specs = built_in!("commands" as File).command;
        specs.extend_from_slice(additions);
        let mut by_program: HashMap<_, Vec<_>> = HashMap::new();
        for (index, spec) in specs.iter().enumerate() {
            for name in &spec.name {
                let mut words = name.split_whitespace().map(str::to_owned);
                let program = program_name(&words.next().unwrap_or_default()).to_owned();
                by_program
                    .entry(program)
                    .or_default()
                    .push((words.collect(), index));
            }
        }
        Self { specs, by_program }
    }

    /// The commands that may have that effect on what they are given.
    pub fn with_effect(&self, effect: Effect) -> impl Iterator<Item = &String> {
        let has_it = move |spec: &&CommandSpec| {
            let of_operands = [&spec.operands, &spec.first, &spec.last]
                .into_iter()
                .flatten();
            let mut roles = of_operands
                .chain(spec.flags.values())
                .chain(spec.switches.values());
            roles.any(|role| *role == Role::Path(effect))
        };
        self.specs.iter().filter(has_it).flat_map(|spec| &spec.name)
    }

    pub fn knows(&self, program: &str) -> bool {
        self.by_program.contains_key(program)
    }

    /// The entry with the longest subcommand that `operands` start with, and that length.
    /// A project's entry wins a tie.
    pub fn find(&self, program: &str, operands: &[&str]) -> Option<(&CommandSpec, usize)> {
        (self.by_program.get(program)?.iter())
            .filter(|(subcommand, _)| {
                operands
                    .get(..subcommand.len())
                    .is_some_and(|start| subcommand == start)
            })
            .max_by_key(|(subcommand, _)| subcommand.len())
            .map(|(subcommand, index)| (&self.specs[*index], subcommand.len()))
    }

    /// The program, or one of its subcommands, runs a command on another host.
    pub fn goes_elsewhere(&self, program: &str) -> bool {
        let mut entries = self.by_program.get(program).into_iter().flatten();
        entries.any(|(_, index)| self.specs[*index].runs == Some(Runs::Elsewhere))
    }
}

/// `./scripts/export.sh` and `export.sh` are one program.
pub fn program_name(word: &str) -> &str {
    &word[word
        .bytes()
        .rposition(|byte| byte == b'/')
        .map_or(0, |slash| slash + 1)..]
}
