//! Whose machines a file is followed on, and so whether its fixes and advice can count on promptlint.

use std::collections::HashSet;

use super::{File, Index};
use crate::config::FixStyle;
use crate::lint::layout::{Audience, is_published, ruled_folder, title};
use crate::lint::syntax::markdown::frontmatter_yaml;
use crate::text::words;

impl Index<'_> {
    pub fn style(&self, file: usize) -> FixStyle {
        match self.project.config.fix.style {
            Some(style) => style,
            None if self.is_for_others(&self.files[file]) => FixStyle::Mktemp,
            None => FixStyle::Promptlint,
        }
    }

    /// A project that tells its visitors to type one of its skills or commands hands those out with itself.
    pub fn is_offered_on(&self, front_page: &str) -> bool {
        let offered: HashSet<_> = slash_commands(front_page).collect();
        let is_offered =
            |file: &File| file.audience == Audience::Agent && offered.contains(&*title(&file.path));
        !offered.is_empty() && self.files.iter().any(is_offered)
    }

    fn is_for_others(&self, file: &File) -> bool {
        let mut settings = frontmatter_yaml(&file.facts.source.text).lines();
        file.audience == Audience::Readme
            || settings.any(|line| line.starts_with("license:"))
            || is_published(&file.path, &self.project.root)
            || self.is_published && ruled_folder(&file.path).is_none()
            || file.facts.is_for_hosted_agents()
    }
}

/// The name in `/tidy` and `/team:tidy`, but not in `/bin/tidy` or `/tidy.sh`.
fn slash_commands(text: &str) -> impl Iterator<Item = &str> {
    let is_a_name = |name: &&str| {
        name.chars()
            .all(|c| words::is_identifier_char(c) || "-:".contains(c))
    };
    let typed = text.split(|c: char| c.is_whitespace() || "`*".contains(c));
    typed
        .filter_map(|word| word.strip_prefix('/'))
        .filter(is_a_name)
        .filter_map(|name| name.rsplit(':').find(|part| !part.is_empty()))
}
