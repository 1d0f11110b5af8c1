//! What a whole file is written in.

use std::path::Path;

use super::program::Dialect;
use crate::catalog::commands::program_name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Language {
    #[default]
    Markdown,
    /// Prompts and commands as the values of some keys.
    Toml,
    Json,
    Shell,
    /// PowerShell or batch.
    Windows,
    Program(Dialect),
}

impl Language {
    /// By its ending, or else by its `#!` line.
    pub fn of(path: &Path, text: &str) -> Self {
        let line = text
            .strip_prefix("#!")
            .filter(|_| path.extension().is_none());
        let mut words = line
            .and_then(|rest| rest.lines().next())
            .unwrap_or_default()
            .split(' ');
        let by_interpreter = || words.find_map(|word| Self::run_by(program_name(word.trim())));
        Self::by_ending(path)
            .or_else(by_interpreter)
            .unwrap_or_default()
    }

    pub fn by_ending(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()? {
            "toml" => Self::Toml,
            "json" | "jsonc" => Self::Json,
            "sh" | "bash" | "zsh" => Self::Shell,
            "ps1" | "bat" | "cmd" => Self::Windows,
            "py" => Self::Program(Dialect::Python),
            "js" | "mjs" | "cjs" => Self::Program(Dialect::JavaScript),
            "ts" | "mts" | "cts" => Self::Program(Dialect::TypeScript),
            _ => return None,
        })
    }

    pub fn run_by(interpreter: &str) -> Option<Self> {
        Some(
            match interpreter.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
                "sh" | "bash" | "zsh" | "dash" | "ksh" => Self::Shell,
                "pwsh" | "powershell" => Self::Windows,
                "python" | "uv" => Self::Program(Dialect::Python),
                "node" => Self::Program(Dialect::JavaScript),
                "bun" | "deno" | "tsx" | "ts-node" => Self::Program(Dialect::TypeScript),
                _ => return None,
            },
        )
    }

    pub fn ends_like_a_script(path: &str) -> bool {
        Self::by_ending(Path::new(path)).is_some_and(Self::is_script)
    }

    pub fn is_script(self) -> bool {
        matches!(self, Self::Shell | Self::Windows | Self::Program(_))
    }
}
