//! Which files a host reads under rules that a new command could break.

use std::collections::HashSet;
use std::path::Path;
use std::sync::OnceLock;

use super::Outside;
use crate::lint::extract::document;
use crate::lint::index::Index;
use crate::lint::layout::is_read_by_gemini;
use crate::lint::syntax::data::json;
use crate::text::Excerpt;

pub struct Hosts<'p> {
    index: &'p Index<'p>,
    outside: &'p dyn Outside,
    read_by_gemini: OnceLock<HashSet<usize>>,
}

impl<'p> Hosts<'p> {
    pub fn new(index: &'p Index, outside: &'p dyn Outside) -> Self {
        Self {
            index,
            outside,
            read_by_gemini: OnceLock::new(),
        }
    }

    /// A skill that lists its allowed tools would prompt, or stop, at a new command.
    pub fn limits_tools(&self, file: usize) -> bool {
        let file = &self.index.files[file];
        let lists_tools = |text: &Excerpt| document::setting(text, "allowed-tools").is_some();
        let mut skills = file
            .path
            .ancestors()
            .skip(1)
            .map(|folder| folder.join("SKILL.md"));
        let mut skill = || {
            skills.find_map(|path| {
                (path == file.path)
                    .then(String::new)
                    .or_else(|| self.outside.text(&path))
            })
        };
        lists_tools(&Excerpt::of_file(&file.facts.source.text))
            || skill().is_some_and(|text| lists_tools(&Excerpt::of(&text)))
    }

    pub fn gemini_reads(&self, file: usize) -> bool {
        self.read_by_gemini
            .get_or_init(|| self.read_by_gemini())
            .contains(&file)
    }

    /// By its own name, through a link, through the `context.fileName` setting, or as an import.
    fn read_by_gemini(&self) -> HashSet<usize> {
        let (files, configured) = (&self.index.files, self.configured_for_gemini());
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

    fn configured_for_gemini(&self) -> Vec<String> {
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
