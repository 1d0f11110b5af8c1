//! Markdown's block structure: where each block is, and which other blocks introduce it.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::text;

/// Stands in for each byte of a code span, so that cues and punctuation inside it are not seen.
pub const CODE: char = '`';

/// How far past an offset the next blocks have ended, as a rule; and how much further to go each time they have not.
const LOOK_AHEAD: usize = 2500;
const GROWTH: usize = 4;
/// In one paragraph.
const MAX_COMMENTS: usize = 100;

pub struct Outline<'t> {
    pub text: &'t str,
    pub blocks: Vec<Block>,
    /// What each pair of XML-style tags encloses, with the tag's name.
    pub tagged: Vec<(Range<usize>, &'t str)>,
    /// The blocks that lie in no other, lists and tables included.
    pub outermost: Vec<(Range<usize>, Option<TagEnd>)>,
    code_spans: Vec<Range<usize>>,
}

/// The `Option<usize>` fields are indexes into [`Outline::blocks`].
pub struct Block {
    pub range: Range<usize>,
    pub body: Body,
    pub heading: Option<usize>,
    /// The paragraph just before it.
    pub lead: Option<usize>,
    /// What introduces the list or quote that it is in, or heads its table column.
    pub intro: Option<usize>,
    /// If it is a cell of a table.
    pub column: Option<usize>,
}

pub enum Body {
    Prose,
    Heading,
    Code {
        info: Range<usize>,
        lines: Vec<Range<usize>>,
    },
    /// An HTML comment, with the whole of the block after it, be that a list or a table.
    Comment {
        next: Range<usize>,
    },
}

/// A paragraph's text with its code spans masked. Ranges are relative to `start`.
pub struct Prose {
    pub start: usize,
    pub masked: String,
    /// Each HTML comment, which is blank in `masked`.
    pub comments: Vec<Range<usize>>,
    pub code_spans: Vec<Range<usize>>,
}

impl<'t> Outline<'t> {
    pub fn parse(text: &'t str) -> Self {
        Self::parse_past(text, text.len())
    }

    /// As far as the block at `offset` and the one after it, or further.
    pub fn parse_past(text: &'t str, offset: usize) -> Self {
        let (untagged, tagged) = mask_tags(text);
        let mut end = offset;
        loop {
            // Nothing after a blank line changes the blocks that have ended before it.
            let wanted = end + LOOK_AHEAD + (end - offset) * GROWTH;
            let rest = text.as_bytes().get(wanted..).unwrap_or_default();
            end = memchr::memmem::find(rest, b"\n\n").map_or(text.len(), |at| wanted + at + 1);
            let outline = Self::of_start(text, &untagged[..end]);
            let later = outline
                .outermost
                .iter()
                .filter(|(range, _)| range.start > offset);
            if end == text.len() || later.count() > 1 {
                return Self { tagged, ..outline };
            }
        }
    }

    fn of_start(text: &'t str, untagged: &str) -> Self {
        let mut builder = Builder::default();
        let (mut outermost, mut depth) = (Vec::new(), 0);
        for (event, range) in Parser::new_ext(untagged, Options::ENABLE_TABLES).into_offset_iter() {
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                outermost.push((
                    range.clone(),
                    if let Event::End(tag) = event {
                        Some(tag)
                    } else {
                        None
                    },
                ));
            }
            builder.event(text, event, range);
        }
        Self {
            text,
            blocks: builder.blocks,
            tagged: Vec::new(),
            outermost,
            code_spans: builder.code_spans,
        }
    }

    pub fn prose(&self, block: &Block) -> Prose {
        let start = block.range.start;
        let first = self.code_spans.partition_point(|span| span.start < start);
        let code_spans: Vec<_> = (self.code_spans[first..].iter())
            .take_while(|span| span.end <= block.range.end)
            .map(|span| span.start - start..span.end - start)
            .collect();
        let mut masked = self.text[block.range.clone()].to_owned();
        for span in &code_spans {
            masked.replace_range(span.clone(), &CODE.to_string().repeat(span.len()));
        }
        let closed = |(start, _)| Some(start..start + masked[start..].find("-->")? + "-->".len());
        let comments: Vec<_> = masked
            .match_indices("<!--")
            .take(MAX_COMMENTS)
            .map_while(closed)
            .collect();
        comments
            .iter()
            .for_each(|range| text::fill(&mut masked, range.clone(), ' '));
        Prose {
            start,
            masked,
            comments,
            code_spans,
        }
    }

    pub fn code_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        let blocks = self
            .blocks
            .iter()
            .filter(|block| matches!(block.body, Body::Code { .. }));
        blocks
            .map(|block| &block.range)
            .chain(&self.code_spans)
            .cloned()
    }
}

/// The YAML at the top of a file.
pub struct Frontmatter {
    pub yaml: Range<usize>,
    /// Of its closing `---`.
    pub end: usize,
}

pub fn frontmatter(text: &str) -> Option<Frontmatter> {
    let is_fence = |(_, line): &(usize, &str)| line.trim_end() == "---";
    let mut lines = text::lines(text).peekable();
    lines.next().filter(is_fence)?;
    let start = lines.peek()?.0;
    lines.find(is_fence).map(|(at, line)| Frontmatter {
        yaml: start..at,
        end: at + line.len(),
    })
}

/// Empty if there is none.
pub fn frontmatter_yaml(text: &str) -> &str {
    frontmatter(text).map_or("", |head| &text[head.yaml])
}

#[derive(Default)]
struct Builder {
    blocks: Vec<Block>,
    code_spans: Vec<Range<usize>>,
    /// The inline content seen since the last block boundary.
    inline: Option<Range<usize>>,
    in_code: bool,
    /// The comments that no other block has followed yet.
    open_comments: Vec<usize>,
    headings: Vec<(HeadingLevel, usize)>,
    lead: Option<usize>,
    intros: Vec<Option<usize>>,
    column_heads: Vec<Option<usize>>,
    column: usize,
    in_table: bool,
}

impl Builder {
    fn event(&mut self, text: &str, event: Event, range: Range<usize>) {
        match event {
            Event::Text(_) if self.in_code => {
                if let Some(Block {
                    body: Body::Code { lines, .. },
                    ..
                }) = self.blocks.last_mut()
                {
                    lines.push(range);
                }
            }
            Event::Code(_) => {
                self.code_spans.push(range.clone());
                self.extend_inline(range);
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. })
            | Event::Text(_)
            | Event::InlineHtml(_) => self.extend_inline(range),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::Start(tag) => self.open(text, &tag, range),
            Event::End(tag) => self.close(tag),
            Event::Rule => {
                self.finish_inline(Body::Prose);
                self.lead = None;
            }
            _ => {}
        }
    }

    fn open(&mut self, text: &str, tag: &Tag, range: Range<usize>) {
        self.finish_inline(Body::Prose);
        if *tag != Tag::HtmlBlock {
            self.follow_comments(&range);
        }
        match tag {
            Tag::CodeBlock(kind) => {
                let info = match kind {
                    CodeBlockKind::Fenced(_) => range.start..text::line_end(text, range.start),
                    CodeBlockKind::Indented => 0..0,
                };
                self.add(
                    range,
                    Body::Code {
                        info,
                        lines: Vec::new(),
                    },
                );
                self.in_code = true;
                self.lead = None;
            }
            Tag::HtmlBlock => {
                let comment = self.add(range, Body::Comment { next: 0..0 });
                self.open_comments.push(comment);
            }
            Tag::Heading { level, .. } => {
                self.headings.retain(|(open, _)| open < level);
                self.lead = None;
            }
            Tag::List(_) | Tag::BlockQuote(_) => {
                self.intros.push(self.lead.take().or(self.intro()))
            }
            Tag::Item => self.lead = None,
            Tag::Table(_) => (self.column_heads, self.in_table) = (Vec::new(), true),
            Tag::TableHead | Tag::TableRow => self.column = 0,
            Tag::TableCell => {
                self.lead = None;
                self.intros
                    .push(self.column_heads.get(self.column).copied().flatten());
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        let is_heading = matches!(tag, TagEnd::Heading(_));
        let finished = self.finish_inline(if is_heading {
            Body::Heading
        } else {
            Body::Prose
        });
        match tag {
            TagEnd::Heading(level) => {
                self.headings.extend(finished.map(|index| (level, index)));
                self.lead = None;
            }
            TagEnd::CodeBlock => self.in_code = false,
            TagEnd::Table => self.in_table = false,
            TagEnd::List(_) | TagEnd::BlockQuote(_) => {
                self.intros.pop();
                self.lead = None;
            }
            TagEnd::TableCell => {
                self.intros.pop();
                self.lead = None;
                if self.column == self.column_heads.len() {
                    self.column_heads.push(finished);
                }
                self.column += 1;
            }
            _ => {}
        }
    }

    fn extend_inline(&mut self, range: Range<usize>) {
        let inline = self.inline.get_or_insert(range.clone());
        inline.end = inline.end.max(range.end);
    }

    fn finish_inline(&mut self, body: Body) -> Option<usize> {
        let range = self.inline.take()?;
        self.follow_comments(&range);
        self.lead = Some(self.add(range, body));
        self.lead
    }

    fn follow_comments(&mut self, next: &Range<usize>) {
        for comment in self.open_comments.drain(..) {
            self.blocks[comment].body = Body::Comment { next: next.clone() };
        }
    }

    fn add(&mut self, range: Range<usize>, body: Body) -> usize {
        let heading = self.headings.last().map(|&(_, index)| index);
        self.blocks.push(Block {
            range,
            body,
            heading,
            lead: self.lead,
            intro: self.intro(),
            column: self.in_table.then_some(self.column),
        });
        self.blocks.len() - 1
    }

    fn intro(&self) -> Option<usize> {
        self.intros.last().copied().flatten()
    }
}

/// Markdown reads a line that starts with `<step>` as the start of raw HTML, fences and all. Prompts
/// mean no such thing, so those tags are hidden from the parser.
fn mask_tags(text: &str) -> (Cow<'_, str>, Vec<(Range<usize>, &str)>) {
    let mut masked = Cow::from(text);
    let mut open: Vec<(usize, &str)> = Vec::new();
    let mut tagged = Vec::new();
    for at in memchr::memchr_iter(b'<', text.as_bytes()) {
        let before =
            text[..at].trim_end_matches(|c: char| " \t>-*+.)".contains(c) || c.is_ascii_digit());
        let after = text[at + 1..].strip_prefix('/').unwrap_or(&text[at + 1..]);
        if !(before.is_empty() || before.ends_with('\n'))
            || !after.starts_with(|c: char| c.is_ascii_alphabetic())
        {
            continue;
        }
        let line = text[at..text::line_end(text, at)].trim_end();
        let stands_alone = line.find('>') == Some(line.len() - 1)
            && text[before.len()..at].chars().all(|c| " \t>".contains(c));
        if !stands_alone {
            masked.to_mut().replace_range(at..=at, "(");
            continue;
        }
        text::fill(masked.to_mut(), at..at + line.len(), ' ');
        let name = after.split([' ', '>']).next().unwrap_or_default();
        if !line.starts_with("</") {
            open.push((at, name));
        } else if let Some((start, _)) = open.pop_if(|(_, opened)| *opened == name) {
            tagged.push((start..at, name));
        }
    }
    (masked, tagged)
}
