//! The `[guard]` table.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GuardConfig {
    pub mode: Mode,
    /// How long a run that makes no call counts as live, such as "30m".
    #[serde(with = "humantime_serde")]
    #[schemars(with = "String")]
    pub idle: Duration,
}

impl Default for GuardConfig {
    fn default() -> Self {
        Self {
            mode: Mode::Deny,
            idle: Duration::from_mins(30),
        }
    }
}

/// What becomes of a call that would collide.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, Serialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Deny,
    /// It goes through, and the agent is told.
    Warn,
    Off,
}
