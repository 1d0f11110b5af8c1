//! Which files Gemini CLI reads, as it refuses a command that holds `$(…)`.

use std::collections::HashSet;
use std::path::Path;
use std::sync::OnceLock;

use super::Outside;
use crate::lint::index::Index;
use crate::lint::layout::is_read_by_gemini;
use crate::lint::syntax::data::json;
use crate::text::Excerpt;

pub struct Gemini<'p> {
    index: &'p Index<'p>,
    outside: &'p dyn Outside,
    files: OnceLock<HashSet<usize>>,
}

impl<'p> Gemini<'p> {
    pub fn new(index: &'p Index, outside: &'p dyn Outside) -> Self {
        Self {
            index,
            outside,
            files: OnceLock::new(),
        }
    }

    pub fn reads(&self, file: usize) -> bool {
        self.files.get_or_init(|| self.find_files()).contains(&file)
    }

    /// By its own name, through a link, through the `context.fileName` setting, or as an import.
    fn find_files(&self) -> HashSet<usize> {
        let (files, configured) = (&self.index.files, self.configured());
        let leads_from_gemini =
            |link: &Path| is_read_by_gemini(link) || is_read_by_gemini(&link.join("SKILL.md"));
        let links = self
            .outside
            .symlinks()
            .iter()
            .filter(|(link, _)| leads_from_gemini(link));
        let linked: Vec<_> = links.map(|(_, target)| target).collect();
        let is_read = |path: &Path| {
            is_read_by_gemini(path)
                || configured.iter().any(|name| path.ends_with(name))
                || linked.iter().any(|target| path.starts_with(target))
        };
        let mut pending: Vec<_> = (0..files.len())
            .filter(|&file| is_read(&files[file].path))
            .collect();

        let identity = |file: usize| self.outside.identity(&files[file].path);
        let hard_links: HashSet<_> = pending.iter().copied().filter_map(identity).collect();
        if !hard_links.is_empty() {
            pending.extend(
                (0..files.len())
                    .filter(|&file| identity(file).is_some_and(|id| hard_links.contains(&id))),
            );
        }
        let mut read = HashSet::new();
        while let Some(file) = pending.pop() {
            if read.insert(file) {
                pending.extend(
                    files[file]
                        .imports
                        .iter()
                        .filter_map(|import| self.index.find(import)),
                );
            }
        }
        read
    }

    fn configured(&self) -> Vec<String> {
        let text = self
            .outside
            .text(&self.index.project.root.join(".gemini/settings.json"))
            .unwrap_or_default();
        let settings = json::parse(&Excerpt::of(&text));
        settings
            .texts()
            .into_iter()
            .map(|(_, text)| text.content.text().to_owned())
            .filter(|name| !name.is_empty())
            .collect()
    }
}
