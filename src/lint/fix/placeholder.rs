//! The unsafe repair. No variable survives from one call to the next, so the reader makes a directory
//! once and writes it wherever a placeholder stands.

use memchr::memmem;

use super::group::{Group, Mention, Page};
use super::{Edit, Withheld, require};
use crate::catalog::cues::{self, Cue};
use crate::catalog::vocabulary::{Marks, SENTENCES, Sentence};
use crate::config::FixStyle;
use crate::lint::extract::document::{Kind, Mood};
use crate::lint::finding::wording;
use crate::lint::name::hole;
use crate::lint::syntax::shell::has_prompts;
use crate::text::{self, Span};

/// A file is in a language if its start has one of that language's letters, or common words, this often.
const LANGUAGE_SAMPLE: usize = 4096;
const CHARACTERS_PER_MARK: usize = 25;
const BYTES_PER_MARK: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sharing {
    PerRun,
    /// For a hand-off between files.
    PerWorktree,
}

/// A place to rewrite, before it is known what the file's placeholder will be called.
pub struct Rewrite {
    prompt: usize,
    at: usize,
    span: Span,
    /// What goes before and after the placeholder.
    around: (String, String),
}

impl Rewrite {
    /// Outside code, the placeholder would read as an HTML tag.
    pub fn new(page: &Page, mention: &Mention, before: &str, after: &str) -> Self {
        let (mut span, mut around) = (mention.span, (before.to_owned(), after.to_owned()));
        if !page.prompt(mention).is_code(mention.range.start) {
            let scheme = if page.source[..span.start].ends_with("file://") {
                "file://"
            } else {
                ""
            };
            span.start -= scheme.len();
            around = (format!("`{scheme}{before}"), format!("{after}`"));
        }
        Self {
            prompt: mention.prompt,
            at: mention.range.start,
            span,
            around,
        }
    }

    pub fn span(&self) -> Span {
        self.span
    }
}

/// Every mention of the group, but for warnings and bad examples, which are about the old path.
pub fn rewrites(page: &Page, group: &Group) -> Vec<Rewrite> {
    let is_meant = |mention: &&Mention| {
        let Some((_, step)) = page.step_at(mention.span.start) else {
            return true;
        };
        let is_about_the_file = || {
            step.kind == Kind::Prose
                && [Cue::Delete, Cue::Read]
                    .into_iter()
                    .any(|cue| cues::has(step.text.text(), cue))
        };
        let is_disowned = step.kind != Kind::Prose
            && step.text.find(page.source, mention.span).is_none()
            && !group.has_access_at(mention);
        let is_output = || has_prompts(page.text(step.text.whole_span()));
        (!is_disowned || is_output()) && (step.stance.mood != Mood::Dont || is_about_the_file())
    };
    let rewrite = |mention: &Mention| {
        Rewrite::new(
            page,
            mention,
            "",
            &below(&page.text(mention.span)[mention.root..]),
        )
    };
    group
        .mentions
        .iter()
        .filter(is_meant)
        .map(rewrite)
        .collect()
}

/// The rest of a path, without the keys that would differ in the next call.
pub fn below(rest: &str) -> String {
    let mut below = if rest.starts_with(['/', '\\']) {
        rest.to_owned()
    } else {
        format!("/{rest}")
    };
    for key in hole::all(rest)
        .into_iter()
        .filter(|part| *part == "$$" || part.contains("RANDOM"))
    {
        let with_separator = ["-", ".", "_"]
            .map(|separator| format!("{separator}{key}"))
            .into_iter()
            .find(|keyed| below.contains(keyed));
        below = with_separator.map_or_else(
            || below.replacen(key, "run", 1),
            |keyed| below.replacen(&keyed, "", 1),
        );
    }
    below
}

/// How one file tells its reader to make one directory.
pub struct Directory {
    placeholder: String,
    sentence: String,
}

impl Directory {
    /// `taken` is the placeholder of the file's other directory, if it gets two.
    pub fn new(page: &Page, sharing: Sharing, style: FixStyle, taken: Option<&Self>) -> Self {
        let (command, second_name) = match (sharing, style) {
            (Sharing::PerRun, FixStyle::Promptlint) => ("promptlint scratch", "<run-scratch>"),
            (Sharing::PerRun, FixStyle::Mktemp) => (
                "mktemp -d \"${TMPDIR:-/tmp}/scratch.XXXXXX\"",
                "<run-scratch>",
            ),
            (Sharing::PerWorktree, _) => {
                ("promptlint scratch --per worktree", "<worktree-scratch>")
            }
        };
        let (text, template) = (page.source, sentence_for(page.source));
        let named = |placeholder: String| Self {
            sentence: wording::fill(
                template,
                &[("{command}", command), ("{placeholder}", &placeholder)],
            ),
            placeholder,
        };
        let holds = |part: &str| memmem::find(text.as_bytes(), part.as_bytes()).is_some();
        let is_usable = |directory: &Self| {
            let is_free = !holds(&directory.placeholder)
                && taken.is_none_or(|taken| taken.placeholder != directory.placeholder);
            is_free || holds(&directory.sentence)
        };
        let names = ["<scratch>", second_name]
            .map(String::from)
            .into_iter()
            .chain((2..).map(|number| format!("<scratch-{number}>")));
        names
            .map(named)
            .find(is_usable)
            .expect("the names never end")
    }

    pub fn edit(&self, rewrite: &Rewrite) -> Edit {
        Edit {
            span: rewrite.span,
            text: format!(
                "{}{}{}",
                rewrite.around.0, self.placeholder, rewrite.around.1
            ),
        }
    }

    /// The edits that put the sentence before the first of `rewrites` in each prompt.
    pub fn introduce<'r>(
        &self,
        page: &Page,
        rewrites: impl Iterator<Item = &'r Rewrite>,
    ) -> Vec<Edit> {
        let mut firsts: Vec<_> = rewrites
            .map(|rewrite| (rewrite.prompt, rewrite.at))
            .collect();
        firsts.sort_unstable();
        firsts.dedup_by_key(|(prompt, _)| *prompt);
        let mut edits = Vec::new();
        for (prompt, first) in firsts
            .into_iter()
            .map(|(prompt, first)| (&page.facts.prompts[prompt], first))
        {
            let text = prompt.text.text();
            match memmem::find(text.as_bytes(), self.sentence.as_bytes()) {
                Some(at) if at < first => continue,
                // It moves up, as running it twice would give two directories.
                Some(at) => {
                    let end = at + self.sentence.len();
                    let stands_alone =
                        at == text::line_start(text, at) && text[end..].starts_with("\n\n");
                    edits.push(Edit {
                        span: prompt.text.span(at..end + if stands_alone { 2 } else { 0 }),
                        text: String::new(),
                    });
                }
                None => {}
            }
            edits.extend(
                prompt
                    .paragraph_before(&page.facts.source, first, &self.sentence)
                    .map(|(span, text)| Edit { span, text }),
            );
        }
        edits
    }
}

pub fn check_room(page: &Page, rewrites: &[Rewrite]) -> Result<(), Withheld> {
    let first = rewrites.first().ok_or(Withheld::PutTogether)?;
    require(
        page.facts.prompts[first.prompt].has_room_for_a_paragraph(),
        Withheld::NoRoom,
    )?;
    require(
        rewrites
            .iter()
            .all(|rewrite| rewrite.prompt == first.prompt),
        Withheld::SeveralPrompts,
    )
}

fn sentence_for(file: &str) -> &'static str {
    let sample = text::head(file, LANGUAGE_SAMPLE);
    let is_in = |language: &&Sentence| match &language.marks {
        Marks::Letters(first, last) => {
            sample
                .chars()
                .filter(|c| (first..=last).contains(&c))
                .count()
                * CHARACTERS_PER_MARK
                > sample.chars().count()
        }
        Marks::Words(common) => {
            sample
                .split(' ')
                .filter(|word| common.iter().any(|known| known == word))
                .count()
                * BYTES_PER_MARK
                > sample.len()
        }
    };
    SENTENCES
        .other
        .iter()
        .filter(|_| !sample.is_ascii())
        .find(is_in)
        .map_or(&SENTENCES.english, |language| &language.text)
}
