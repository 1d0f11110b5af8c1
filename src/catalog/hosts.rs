//! Where hosts keep their instructions and settings. `rules/data/hosts.toml` describes each list.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;

pub static HOSTS: LazyLock<Hosts> = LazyLock::new(|| built_in!("hosts"));

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Hosts {
    pub file_names: BTreeSet<String>,
    pub file_endings: Vec<String>,
    pub paths: Vec<String>,
    pub companions: BTreeSet<String>,
    pub tool_folders: BTreeSet<String>,
    pub launcher_words: Vec<String>,
    pub package_managers: BTreeSet<String>,
    pub local_names: BTreeSet<String>,
    pub settings: Vec<String>,
    pub settings_folders: Vec<String>,
    pub script_folders: Vec<String>,
    pub command_keys: BTreeSet<String>,
    pub windows_keys: BTreeSet<String>,
    pub prompt_keys: BTreeSet<String>,
    pub settings_keys: BTreeSet<String>,
    pub plugin_markers: Vec<String>,
    pub plugin_folders: BTreeSet<String>,
    pub prompt_folders: BTreeSet<String>,
    pub prompt_settings: BTreeSet<String>,
    pub usual_settings: BTreeSet<String>,
    pub prompt_openings: Vec<String>,
    pub page_settings: BTreeSet<String>,
    pub unread_folders: Vec<String>,
    pub dot_spellings: Vec<String>,
    pub undotted: BTreeSet<String>,
    pub manual_folders: BTreeSet<String>,
    pub installer_words: Vec<String>,
    pub fixture_folders: BTreeSet<String>,
    pub test_folders: BTreeSet<String>,
    pub unbundled_folders: BTreeSet<String>,
    pub shipped_folders: BTreeSet<String>,
    pub folders: BTreeMap<String, Vec<String>>,
}
