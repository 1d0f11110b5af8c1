//! What functions of Python and JavaScript do. `rules/data/functions.toml` describes the keys.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::commands::Effect;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct FunctionSpec {
    name: Vec<String>,
    #[serde(default)]
    pub arguments: Vec<Effect>,
    pub receiver: Option<Effect>,
    /// Another argument, such as `"w"`, says what it does.
    #[serde(default)]
    pub has_mode: bool,
    pub gives: Option<Gives>,
    /// It keeps only a part of its receiver or argument, as a date is of a timestamp.
    #[serde(default)]
    pub shortens: bool,
    /// Its arguments are a command line.
    #[serde(default)]
    pub runs: bool,
    /// It picks an item of its argument by a `key`.
    #[serde(default)]
    pub picks: bool,
    /// It gives the names in a directory.
    #[serde(default)]
    pub lists: bool,
    /// It sets up a log.
    #[serde(default)]
    pub logs: bool,
    /// Its argument is a module.
    #[serde(default)]
    pub loads: bool,
    #[serde(default)]
    pub is_test: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Gives {
    TempDirectory,
    HomeDirectory,
    /// A new name that no other run gets.
    Private,
    /// The time, to less than a second.
    Moment,
    Joined,
    /// Its receiver, or else its argument.
    Same,
    /// Its receiver, whatever its arguments are.
    Receiver,
    Folder,
    /// Its receiver with its argument at the end.
    Extended,
    Formatted,
    /// A variable of the environment, or else its second argument.
    Setting,
    /// Something unknown, or else its last argument.
    Default,
}

#[derive(Deserialize)]
struct File {
    function: Vec<FunctionSpec>,
}

static FILE: LazyLock<File> = LazyLock::new(|| built_in!("functions"));
static BY_NAME: LazyLock<HashMap<&str, &FunctionSpec>> = LazyLock::new(|| {
    let names =
        |spec: &'static FunctionSpec| spec.name.iter().map(move |name| (name.as_str(), spec));
    FILE.function.iter().flat_map(names).collect()
});

/// `owner` is what stands before the last dot, and is empty if there is no dot.
pub fn find(owner: &str, name: &str) -> Option<&'static FunctionSpec> {
    let qualified = BY_NAME.get(format!("{owner}.{name}").as_str());
    let family = || {
        let ending = ["Error", "Exception"]
            .into_iter()
            .find(|ending| name.ends_with(ending))?;
        BY_NAME.get(ending)
    };
    qualified
        .or_else(|| BY_NAME.get(name))
        .or_else(family)
        .copied()
}
