//! How one file tells its reader to make one directory, and to remove it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::gateway::Gateways;
use super::rewrite::{Rewrite, Setting};
use super::sentence::wording_for;
use super::spelling::{Convention, Spelling};
use super::{Move, Sharing, WITHIN_SIGHT, program};
use crate::catalog::programs::PURPOSES;
use crate::config::FixStyle;
use crate::lint::extract::document::Prompt;
use crate::lint::finding::wording::{fill, pastable_name};
use crate::lint::fix::grants::Grants;
use crate::lint::fix::group::Page;
use crate::lint::fix::{Edit, purpose};
use crate::lint::layout::{ruled_folder, title};
use crate::text;

const MAX_SENTENCES: usize = 3;
/// A reach that no file exceeds.
const ONE_REGION: usize = usize::MAX;
const LONGEST_PREFIX: usize = 24;

pub struct Directory {
    spelling: Spelling,
    /// The edits that the moves of a region share, by where in the file that starts.
    regions: BTreeMap<usize, Vec<Edit>>,
}

/// Moves of one prompt that have one sentence.
struct Region<'m> {
    /// In the order of their starts.
    moves: Vec<&'m Move>,
    extent: Range<usize>,
    /// A sentence above it, or in its skill, may have had the reader make the directory already, and nothing removes that.
    is_later: bool,
}

/// How the directory goes, where the text removed its files.
enum CleanUp {
    None,
    InWords,
    ByCommand(Vec<Edit>),
}

impl Region<'_> {
    fn rewrites(&self) -> impl Iterator<Item = &Rewrite> {
        self.moves.iter().flat_map(|planned| &planned.rewrites)
    }

    /// The uses that a reader can come to with no other behind them.
    fn entrances(&self, gateways: &Gateways) -> Range<usize> {
        let Range { start, end } = self.extent;
        if !gateways.is_a_step_for_all(start) {
            return start..end;
        }
        let made = self.moves.iter().map(|planned| planned.last_made);
        start..made.fold(start, usize::max)
    }
}

impl Directory {
    /// `taken` is the file's other directory, if it gets two.
    pub fn new(
        page: &Page,
        moves: &[&Move],
        style: FixStyle,
        grants: &Grants,
        taken: Option<&Self>,
    ) -> Self {
        let command = command(page, moves[0].sharing, style, grants);
        let is_introduced =
            |spelling: &Spelling| introduction(page.source, spelling, &command).is_some();
        let spelling = choose_spelling(page, moves, taken, is_introduced);

        let granted = grants.extended(&[program(style)]).unwrap_or_default();
        let (mut moves, mut shared) = (moves.to_vec(), BTreeMap::new());
        moves.sort_by_key(|planned| planned.first().span);
        // Each prompt is read by itself.
        for in_prompt in moves.chunk_by(|a, b| a.first().prompt == b.first().prompt) {
            let prompt = &page.facts.prompts[in_prompt[0].first().prompt];
            let gateways = Gateways::of(prompt.text.text());
            let mut divided = regions(&gateways, in_prompt, !is_introduced(&spelling));
            let is_removed_in_words = |region: &Region| {
                matches!(clean_up(page, region, &spelling, grants), CleanUp::InWords)
            };
            // "When you are done" would else stand several times, each with a directory of its own.
            if divided.len() > 1 && divided.iter().all(is_removed_in_words) {
                divided = regions(&gateways, in_prompt, false);
            }
            for region in divided {
                let edits = make_and_remove(page, &gateways, &region, &spelling, &command, grants);
                shared.insert(
                    region.moves[0].first().span.start,
                    [granted.clone(), edits].concat(),
                );
            }
        }
        Self {
            spelling,
            regions: shared,
        }
    }

    pub fn edits(&self, planned: &Move) -> Vec<Edit> {
        let region = self
            .regions
            .range(..=planned.first().span.start)
            .next_back();
        let shared = region
            .into_iter()
            .flat_map(|(_, edits)| edits.iter().cloned());
        let own = planned
            .rewrites
            .iter()
            .map(|rewrite| rewrite.edit(&self.spelling));
        let allusions = planned
            .allusions
            .iter()
            .map(|allusion| allusion.edit(&self.spelling.shown()));
        shared.chain(own).chain(allusions).collect()
    }
}

/// Procedures that lie far apart and share no path get a sentence each.
fn regions<'m>(gateways: &Gateways, moves: &[&'m Move], may_divide: bool) -> Vec<Region<'m>> {
    let is_never_removed = !moves.iter().any(|planned| planned.is_removed);
    let follows_its_skill = moves.iter().any(|planned| planned.follows_its_skill);
    let within = |reach: usize| {
        let mut regions: Vec<Region> = Vec::new();
        for &planned in moves {
            let extent = planned.extent();
            let is_later = (follows_its_skill || !regions.is_empty()) && is_never_removed;
            match regions.last_mut() {
                Some(above) if extent.start.saturating_sub(above.extent.end) < reach => {
                    above.extent =
                        above.extent.start.min(extent.start)..above.extent.end.max(extent.end);
                    above.moves.push(planned);
                }
                _ => regions.push(Region {
                    moves: vec![planned],
                    extent,
                    is_later,
                }),
            }
        }
        regions
    };
    let regions = within(WITHIN_SIGHT);
    let are_apart =
        |pair: &[Region]| pair[0].extent.end < gateways.above(pair[1].entrances(gateways));
    if may_divide && regions.len() <= MAX_SENTENCES && regions.windows(2).all(are_apart) {
        regions
    } else {
        within(ONE_REGION)
    }
}

fn make_and_remove(
    page: &Page,
    gateways: &Gateways,
    region: &Region,
    spelling: &Spelling,
    command: &str,
    grants: &Grants,
) -> Vec<Edit> {
    let wording = wording_for(page.source);
    let is_a_variable = matches!(spelling, Spelling::Variable(_));
    let mut template = match spelling {
        _ if region.is_later => wording.again.clone(),
        Spelling::Variable(_) => wording.variable.clone(),
        Spelling::Placeholder(_) => wording.placeholder.clone(),
    };
    template.extend(is_a_variable.then_some(&*wording.set));
    let mut sentence = fill(
        &template,
        &[("{command}", command), ("{placeholder}", &spelling.shown())],
    );
    let needs_writing_out = is_a_variable && region.rewrites().any(|rewrite| rewrite.is_for_a_tool);
    sentence.extend(needs_writing_out.then_some(&*wording.written_out));
    let may_lack_it = command.starts_with("mktemp") && purpose::is_for_windows_too(page);
    sentence.extend(may_lack_it.then_some(&*wording.windows));
    sentence.extend(purpose::may_send_steps_elsewhere(page).then_some(&*wording.remote));
    let mut removal = Vec::new();
    match clean_up(page, region, spelling, grants) {
        CleanUp::None => {}
        CleanUp::InWords => sentence += &wording.removal,
        CleanUp::ByCommand(edits) => removal = edits,
    }

    let prompt = &page.facts.prompts[region.moves[0].first().prompt];
    let earlier = introduction(prompt.text.text(), spelling, command);
    [
        introduce(
            page,
            prompt,
            gateways,
            region.entrances(gateways),
            &sentence,
            earlier,
        ),
        removal,
    ]
    .concat()
}

fn clean_up(page: &Page, region: &Region, spelling: &Spelling, grants: &Grants) -> CleanUp {
    let is_removed = |planned: &&Move| planned.is_removed && planned.sharing == Sharing::PerRun;
    if !region.moves.iter().all(is_removed) || !spelling.is_free_in(page.source) {
        return CleanUp::None;
    }
    let last = (region.rewrites().max_by_key(|last| last.span)).expect("a region has a move");
    removal(page, last, spelling, grants).map_or(CleanUp::InWords, CleanUp::ByCommand)
}

fn command(page: &Page, sharing: Sharing, style: FixStyle, grants: &Grants) -> String {
    match (sharing, style) {
        (Sharing::PerWorktree, _) => "promptlint scratch --per worktree".to_owned(),
        (Sharing::PerRun, FixStyle::Promptlint) => "promptlint scratch".to_owned(),
        (Sharing::PerRun, FixStyle::Mktemp) => {
            let title = title(page.path);
            let is_telling = ruled_folder(page.path).is_none()
                && title.contains(char::is_lowercase)
                && title.len() <= LONGEST_PREFIX;
            let name = if is_telling {
                pastable_name(&title)
            } else {
                "scratch".to_owned()
            };
            if grants.is_narrow() {
                format!("mktemp -d /tmp/{name}.XXXXXX")
            } else {
                format!("mktemp -d \"${{TMPDIR:-/tmp}}/{name}.XXXXXX\"")
            }
        }
    }
}

/// One that the file has introduced already, or else the first that it does not use.
fn choose_spelling(
    page: &Page,
    moves: &[&Move],
    taken: Option<&Directory>,
    is_introduced: impl Fn(&Spelling) -> bool,
) -> Spelling {
    let rewrites = || moves.iter().flat_map(|planned| &planned.rewrites);
    let is_all_shell = rewrites().all(Rewrite::takes_a_variable);
    let is_guarded = is_all_shell && moves.iter().any(|planned| planned.is_entered);
    // In a program's string, braces read as a variable of that language.
    let convention = if is_all_shell {
        Convention::of(page.source, rewrites().map(|rewrite| rewrite.span))
    } else {
        Convention::Angles
    };
    let names = match moves[0].sharing {
        Sharing::PerRun => ["scratch", "run-scratch"],
        Sharing::PerWorktree => ["scratch", "worktree-scratch"],
    };
    let earlier = names.iter().flat_map(|name| {
        let placeholders = Convention::ALL.map(|convention| convention.spell(name));
        placeholders.into_iter().chain([Spelling::variable(name)])
    });
    let names = names
        .map(String::from)
        .into_iter()
        .chain((2..).map(|number| format!("scratch-{number}")));
    let new = names.map(|name| {
        if is_guarded {
            Spelling::variable(&name)
        } else {
            convention.spell(&name)
        }
    });
    let mut usable = earlier
        .filter(is_introduced)
        .chain(new.filter(|spelling| spelling.is_free_in(page.source)));
    usable
        .find(|spelling| taken.is_none_or(|taken| taken.spelling != *spelling))
        .expect("the names never end")
}

/// The line that says how the spelling gets its value, from an earlier fix.
fn introduction(text: &str, spelling: &Spelling, command: &str) -> Option<Range<usize>> {
    let command = if command.starts_with("mktemp") {
        "`mktemp -d ".to_owned()
    } else {
        format!("`{command}`")
    };
    let shown = format!("`{}`", spelling.shown());
    memchr::memmem::find_iter(text.as_bytes(), &shown)
        .map(|at| text::line_start(text, at)..text::line_end(text, at))
        .find(|line| text[line.clone()].contains(&command))
}

/// An earlier sentence moves if it has to, as running it twice would give two directories.
fn introduce(
    page: &Page,
    prompt: &Prompt,
    gateways: &Gateways,
    uses: Range<usize>,
    sentence: &str,
    earlier: Option<Range<usize>>,
) -> Vec<Edit> {
    let paragraph = |uses, sentence| {
        let added = prompt.paragraph_at(&page.facts.source, gateways.above(uses), sentence);
        added.map(|(span, text)| Edit { span, text })
    };
    let Some(line) = earlier else {
        return paragraph(uses, sentence).into_iter().collect();
    };
    let text = prompt.text.text();
    let stands_alone = text[line.end..].starts_with("\n\n")
        && (line.start == 0 || text[..line.start].ends_with("\n\n"));
    let is_passed = line.start < uses.start && gateways.fork(&(line.start..uses.end)).is_none();
    if is_passed || !stands_alone {
        return Vec::new();
    }
    let removed = Edit {
        span: prompt.text.span(line.start..line.end + 2),
        text: String::new(),
    };
    let all = uses.start.min(line.start)..uses.end.max(line.start);
    paragraph(all, &text[line])
        .into_iter()
        .chain([removed])
        .collect()
}

/// An `rmdir` below the last use, if that is a line of a block with nothing but an `rm`, which is run just once.
fn removal(page: &Page, last: &Rewrite, spelling: &Spelling, grants: &Grants) -> Option<Vec<Edit>> {
    let source = page.source;
    let line = source
        [text::line_start(source, last.span.start)..text::line_end(source, last.span.end)]
        .trim_end();
    let end = text::line_start(source, last.span.start) + line.len();
    let command = line.trim_start_matches([' ', '\t', '>']);
    let (_, step) = page.step_at(last.span.start)?;
    let is_outermost = step
        .text
        .text()
        .lines()
        .any(|line| line.trim_end() == command);
    let is_plain = command.starts_with("rm ")
        && !command.ends_with(['\\', '&', '|'])
        && !command.contains('`');
    let margin = [
        page.facts.source.newline_near(end),
        &line[..line.len() - command.len()],
    ]
    .concat();
    let edit = Edit::insert(end, format!("{margin}rmdir \"{}\"", spelling.in_shell()));
    let is_raw = last.setting == Setting::Word("\"")
        || last.setting == Setting::Expanding && page.facts.prompts[last.prompt].is_raw();
    let grants = grants.extended(&["rmdir"]).ok()?;
    let is_run_once = || !PURPOSES.detours.are_in(source);
    (is_outermost && is_plain && is_raw && is_run_once()).then(|| [grants, vec![edit]].concat())
}
