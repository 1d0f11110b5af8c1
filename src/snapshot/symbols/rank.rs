//! Ranks files with PageRank over the references between them, then shares each file's rank out
//! among the definitions that it uses.
//!
//! Tags hold names, not bindings, so the work is in weighing how likely a name is to mean a given
//! definition.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::relevance;
use super::tags::{self, Definition, Kind, Name, Reference, Tags};

/// Lower than the usual 0.85, at which all rank sinks into the helpers that use nothing else.
const DAMPING: f64 = 0.4;
const ROUNDS: usize = 20;
/// The attention that the entry points get together, where the whole project gets 1.
const ENTRY_SHARE: f64 = 0.25;
/// A name that more files than this define says nothing about any of them.
const MOST_DEFINERS: usize = 24;

pub struct SourceFile {
    pub path: PathBuf,
    pub family: &'static str,
    pub is_test: bool,
    pub is_entry: bool,
    pub tags: Arc<Tags>,
}

/// A file's index, and the index of a definition in it.
type Target = (usize, usize);

/// Every definition, the most important first. `bias` is the extra attention that each file gets.
pub fn definitions(files: &[SourceFile], bias: &[f64]) -> Vec<Target> {
    let graph = Graph::new(files);
    let edges: Vec<_> = (0..files.len())
        .into_par_iter()
        .map(|file| graph.edges_from(file))
        .collect();

    let entries = files.iter().filter(|file| file.is_entry).count() as f64;
    let even = |file: &SourceFile| {
        let as_an_entry = if file.is_entry {
            ENTRY_SHARE / entries
        } else {
            0.0
        };
        as_an_entry + if file.is_test { 0.1 } else { 1.0 } / files.len() as f64
    };
    let start: Vec<_> = files
        .iter()
        .zip(bias)
        .map(|(file, bias)| even(file) + bias)
        .collect();
    let mut rank = start.clone();
    for _ in 0..ROUNDS {
        let mut next = start.clone();
        for (from, edges) in edges.iter().enumerate() {
            edges
                .iter()
                .for_each(|&((to, _), share)| next[to] += DAMPING * rank[from] * share);
        }
        rank = next;
    }

    let mut scores: Vec<_> = files
        .iter()
        .zip(&rank)
        .zip(bias)
        .map(|((file, &rank), &bias)| own_scores(file, rank, bias))
        .collect();
    for (from, edges) in edges.iter().enumerate() {
        // Unlike rank, a vote is not used up: a file that uses much says more about each thing.
        let vote = rank[from] * (edges.len() as f64).sqrt();
        edges
            .iter()
            .for_each(|&((file, definition), share)| scores[file][definition] += vote * share);
    }
    for ((file, edges), scores) in files.iter().zip(&edges).zip(&mut scores) {
        credit_types(&file.tags, scores);
        // A test uses much, and is no part of the design for that.
        let uses = if file.is_test { 0 } else { edges.len() };
        relevance::weigh(&file.tags, file.is_entry, uses, scores);
    }
    let mut ranked: Vec<_> = graph
        .definers
        .into_values()
        .flatten()
        .map(|target| (scores[target.0][target.1], target))
        .collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    ranked.into_iter().map(|(_, target)| target).collect()
}

/// What definitions get from their own file: enough to order those that no other file uses, and to
/// put a file in focus on top.
fn own_scores(file: &SourceFile, rank: f64, bias: f64) -> Vec<f64> {
    let weight = |definition: &Definition| {
        let uses = reference(&file.tags, definition.name)
            .map_or(0, |reference| reference.free + reference.member);
        f64::from(1 + uses).sqrt() * prominence(definition)
    };
    let weights: Vec<_> = file.tags.definitions.iter().map(weight).collect();
    let total: f64 = weights.iter().sum();
    weights
        .into_iter()
        .map(|weight| (0.02 * rank + 4.0 * bias) * weight / total)
        .collect()
}

/// To use a method is to use its type.
fn credit_types(tags: &Tags, scores: &mut [f64]) {
    for (method, owner) in tags.owners() {
        scores[owner] += 0.5 * scores[method];
    }
}

fn prominence(definition: &Definition) -> f64 {
    let kind = match definition.kind {
        Kind::Type | Kind::Function => 1.0,
        Kind::Method => 0.7,
        Kind::Constant => 0.4,
    };
    if definition.is_private {
        0.1 * kind
    } else {
        kind
    }
}

fn reference(tags: &Tags, name: Name) -> Option<&Reference> {
    tags.references
        .binary_search_by_key(&name, |reference| reference.name)
        .ok()
        .map(|index| &tags.references[index])
}

struct Graph<'f> {
    files: &'f [SourceFile],
    /// For each name, its first definition in each file.
    definers: HashMap<(&'f str, Name), Vec<Target>>,
    /// For each file, the name by which others import it.
    modules: Vec<Name>,
}

impl<'f> Graph<'f> {
    fn new(files: &'f [SourceFile]) -> Self {
        let mut definers: HashMap<_, Vec<Target>> = HashMap::new();
        for (index, file) in files.iter().enumerate() {
            for (position, definition) in file.tags.definitions.iter().enumerate() {
                let targets = definers.entry((file.family, definition.name)).or_default();
                if targets.last().is_none_or(|&(last, _)| last != index) {
                    targets.push((index, position));
                }
            }
        }
        Self {
            files,
            definers,
            modules: files.iter().map(module_name).collect(),
        }
    }

    /// The definitions that a file uses, each with its share of the file's rank.
    fn edges_from(&self, from: usize) -> Vec<(Target, f64)> {
        let file = &self.files[from];
        let mut edges = Vec::new();
        for reference in &file.tags.references {
            let Some(targets) = self.definers.get(&(file.family, reference.name)) else {
                continue;
            };
            if targets.len() > MOST_DEFINERS || targets.iter().any(|&(definer, _)| definer == from)
            {
                continue;
            }
            let likelihoods: Vec<_> = targets
                .iter()
                .map(|&target| self.likelihood(file, reference, target))
                .collect();
            let rivals = likelihoods.iter().sum::<f64>().max(1.0) * (targets.len() as f64).sqrt();
            let uses = f64::from(reference.free + reference.member).sqrt();
            edges.extend(
                targets
                    .iter()
                    .zip(likelihoods)
                    .map(|(&target, likelihood)| (target, uses * likelihood / rivals)),
            );
        }
        // A file with few, doubtful references passes on less than all of its rank.
        let total = 3.0 + edges.iter().map(|(_, weight)| weight).sum::<f64>();
        edges
            .into_iter()
            .map(|(target, weight)| (target, weight / total))
            .collect()
    }

    fn likelihood(&self, from: &SourceFile, used: &Reference, (index, position): Target) -> f64 {
        let definer = &self.files[index];
        let definition = &definer.tags.definitions[position];
        let knows = |name: Name| {
            from.tags.imported.binary_search(&name).is_ok()
                || reference(&from.tags, name).is_some_and(|r| r.free > 0)
        };
        let is_acquainted = || {
            let mut types = definer
                .tags
                .definitions
                .iter()
                .filter(|other| other.kind == Kind::Type && other.name != definition.name);
            knows(self.modules[index]) || types.any(|other| knows(other.name))
        };
        // `items.len()` is hardly ever the project's own `len`.
        let is_loose = definition.kind == Kind::Method || used.free == 0;
        let evidence = match (is_loose, definition.is_common_word, is_acquainted()) {
            (false, false, false) => 0.6,
            (false, true, false) => 0.3,
            (true, false, false) => 0.1,
            (true, true, false) => 0.02,
            (true, true, true) => 0.5,
            (_, _, true) => 1.0,
        };
        evidence * prominence(definition) * if definer.is_test { 0.1 } else { 1.0 }
    }
}

fn module_name(file: &SourceFile) -> Name {
    let stem = file.path.file_stem().unwrap_or_default();
    let is_folder = file.family == "go"
        || ["mod", "index", "__init__"]
            .iter()
            .any(|name| stem == *name);
    let name = if is_folder {
        file.path
            .parent()
            .and_then(|folder| folder.file_name())
            .unwrap_or(stem)
    } else {
        stem
    };
    tags::name(&name.to_string_lossy())
}
