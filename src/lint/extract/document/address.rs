//! Whether a text is addressed to a model, where its path does not settle that.

use crate::catalog::hosts::HOSTS;
use crate::lint::syntax::markdown;

pub fn reads_like_a_prompt(text: &str) -> bool {
    let head = markdown::frontmatter_yaml(text);
    let keys = || {
        head.lines()
            .filter_map(|line| Some(line.split_once(':')?.0))
    };
    let addresses_it = |line: &str| {
        let mut openings = HOSTS.prompt_openings.iter();
        openings.any(|opening| line.starts_with(opening))
    };
    !keys().any(|key| HOSTS.page_settings.contains(key))
        && (keys().any(|key| HOSTS.prompt_settings.contains(key))
            || text.contains("$ARGUMENTS")
            || text.lines().any(addresses_it))
}
