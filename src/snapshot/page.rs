//! Lays the sections out within a budget, and says what did not fit.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use crate::text::{self, inert};

const BYTES_PER_TOKEN: usize = 4;
const EMPTY: &str = "None.\n";

pub struct Section {
    title: &'static str,
    /// What one entry is called.
    noun: &'static str,
    /// Its claim on the budget, against those of the other sections.
    weight: usize,
    /// The most wanted first.
    entries: Vec<Entry>,
    keep: Keep,
}

/// Which end of a text survives a cut.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    First,
    Last,
    /// The first, which are then shown in the order of the alphabet.
    FirstSorted,
}

/// Entries with one heading are printed together, under it. Both end in a newline, or are empty.
struct Entry {
    heading: String,
    line: String,
}

impl Section {
    /// Lines shown as an indented code block, in which no text is markup.
    pub fn listing(
        title: &'static str,
        noun: &'static str,
        weight: usize,
        lines: impl IntoIterator<Item = String>,
    ) -> Self {
        let entries = lines.into_iter().map(|line| Entry {
            heading: String::new(),
            line: format!("    {}\n", inert(&line)),
        });
        Self {
            title,
            noun,
            weight,
            entries: entries.collect(),
            keep: Keep::First,
        }
    }

    #[cfg(feature = "symbols")]
    pub fn grouped(
        title: &'static str,
        noun: &'static str,
        weight: usize,
        lines: impl Iterator<Item = (String, String)>,
    ) -> Self {
        let entry = |(heading, line): (String, String)| Entry {
            heading: format!("    {}\n", inert(&heading)),
            line: format!("      {}\n", inert(&line)),
        };
        Self {
            title,
            noun,
            weight,
            entries: lines.map(entry).collect(),
            keep: Keep::First,
        }
    }

    /// A document shown as a quote, so that its headings do not pass for the page's.
    pub fn quote(
        title: &'static str,
        noun: &'static str,
        weight: usize,
        document: &str,
        keep: Keep,
    ) -> Self {
        let entry = |line| Entry {
            heading: String::new(),
            line: format!("{}\n", format!("> {}", inert(line)).trim_end()),
        };
        let mut entries: Vec<_> = document.trim().lines().map(entry).collect();
        if keep == Keep::Last {
            entries.reverse();
        }
        Self {
            title,
            noun,
            weight,
            entries,
            keep,
        }
    }

    pub fn sorted(self) -> Self {
        let keep = Keep::FirstSorted;
        Self { keep, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn title_line(&self) -> String {
        format!("\n## {}\n\n", self.title)
    }

    /// The bytes that the section takes with 0, 1, 2 and more entries. With none it is left out,
    /// unless it has none.
    fn sizes(&self) -> Vec<usize> {
        let mut size = self.title_line().len();
        let mut headings = HashSet::new();
        let mut sizes = vec![0];
        for Entry { heading, line } in &self.entries {
            size += line.len()
                + if headings.insert(heading) {
                    heading.len()
                } else {
                    0
                };
            sizes.push(size);
        }
        sizes.extend(self.entries.is_empty().then_some(size + EMPTY.len()));
        sizes
    }

    fn render(&self, count: usize) -> String {
        if self.entries.is_empty() {
            return self.title_line() + EMPTY;
        }
        let mut shown: Vec<_> = self.entries[..count].iter().collect();
        match self.keep {
            Keep::First => {}
            Keep::Last => shown.reverse(),
            Keep::FirstSorted => shown.sort_by_key(|entry| &entry.line),
        }
        let mut order = HashMap::new();
        for entry in &shown {
            let next = order.len();
            order.entry(&entry.heading).or_insert(next);
        }
        shown.sort_by_key(|entry| order[&entry.heading]);
        let mut text = self.title_line();
        for group in shown.chunk_by(|a, b| a.heading == b.heading) {
            text += &group[0].heading;
            text.extend(group.iter().map(|entry| entry.line.as_str()));
        }
        text
    }
}

/// The page, leaving `reserved` bytes of the budget for what follows it.
pub fn render(
    heading: &str,
    sections: &[Section],
    tokens: usize,
    reserved: usize,
) -> Result<String> {
    let budget = tokens.saturating_mul(BYTES_PER_TOKEN);
    let sizes: Vec<_> = sections.iter().map(Section::sizes).collect();
    let mut fixed = heading.len() + reserved;
    let mut notice: fn(&[Section], &[usize]) -> String = cut_notice;
    if fixed + sizes.iter().filter_map(|sizes| sizes.last()).sum::<usize>() > budget {
        let none = vec![0; sections.len()];
        if fixed + 2 * notice(sections, &none).len() > budget {
            notice = brief_cut_notice;
        }
        fixed += notice(sections, &none).len();
        let needed = fixed.div_ceil(BYTES_PER_TOKEN);
        ensure!(
            fixed <= budget,
            "a budget of {tokens} tokens is too small: the heading alone needs {needed}"
        );
    }

    // Each section first gets its share. What that leaves goes to those that need least to be whole.
    let room = budget - fixed;
    let total_weight: usize = sections.iter().map(|section| section.weight).sum();
    let fitting = |sizes: &[usize], bytes: usize| sizes.partition_point(|&size| size <= bytes) - 1;
    let mut counts: Vec<_> = sections
        .iter()
        .zip(&sizes)
        .map(|(section, sizes)| fitting(sizes, room / total_weight * section.weight))
        .collect();
    let mut order: Vec<_> = (0..sections.len()).collect();
    order.sort_by_key(|&index| {
        sizes[index]
            .last()
            .map(|whole| whole - sizes[index][counts[index]])
    });
    for index in order {
        let used: usize = counts
            .iter()
            .zip(&sizes)
            .map(|(&count, sizes)| sizes[count])
            .sum();
        counts[index] = fitting(&sizes[index], sizes[index][counts[index]] + room - used);
    }

    let shown = sections
        .iter()
        .zip(&counts)
        .filter(|(_, count)| **count > 0);
    let body: String = shown
        .map(|(section, &count)| section.render(count))
        .collect();
    Ok([heading, &body, &notice(sections, &counts)].concat())
}

fn cut_notice(sections: &[Section], counts: &[usize]) -> String {
    let cuts: Vec<_> = (sections.iter().zip(counts))
        .filter(|(section, count)| **count < section.entries.len())
        .map(|(section, count)| text::count(section.entries.len() - count, section.noun))
        .collect();
    if cuts.is_empty() {
        String::new()
    } else {
        format!("\nCut to fit the budget: {}.\n", cuts.join(", "))
    }
}

/// For a budget that the full notice would use up.
fn brief_cut_notice(sections: &[Section], counts: &[usize]) -> String {
    let all: usize = sections.iter().map(|section| section.entries.len()).sum();
    let cut = all - counts.iter().sum::<usize>();
    format!("\nCut to fit the budget: {}.\n", text::count(cut, "line"))
}
