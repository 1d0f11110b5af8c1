//! One shell block, and what it does with the paths that live in it.

use std::ops::Range;
use std::rc::Rc;

use crate::catalog::commands::Effect;
use crate::lint::extract::Access;
use crate::lint::fix::block::Block;
use crate::lint::fix::group::{Group, Mention, Page};
use crate::lint::fix::{Edit, Risk, require};
use crate::lint::name::Name;
use crate::lint::syntax::shell::order::{Command, Joint, Redirect};
use crate::text::words;

pub struct Scene<'a, 'p> {
    pub page: &'a Page<'p>,
    pub block: Rc<Block<'p>>,
    /// In the order of their first mentions.
    pub paths: Vec<Path<'a, 'p>>,
}

/// A group's part in the block. Ranges are in the block's code.
pub struct Path<'a, 'p> {
    pub group: &'a Group<'p>,
    /// Neither is empty.
    pub mentions: Vec<(Range<usize>, &'a Mention)>,
    pub touches: Vec<Touch<'p>>,
    pub named: Named,
}

/// Where other text speaks of a path by its file name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Nowhere,
    OnlyAbove,
    Below,
}

#[derive(Clone, Copy)]
pub struct Touch<'p> {
    pub at: usize,
    pub access: &'p Access,
}

impl<'a, 'p> Scene<'a, 'p> {
    pub fn of(
        page: &'a Page<'p>,
        step: usize,
        groups: &[(&'a Group<'p>, Named)],
    ) -> Result<Self, Risk> {
        let block = Block::of(&page.facts.steps[step], page.source)?;
        let path = |&(group, named): &(&'a Group<'p>, Named)| {
            let (text, whole) = (&block.step.text, block.step.text.whole_span());
            let mention = |mention: &'a Mention| {
                let at = text
                    .find(page.source, mention.span)
                    .filter(|_| page.prompt(mention).is_raw())?;
                Some((at..at + mention.span.range().len(), mention))
            };
            let touch = |&access: &&'p Access| {
                Some(Touch {
                    at: text.find(page.source, access.span)?,
                    access,
                })
            };
            let mentions = &group.mentions[group
                .mentions
                .partition_point(|mention| mention.span.start < whole.start)..];
            let accesses =
                &group.accesses[group.accesses.partition_point(|access| access.step < step)..];
            Some(Path {
                group,
                mentions: mentions
                    .iter()
                    .take_while(|mention| whole.contains(mention.span.start))
                    .map(mention)
                    .collect::<Option<_>>()?,
                touches: accesses
                    .iter()
                    .take_while(|access| access.step == step)
                    .map(touch)
                    .collect::<Option<_>>()?,
                named,
            })
        };
        let mut paths: Vec<_> = groups
            .iter()
            .map(path)
            .collect::<Option<_>>()
            .ok_or(Risk::NotPlain)?;
        require(
            !paths
                .iter()
                .any(|path| path.mentions.is_empty() || path.touches.is_empty()),
            Risk::NotPlain,
        )?;
        paths.sort_by_key(|path| path.mentions[0].0.start);
        Ok(Self {
            page,
            block: Rc::new(block),
            paths,
        })
    }

    /// With only what happens in one part of the block. `None` if nothing does.
    pub fn part(&self, part: &Range<usize>) -> Option<Self> {
        let within = |path: &Path<'a, 'p>| Path {
            mentions: path
                .mentions
                .iter()
                .filter(|(range, _)| part.contains(&range.start))
                .cloned()
                .collect(),
            touches: path
                .touches
                .iter()
                .filter(|touch| part.contains(&touch.at))
                .copied()
                .collect(),
            ..*path
        };
        let paths: Vec<_> = self
            .paths
            .iter()
            .map(within)
            .filter(|path| !path.touches.is_empty() && !path.mentions.is_empty())
            .collect();
        (!paths.is_empty()).then(|| Self {
            page: self.page,
            block: self.block.clone(),
            paths,
        })
    }

    /// Each range from where a name is made to the last use of what was made there.
    pub fn lives(&self) -> Vec<Range<usize>> {
        self.paths
            .iter()
            .flat_map(|path| self.lives_of(path))
            .collect()
    }

    fn lives_of(&self, path: &Path) -> Vec<Range<usize>> {
        let mut lives: Vec<(&Name, Range<usize>)> = Vec::new();
        for touch @ Touch { at, access } in &path.touches {
            let own = lives.iter().rposition(|(name, _)| **name == access.name);
            let is_new = match own {
                Some(_) => self.truncates(touch),
                None => access.effect.may_write() && !access.name.is_nested(),
            };
            match lives.get_mut(own.unwrap_or(0)).filter(|_| !is_new) {
                Some((_, life)) => life.end = *at,
                None => lives.push((&access.name, *at..*at)),
            }
        }
        lives.into_iter().map(|(_, life)| life).collect()
    }

    /// Whenever the block gets that far.
    fn truncates(&self, touch: &Touch) -> bool {
        self.command(touch).is_some_and(|command| {
            let is_it = |redirect: &Redirect| {
                redirect.target.contains(&touch.at)
                    && self.block.text(&redirect.operator).trim() == ">"
            };
            !command.is_nested
                && command.before == Joint::Sequence
                && command.redirects.iter().any(is_it)
        })
    }

    pub fn touches(&self) -> impl Iterator<Item = &Touch<'p>> {
        self.paths.iter().flat_map(|path| &path.touches)
    }

    pub fn mentions(&self) -> impl Iterator<Item = &(Range<usize>, &'a Mention)> {
        self.paths.iter().flat_map(|path| &path.mentions)
    }

    /// The variables that are set to a path.
    pub fn carriers(&self) -> impl Iterator<Item = &'p str> {
        self.paths.iter().flat_map(|path| self.carriers_of(path))
    }

    pub fn carriers_of(&self, path: &Path) -> impl Iterator<Item = &'p str> {
        let assigned = |(mention, _): &(Range<usize>, _)| {
            let (_, command) = self.block.holder(mention.start)?;
            let assignment = command
                .assignments
                .iter()
                .find(|range| range.contains(&mention.start))?;
            Some(words::leading_identifier(self.block.text(assignment)))
        };
        path.mentions.iter().filter_map(assigned)
    }

    pub fn arguments(&self, touch: &Touch) -> Vec<String> {
        self.command(touch)
            .map(|command| self.block.arguments(command))
            .unwrap_or_default()
    }

    /// Each of these takes an empty directory as well as none.
    pub fn makes_a_directory(&self, touch: &Touch) -> bool {
        let arguments = self.arguments(touch);
        let has = |word: &str| arguments.iter().any(|argument| argument == word);
        match self.program(touch).as_str() {
            "mkdir" => true,
            "git" => has("clone") || has("worktree") && has("add"),
            "gh" if has("clone") => true,
            _ => self.page.follows_a_directory_flag(touch.access),
        }
    }

    pub fn is_touched(&self, range: &Range<usize>) -> bool {
        self.touches().any(|touch| range.contains(&touch.at))
            || self
                .mentions()
                .any(|(mention, _)| range.contains(&mention.start))
    }

    pub fn command(&self, touch: &Touch) -> Option<&Command> {
        self.block.holder(touch.at).map(|(_, command)| command)
    }

    pub fn program(&self, touch: &Touch) -> String {
        let program = self
            .command(touch)
            .and_then(|command| self.block.program(command));
        program.unwrap_or_default()
    }

    pub fn replace(&self, range: &Range<usize>, text: String) -> Edit {
        Edit {
            span: self.block.span(range),
            text,
        }
    }

    /// What starts a new line below the one at `at`, with the same indentation and quote markers.
    pub fn line_break(&self, at: usize) -> String {
        let newline = self.page.facts.source.newline_near(self.block.offset(at));
        [newline, &self.block.margin(at, self.page.source)].concat()
    }
}

impl<'p> Path<'_, 'p> {
    pub fn name(&self) -> &'p Name {
        &self.touches[0].access.name
    }

    /// The touches that do more than name it.
    pub fn uses(&self) -> impl DoubleEndedIterator<Item = &Touch<'p>> {
        self.touches
            .iter()
            .filter(|touch| touch.access.effect != Effect::Name)
    }
}
