//! A baseline or a saved report quotes paths without depending on them.

#![expect(dead_code, reason = "only the shapes matter")]

use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
#[serde(untagged)]
enum Output {
    BaselineOrJson {
        version: u32,
        findings: Vec<Finding>,
    },
    State {
        version: u32,
        resources: Vec<Resource>,
    },
    Gitlab(Vec<Finding>),
    Sarif {
        version: String,
        runs: Vec<Run>,
    },
}

#[derive(Deserialize)]
struct Finding {
    #[serde(alias = "check_name")]
    rule: String,
    fingerprint: String,
}

#[derive(Deserialize)]
struct Resource {
    resource: String,
    hand_off: bool,
}

#[derive(Deserialize)]
struct Run {
    tool: IgnoredAny,
    results: Vec<IgnoredAny>,
}

pub fn is_own_output(text: &str) -> bool {
    serde_json::from_str::<Output>(text).is_ok()
}
