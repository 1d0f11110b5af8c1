//! Word lists about names and arguments. The data files describe each list.

use std::sync::LazyLock;

use serde::Deserialize;

pub static NAMES: LazyLock<Names> = LazyLock::new(|| built_in!("names"));
pub static ARGUMENTS: LazyLock<Arguments> = LazyLock::new(|| built_in!("arguments"));

pub static REMEDIES: LazyLock<Remedies> = LazyLock::new(|| built_in!("remedies"));
pub static SENTENCES: LazyLock<Sentences> = LazyLock::new(|| built_in!("sentences"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sentences {
    pub language: Vec<Translation>,
}

#[derive(Deserialize)]
pub struct Translation {
    pub marks: Marks,
    #[serde(flatten)]
    pub wording: Wording,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Wording {
    pub placeholder: String,
    pub again: String,
    pub variable: String,
    pub set: String,
    pub written_out: String,
    pub windows: String,
    pub remote: String,
    pub removal: String,
    pub printed: String,
}

/// What is common in text of one language.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Marks {
    Letters(char, char),
    Words(Vec<String>),
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Names {
    pub temp_directories: Vec<String>,
    pub temp_variables: Vec<String>,
    pub temp_expressions: Vec<String>,
    pub per_run: Vec<String>,
    pub per_session: Vec<String>,
    pub opaque_keys: Vec<String>,
    pub other_runners: Vec<String>,
    pub local_machines: Vec<String>,
    pub references: Vec<String>,
    pub enclosures: Vec<String>,
    pub exhibits: Vec<String>,
    pub failures: Vec<String>,
    pub numbered: Vec<String>,
    pub digests: Vec<String>,
    pub logs: Vec<String>,
    pub log_endings: Vec<String>,
    pub results: Vec<String>,
    pub sound_endings: Vec<String>,
    pub options: Vec<String>,
    pub backups: Vec<String>,
    pub payloads: Vec<String>,
    pub fakes: Vec<String>,
    pub events: Vec<String>,
    pub troubles: Vec<String>,
    pub refs: Vec<String>,
    pub workings: Vec<String>,
    pub surroundings: Vec<String>,
    pub makers: Vec<String>,
    pub output_endings: Vec<String>,
    pub of_one_run: Vec<String>,
    pub own_logs: Vec<String>,
    pub stand_ins: Vec<String>,
    pub brought_endings: Vec<String>,
    pub about_secrets: Vec<String>,
    pub installers: Vec<String>,
    pub package_endings: Vec<String>,
    pub weak_keys: Vec<String>,
    pub id_endings: Vec<String>,
    pub placeholders: Vec<String>,
    pub secrets: Vec<String>,
    pub secret_endings: Vec<String>,
    pub secret_variables: Vec<String>,
    pub public_endings: Vec<String>,
    pub scratch: Vec<String>,
    pub messages: Vec<String>,
    pub drafts: Vec<String>,
    pub data_endings: Vec<String>,
    pub path_lists: Vec<String>,
    pub sockets: Vec<String>,
    pub context: Vec<String>,
    pub locks: Vec<String>,
    pub keys: Vec<String>,
    pub package_locks: Vec<String>,
    pub rendezvous: Vec<String>,
    pub home_settings: Vec<String>,
    pub deliverables: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Arguments {
    pub output_flags: Vec<String>,
    pub composed_flags: Vec<String>,
    pub input_flags: Vec<String>,
    pub path_keys: Vec<String>,
    pub text_keys: Vec<String>,
    pub command_keys: Vec<String>,
    pub call_keys: Vec<String>,
    pub answer_keys: Vec<String>,
    pub writing_commands: Vec<String>,
    pub reading_commands: Vec<String>,
    pub common_fields: Vec<String>,
    pub agent_commands: Vec<String>,
    pub copying_commands: Vec<String>,
    pub passing_commands: Vec<String>,
    pub embedding_commands: Vec<String>,
    pub remote_owners: Vec<String>,
    pub printing_calls: Vec<String>,
    pub writing_calls: Vec<String>,
    pub deleting_calls: Vec<String>,
    pub reading_calls: Vec<String>,
    pub probing_calls: Vec<String>,
    pub shortening_calls: Vec<String>,
    pub folder_calls: Vec<String>,
    pub shortening_words: Vec<String>,
    pub program_text: Vec<String>,
}

#[derive(Deserialize)]
pub struct Remedies {
    pub remedy: Vec<Remedy>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Remedy {
    pub rules: Vec<String>,
    #[serde(default)]
    pub except: Vec<String>,
    pub plain: Option<String>,
    pub shell: Option<String>,
    pub python: Option<String>,
    pub javascript: Option<String>,
    pub powershell: Option<String>,
}
