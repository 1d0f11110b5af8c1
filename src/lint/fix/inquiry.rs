//! What the fixes need to know of the project's other files, and what is made of each of those.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use aho_corasick::{AhoCorasick, MatchKind};

use super::own_output::is_own_output;
use super::reach::is_script;
use super::strays::names_bare_root;
use crate::lint::extract::code;
use crate::lint::name::{Family, Name, spelling, temp};
use crate::lint::panics::contained;
use crate::text;

/// Comparing patterns with names is quadratic. Past this many in a project, each matches only itself.
const MAX_PATTERNS: usize = 1000;

pub struct Inquiry {
    wanted: BTreeSet<Family>,
    compares_patterns: bool,
    /// A file that holds none of these has nothing to do with what is wanted.
    needles: AhoCorasick,
}

/// The answer to an inquiry.
#[derive(Default)]
pub struct Survey {
    /// In the order of their paths, those that git ignores last.
    pub sightings: Vec<Sighting>,
    /// Of all the files that were searched.
    pub file_names: HashSet<OsString>,
    /// There were too many files that git ignores.
    pub has_gaps: bool,
}

/// A file that holds one of the needles.
pub struct Sighting {
    pub(super) path: PathBuf,
    /// Those of the wanted families that it may depend on.
    pub(super) families: BTreeSet<Family>,
    pub(super) speaks_of_temp: bool,
    pub(super) temp_names: Vec<Name>,
    /// Its text, if it names a temp directory by itself, and so could add any of its words to that.
    pub(super) with_bare_root: Option<String>,
}

impl Inquiry {
    pub(super) fn new(wanted: BTreeSet<Family>) -> Self {
        let needles = temp::SPELLINGS
            .iter()
            .cloned()
            .chain(outside_temp(&wanted).map(|(_, name)| name.to_owned()));
        Self {
            compares_patterns: wanted.iter().filter(|family| family.varies()).count()
                <= MAX_PATTERNS,
            needles: AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostFirst)
                .build(needles)
                .expect("names are short"),
            wanted,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.wanted.is_empty()
    }

    /// Most files are passed over without being decoded.
    pub fn look_at(&self, path: &Path, bytes: &[u8], is_ignored: bool) -> Option<Sighting> {
        if !self.needles.is_match(bytes) && !text::has_byte_order_mark(bytes) {
            return None;
        }
        let text = text::decode(bytes);
        // Logs and transcripts are ignored too, and name every path that was ever used.
        let may_depend = !is_ignored || is_script(path, &text);
        let unreadable = || Sighting {
            path: path.to_owned(),
            families: self.wanted.clone(),
            speaks_of_temp: true,
            temp_names: Vec::new(),
            with_bare_root: None,
        };
        (!is_own_output(&text)).then(|| {
            contained(|| self.sighting(path, &text, may_depend)).unwrap_or_else(unreadable)
        })
    }

    fn sighting(&self, path: &Path, text: &str, may_depend: bool) -> Sighting {
        let (temp_names, has_bare_root) = (
            code::temp_names(text).collect::<Vec<_>>(),
            names_bare_root(text),
        );
        let spelled_out: BTreeSet<_> = temp_names.iter().map(Name::family).collect();
        // By the file name alone: `cd /tmp` on one line, and `cat notes.txt` on another.
        let is_named = |family: &&Family| matches!(family, Family::Temp(name) if name.contains('.') && text.contains(name));
        let apart = self
            .wanted
            .iter()
            .filter(|_| has_bare_root)
            .filter(is_named);
        let exact = outside_temp(&self.wanted)
            .filter(|(_, name)| text.contains(name))
            .map(|(family, _)| family);
        let families = spelled_out
            .iter()
            .flat_map(|named| self.matching(named))
            .chain(apart)
            .chain(exact);
        Sighting {
            path: path.to_owned(),
            families: families.filter(|_| may_depend).cloned().collect(),
            speaks_of_temp: temp::lines(text).next().is_some(),
            temp_names,
            with_bare_root: has_bare_root.then(|| text.to_owned()),
        }
    }

    /// The wanted families that a name, or a pattern, may belong to.
    pub(super) fn matching(&self, named: &Family) -> Vec<&Family> {
        if !(named.varies() && self.compares_patterns) {
            return self.wanted.get(named).into_iter().collect();
        }
        let (first, end) = named.bounds();
        self.wanted
            .range(first..end)
            .filter(|wanted| named.covers(wanted))
            .collect()
    }
}

/// Each with its file name.
fn outside_temp(families: &BTreeSet<Family>) -> impl Iterator<Item = (&Family, &str)> {
    families.iter().filter_map(|family| match family {
        Family::Exact(name) => Some((family, spelling::file_name(name))),
        Family::Temp(_) => None,
    })
}
