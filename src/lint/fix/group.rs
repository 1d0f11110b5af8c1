//! All that one file says about paths which have to move together: each place where it spells one
//! out, and each access.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use super::allusion::{self, Allusion};
use super::sets::Sets;
use super::strays::Strays;
use crate::lint::extract::document::{Kind, Prompt, Step};
use crate::lint::extract::{Access, FileFacts};
use crate::lint::index::Index;
use crate::lint::name::{Family, Name, spelling, temp};
use crate::lint::syntax::markdown;
use crate::lint::syntax::shell::may_define_a_function;
use crate::lint::syntax::shell::shape::{Quoting, Shape};
use crate::text::{self, Span, words};

/// How far before a path on its line its command is looked for.
const LONGEST_COMMAND: usize = 300;
/// A longer number is an id.
const DIGITS_OF_A_SERIES: usize = 2;

/// A file that has something to repair.
pub struct Page<'p> {
    /// Its place in the index.
    pub number: usize,
    pub path: &'p Path,
    pub source: &'p str,
    pub facts: &'p FileFacts,
    pub in_frontmatter: Vec<Family>,
    pub strays: Strays<'p>,
    /// Both for each step.
    shapes: Vec<OnceCell<Shape<'p>>>,
    has_functions: Vec<OnceCell<bool>>,
}

pub struct Mention {
    /// An index into the file's prompts, and the range in that prompt.
    pub prompt: usize,
    pub range: Range<usize>,
    pub span: Span,
    /// The part that a private directory replaces: the temp directory, or all but the file name.
    pub root: usize,
    /// Its folder becomes a part of its file name.
    loses_its_folder: bool,
    pub allusions: Vec<Allusion>,
}

#[derive(Default)]
pub struct Group<'p> {
    pub families: Vec<Family>,
    /// Both in the order of the text.
    pub mentions: Vec<Mention>,
    pub accesses: Vec<&'p Access>,
}

impl<'p> Page<'p> {
    pub fn new(index: &'p Index, number: usize) -> Self {
        let (path, facts) = (&index.files[number].path, &index.files[number].facts);
        let source = facts.source.text.as_str();
        let head = markdown::frontmatter_yaml(source);
        let in_frontmatter = temp::paths(head)
            .into_iter()
            .map(|range| Name::parse(&head[range]))
            .map(|name| match name.loose_family() {
                // `Write(/tmp/*)` grants what lies there, and no more.
                Some(all) if name.is_pattern() => all,
                _ => name.family(),
            })
            .collect();
        Self {
            number,
            path,
            source,
            facts,
            in_frontmatter,
            strays: Strays::of(facts),
            shapes: facts.steps.iter().map(|_| OnceCell::new()).collect(),
            has_functions: vec![OnceCell::new(); facts.steps.len()],
        }
    }

    pub fn text(&self, span: Span) -> &'p str {
        &self.source[span.range()]
    }

    /// From the start of its line up to it.
    pub fn line_before(&self, span: Span) -> &'p str {
        text::line_before(self.source, span.start, LONGEST_COMMAND)
    }

    /// `--output-dir X`, or `--dir=X`.
    pub fn follows_a_directory_flag(&self, access: &Access) -> bool {
        let before = self
            .line_before(access.span)
            .trim_end_matches([' ', '=', '"']);
        let flag = before
            .rsplit(char::is_whitespace)
            .next()
            .unwrap_or_default();
        flag.starts_with("--")
            && matches!(
                flag.rsplit('-').next(),
                Some("dir" | "outdir" | "directory")
            )
            && !access.name.is_nested()
    }

    pub fn prompt(&self, mention: &Mention) -> &Prompt {
        &self.facts.prompts[mention.prompt]
    }

    /// The index of the innermost step at an offset: a command rather than the clause around it.
    pub fn step_at(&self, offset: usize) -> Option<(usize, &'p Step)> {
        let steps = &self.facts.steps;
        let started = steps[..steps.partition_point(|step| step.text.whole_span().start <= offset)]
            .iter()
            .enumerate()
            .rev();
        let mut near = started.skip_while(|(_, step)| {
            matches!(step.kind, Kind::InlineCommand | Kind::HostCommand)
                && !step.text.whole_span().contains(offset)
        });
        near.next()
            .filter(|(_, step)| step.text.whole_span().contains(offset))
    }

    /// How a shell would take what stands at `span`. `None` outside the commands.
    pub fn quoting(&self, span: Span) -> Option<Quoting> {
        self.in_shell(span).map(|(shape, at)| shape.quoting(at))
    }

    pub fn is_in_a_function(&self, span: Span) -> bool {
        let may_be = |(index, step): (usize, &Step)| {
            *self.has_functions[index].get_or_init(|| may_define_a_function(step.text.text()))
        };
        self.step_at(span.start).is_some_and(may_be)
            && (self.in_shell(span)).is_some_and(|(shape, at)| shape.is_in_a_function(at))
    }

    /// A tree is many times the size of its block. One that is needed again is parsed again.
    pub fn forget_shapes(&mut self) {
        self.shapes.fill_with(OnceCell::new);
    }

    fn in_shell(&self, span: Span) -> Option<(&Shape<'p>, usize)> {
        let is_shell = |(_, step): &(usize, &Step)| {
            matches!(
                step.kind,
                Kind::ShellBlock | Kind::OtherShell | Kind::InlineCommand
            )
        };
        let (index, step) = self.step_at(span.start).filter(is_shell)?;
        let at = step.text.find(self.source, span)?;
        Some((
            self.shapes[index].get_or_init(|| Shape::at_best(step.text.text())),
            at,
        ))
    }

    /// The accesses in one step.
    pub fn accesses_in(&self, step: usize) -> impl Iterator<Item = &'p Access> {
        let accesses = &self.facts.accesses;
        let from_there = &accesses[accesses.partition_point(|access| access.step < step)..];
        from_there
            .iter()
            .take_while(move |access| access.step == step)
    }

    /// Every place where `find` finds something in a prompt, given as a range and the length of its root.
    pub fn mentions(&self, find: impl Fn(&str) -> Vec<(Range<usize>, usize)>) -> Vec<Mention> {
        let prompts = self.facts.prompts.iter().enumerate();
        prompts
            .flat_map(|(prompt, Prompt { text, .. })| {
                find(text.text())
                    .into_iter()
                    .map(move |(range, root)| Mention {
                        prompt,
                        span: text.span(range.clone()),
                        range,
                        root,
                        loses_its_folder: false,
                        allusions: Vec::new(),
                    })
            })
            .collect()
    }

    pub fn is_in_prose(&self, mention: &Mention) -> bool {
        self.step_at(mention.span.start)
            .is_some_and(|(_, step)| step.kind == Kind::Prose)
    }

    /// In the prose of a code block.
    fn is_in_a_sample(&self, mention: &Mention) -> bool {
        self.step_at(mention.span.start)
            .is_some_and(|(_, step)| step.stance.is_in_a_code_block)
    }

    /// The groups of temp paths, and one for each of the `other` names.
    pub fn groups(&self, other: &[&Name]) -> Vec<Group<'p>> {
        let mut mentions = self.mentions(temp_paths);
        allusion::attach(self, &mut mentions);
        other
            .iter()
            .for_each(|name| mentions.extend(self.mentions(|text| spellings(text, name))));
        let mut accesses: Vec<_> = (self.facts.accesses.iter())
            .filter(|access| {
                access.name.temp_directory().is_some() || other.contains(&&access.name)
            })
            .collect();

        accesses.sort_by_key(|access| access.span);

        let mut sets = Sets::new();
        let of_mentions: Vec<_> = mentions
            .iter()
            .map(|mention| sets.add(Name::parse(self.text(mention.span)).family()))
            .collect();
        let of_accesses: Vec<_> = accesses
            .iter()
            .map(|access| sets.add(access.name.family()))
            .collect();
        // `/tmp/$name.txt` is spelled as one family and resolved to another.
        let spelled: HashMap<_, _> = mentions
            .iter()
            .map(|mention| mention.span.start)
            .zip(&of_mentions)
            .collect();
        for (access, &family) in accesses.iter().zip(&of_accesses) {
            spelled
                .get(&access.span.start)
                .into_iter()
                .for_each(|&&written| sets.join(written, family));
        }
        let known: Vec<_> = accesses.iter().copied().zip(of_accesses.clone()).collect();
        let samples =
            (mentions.iter().zip(&of_mentions)).filter(|(mention, _)| self.is_in_a_sample(mention));
        join_series(
            &mut sets,
            &known,
            samples.map(|(mention, family)| (self.text(mention.span), *family)),
        );
        sets.join_covered();

        let mut groups: Vec<Group> = sets.members.iter().map(|_| Group::default()).collect();
        mentions
            .into_iter()
            .zip(of_mentions)
            .for_each(|(mention, family)| groups[sets.leader(family)].mentions.push(mention));
        accesses
            .into_iter()
            .zip(of_accesses)
            .for_each(|(access, family)| groups[sets.leader(family)].accesses.push(access));
        (0..groups.len()).for_each(|family| {
            groups[sets.leader(family)]
                .families
                .push(sets.members[family].clone())
        });
        groups.retain(|group| !group.accesses.is_empty());
        for group in groups.iter_mut().filter(|group| group.is_a_series()) {
            group.mentions[0].loses_its_folder = true;
        }
        groups
    }
}

impl Mention {
    /// What is kept below the new directory, with a slash before it.
    pub fn below(&self, page: &Page) -> String {
        let rest = &page.text(self.span)[self.root..];
        let rest = rest.strip_prefix('/').unwrap_or(rest);
        match rest.split_once('/').filter(|_| self.loses_its_folder) {
            // `frames/frame_%04d.png` says it twice.
            Some((folder, file)) if folder.strip_suffix('s') == words::of(file).next() => {
                format!("/{file}")
            }
            Some((folder, file)) => format!("/{folder}-{file}"),
            None => format!("/{rest}"),
        }
    }
}

impl Group<'_> {
    /// The shell blocks that use it, some more than once.
    pub fn blocks(&self, page: &Page) -> impl Iterator<Item = usize> {
        let steps = self.accesses.iter().map(|access| access.step);
        steps.filter(|step| page.facts.steps[*step].kind == Kind::ShellBlock)
    }

    /// Likewise, in any language.
    pub fn code(&self, page: &Page) -> impl Iterator<Item = usize> {
        let steps = self.accesses.iter().map(|access| access.step);
        steps.filter(|step| page.facts.steps[*step].kind != Kind::Prose)
    }

    /// `/tmp/frames/%04d.png`, once. Nothing makes or names its folder, so `frames-%04d.png` does as well.
    pub fn is_a_series(&self) -> bool {
        let ([_], [Access { name, effect, .. }]) = (&self.mentions[..], &self.accesses[..]) else {
            return false;
        };
        name.is_in_temp()
            && effect.writes()
            && name.below_root().matches('/').count() == 1
            && name.file_name().contains("%0")
    }

    pub fn has_access_at(&self, mention: &Mention) -> bool {
        self.access_at(mention).is_some()
    }

    pub fn access_at(&self, mention: &Mention) -> Option<&Access> {
        let next = (self.accesses).partition_point(|access| access.span.end <= mention.span.start);
        let next = self.accesses.get(next).copied();
        next.filter(|access| access.span.overlaps(mention.span))
    }
}

/// A sample may go on from `shot-1.png`, which a step writes, to `shot-2.png`. Each access and mention has its family.
fn join_series<'t>(
    sets: &mut Sets<Family>,
    accesses: &[(&Access, usize)],
    mentions: impl Iterator<Item = (&'t str, usize)>,
) {
    let steps = accesses
        .iter()
        .filter(|(access, _)| !access.in_prose || access.effect.may_write());
    let handled: HashSet<_> = steps.map(|(_, family)| family).collect();
    let writes = accesses.iter().filter(|(access, _)| access.effect.writes());
    let series: HashMap<_, _> = writes
        .filter_map(|(access, family)| Some((series_of(access.name.as_str())?, *family)))
        .collect();
    for (path, family) in mentions.filter(|(_, family)| !handled.contains(family)) {
        if let Some(&written) = series_of(path).and_then(|key| series.get(&key)) {
            sets.join(written, family);
        }
    }
}

/// What stands before the number in a file's name, and its ending.
fn series_of(path: &str) -> Option<(&str, &str)> {
    let (start, rest) = path.split_at(path.find(|c: char| c.is_ascii_digit())?);
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let is_numbered =
        start.ends_with(['-', '_']) && digits <= DIGITS_OF_A_SERIES && !rest.contains('/');
    Some((start, rest.rsplit_once('.')?.1)).filter(|_| is_numbered)
}

fn temp_paths(text: &str) -> Vec<(Range<usize>, usize)> {
    let lines = temp::lines(text);
    let ranges = lines.flat_map(|(at, line)| {
        temp::paths(line)
            .into_iter()
            .map(move |range| at + range.start..at + range.end)
    });
    ranges
        .map(|range| (range.clone(), temp::root(&text[range]).unwrap_or(0)))
        .collect()
}

/// `name` and `./name`, or `~/name` and `$HOME/name`.
fn spellings(text: &str, name: &Name) -> Vec<(Range<usize>, usize)> {
    let (name, file_name) = (name.as_str(), name.file_name());
    let (below, prefixes) = name
        .strip_prefix('~')
        .map_or((name, &["./", ""][..]), |below| {
            (below, &["~", "$HOME", "${HOME}"])
        });
    let whole = |(at, _)| {
        let start = prefixes
            .iter()
            .find_map(|prefix| text[..at].strip_suffix(prefix))?
            .len();
        let end = at + below.len();
        let is_whole = spelling::can_start(text, start)
            && spelling::length(&text[end..]) == 0
            && !text[end..].starts_with(words::is_identifier_char);
        is_whole.then(|| (start..end, end - start - file_name.len()))
    };
    text.match_indices(below).filter_map(whole).collect()
}
