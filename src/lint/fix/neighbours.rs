//! What the rest of the project has to do with a path: who writes it, who counts on finding it, and
//! which hosts read the file.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::elsewhere;
use super::family::Family;
use super::reach::{Reach, is_document, is_script};
use super::safe::{OtherCode, Risk};
use super::strays::names_bare_root;
use crate::catalog::commands::Effect;
use crate::lint::access::{Access, code, path};
use crate::lint::discover::is_read_by_gemini;
use crate::lint::project::{self, File, Project};
use crate::platform::replace::shared_identity;

/// Comparing patterns with names is quadratic. Past this many in a project, each matches only itself.
const MAX_PATTERNS: usize = 1000;

pub struct Neighbours<'p> {
    project: &'p Project<'p>,
    writers: HashMap<Family, BTreeSet<usize>>,
    /// The files that read it without writing it.
    readers: BTreeMap<Family, BTreeSet<usize>>,
    /// For each family that matters: the first script that names it, or instruction file that names it
    /// in a way that is not understood.
    dependants: HashMap<Family, PathBuf>,
    /// The first other document that names it.
    documents: HashMap<Family, PathBuf>,
    read_by_gemini: HashSet<usize>,
    reach: Reach,
}

impl<'p> Neighbours<'p> {
    pub fn new(project: &'p Project, wanted: &BTreeSet<&Family>) -> Self {
        let mut neighbours = Self {
            project,
            writers: HashMap::new(),
            readers: BTreeMap::new(),
            dependants: HashMap::new(),
            documents: HashMap::new(),
            read_by_gemini: HashSet::new(),
            reach: Reach::default(),
        };
        if wanted.is_empty() {
            return neighbours;
        }
        neighbours.read_by_gemini = read_by_gemini(project);
        let search = Search::new(wanted);
        for (index, file) in project.files.iter().enumerate() {
            neighbours.add_accesses(index, file, &search);
        }

        let in_project = project
            .files
            .par_iter()
            .enumerate()
            .map(|(index, file)| (Some(index), file.path.clone(), search.named_in(&file.source.text)));
        let listing = elsewhere::list(project);
        let read =
            |path: &PathBuf| project::read(path).ok().filter(|text| !elsewhere::is_our_own_output(text));
        let all = listing
            .visible
            .iter()
            .map(|path| (path, false))
            .chain(listing.ignored.iter().map(|path| (path, true)));
        let (outside, reaches): (Vec<_>, Vec<_>) = (all.collect::<Vec<_>>().into_par_iter())
            .filter_map(|(path, is_ignored)| {
                let text = read(path)?;
                let named = search.named_in(&text).into_iter().chain(search.named_apart_in(&text));
                // Logs and transcripts are ignored too, and name every path that was ever used.
                let named: BTreeSet<_> = named.filter(|_| !is_ignored || is_script(path, &text)).collect();
                Some(((None, path.clone(), named), Reach::of(path, &text)))
            })
            .unzip();
        neighbours.reach = Reach::join(reaches, listing.is_complete);
        for (index, path, families) in
            in_project.chain(outside).filter(|(.., families)| !families.is_empty()).collect::<Vec<_>>()
        {
            let is_document = index.is_none() && is_document(&path);
            for family in families {
                let users = [neighbours.writers.get(family), neighbours.readers.get(family)];
                if !index.is_some_and(|index| users.into_iter().flatten().any(|files| files.contains(&index)))
                {
                    let namers =
                        if is_document { &mut neighbours.documents } else { &mut neighbours.dependants };
                    namers.entry(family.clone()).or_insert_with(|| path.clone());
                }
            }
        }
        neighbours
    }

    fn add_accesses(&mut self, index: usize, file: &File, search: &Search) {
        let mut by_family: HashMap<_, Vec<&Access>> = HashMap::new();
        for access in &file.facts.accesses {
            search
                .matching(&Family::of(&access.path))
                .for_each(|family| by_family.entry(family).or_default().push(access));
        }
        let is_write = |access: &&Access| access.effect.may_write();
        let made: Vec<_> = by_family
            .iter()
            .filter(|(_, accesses)| accesses.iter().any(is_write))
            .map(|(family, _)| *family)
            .collect();
        for (family, accesses) in by_family {
            let is_writer =
                accesses.iter().any(is_write) || family.varies() && made.iter().any(|own| family.covers(own));
            let written: HashSet<_> = accesses
                .iter()
                .filter(|access| access.effect.may_write())
                .map(|access| access.path.as_str())
                .collect();
            // In a directory that it does not make itself, a file may write one name and await another.
            let is_own = |name: &str| {
                let is_nested = path::components(name).len() > 3;
                is_writer
                    && (!is_nested
                        || family.varies()
                        || Path::new(name)
                            .ancestors()
                            .any(|above| written.contains(&*above.to_string_lossy())))
            };
            // Adding to a file, or editing it, is no way to get a copy of one's own.
            let only_changes = !written.is_empty()
                && accesses
                    .iter()
                    .copied()
                    .filter(is_write)
                    .all(|access| matches!(access.effect, Effect::Append | Effect::Edit));
            if only_changes || accesses.iter().any(|access| access.effect.reads() && !is_own(&access.path)) {
                self.readers.entry(family.clone()).or_default().insert(index);
            }
            if is_writer {
                self.writers.entry(family.clone()).or_default().insert(index);
            }
        }
    }

    /// The files that write or read it, if one reads what only another writes.
    pub fn hand_off(&self, family: &Family) -> Option<impl Iterator<Item = usize>> {
        let (writers, readers) = (self.writers.get(family)?, self.readers.get(family)?);
        (writers.len() > 1 || writers != readers).then(|| writers.union(readers).copied())
    }

    pub fn dependant(&self, families: &[Family]) -> Option<String> {
        families.iter().find_map(|family| self.dependants.get(family)).map(|path| self.project.shown(path))
    }

    pub fn document_naming(&self, families: &[Family]) -> Option<String> {
        families.iter().find_map(|family| self.documents.get(family)).map(|path| self.project.shown(path))
    }

    /// No code of the project can get at the families, and the scripts are part of it.
    pub fn check_out_of_reach(&self, families: &[Family], code: &OtherCode) -> Result<(), Risk> {
        self.reach.check(families, code, |path| self.project.shown(path))
    }

    pub fn is_read_by_gemini(&self, file: usize) -> bool {
        self.read_by_gemini.contains(&file)
    }
}

struct Search<'w> {
    wanted: &'w BTreeSet<&'w Family>,
    exact: Vec<(&'w Family, &'w str)>,
    compares_patterns: bool,
}

impl<'w> Search<'w> {
    fn new(wanted: &'w BTreeSet<&Family>) -> Self {
        let exact = wanted.iter().filter_map(|&family| {
            if let Family::Exact(name) = family { Some((family, path::file_name(name))) } else { None }
        });
        Self {
            wanted,
            exact: exact.collect(),
            compares_patterns: wanted.iter().filter(|family| family.varies()).count() <= MAX_PATTERNS,
        }
    }

    /// The wanted families that a name, or a pattern, may belong to.
    fn matching(&self, named: &Family) -> impl Iterator<Item = &'w Family> {
        let is_pattern = named.varies() && self.compares_patterns;
        let covered = is_pattern.then(|| {
            let (first, end) = named.bounds();
            self.wanted
                .range::<Family, _>(&first..&end)
                .filter(|wanted| named.covers(wanted))
                .copied()
                .collect::<Vec<_>>()
        });
        covered.into_iter().flatten().chain(self.wanted.get(named).filter(|_| !is_pattern).copied())
    }

    /// By the file name alone: `cd /tmp` on one line, and `cat notes.txt` on another.
    fn named_apart_in(&self, text: &str) -> Vec<&'w Family> {
        let is_named = |family: &&Family| matches!(family, Family::Temp(name) if name.contains('.') && text.contains(name));
        let in_temp = names_bare_root(text).then(|| self.wanted.iter().copied().filter(is_named));
        let exact = self.exact.iter().filter(|(_, name)| text.contains(name)).map(|(family, _)| *family);
        in_temp.into_iter().flatten().chain(exact).collect()
    }

    fn named_in(&self, text: &str) -> BTreeSet<&'w Family> {
        let names: BTreeSet<_> = path::temp_lines(text)
            .flat_map(|(_, line)| code::paths(line))
            .map(|(_, name)| Family::of(&name))
            .collect();
        names.iter().flat_map(|named| self.matching(named)).collect()
    }
}

/// By its own name, through a link, through the `context.fileName` setting, or as an import.
fn read_by_gemini(project: &Project) -> HashSet<usize> {
    let settings = project::read(&project.workspace.root.join(".gemini/settings.json")).unwrap_or_default();
    let is_configured = |path: &Path| {
        !settings.is_empty() && settings.contains(&format!("{:?}", path.file_name().unwrap_or_default()))
    };
    let links = project
        .surroundings()
        .links
        .iter()
        .filter(|(link, _)| is_read_by_gemini(link) || is_read_by_gemini(&link.join("SKILL.md")));
    let linked: Vec<_> = links.map(|(_, target)| target).collect();
    let is_read = |path: &Path| {
        is_read_by_gemini(path) || is_configured(path) || linked.iter().any(|target| path.starts_with(target))
    };

    let mut pending: Vec<_> =
        (0..project.files.len()).filter(|&index| is_read(&project.files[index].path)).collect();
    let identity = |index: usize| shared_identity(&project.files[index].path);
    let hard_links: HashSet<_> = pending.iter().copied().filter_map(identity).collect();
    if !hard_links.is_empty() {
        pending.extend(
            (0..project.files.len())
                .filter(|&index| identity(index).is_some_and(|id| hard_links.contains(&id))),
        );
    }
    let mut read = HashSet::new();
    while let Some(index) = pending.pop() {
        if read.insert(index) {
            pending.extend(project.files[index].imports.iter().filter_map(|import| project.find(import)));
        }
    }
    read
}
