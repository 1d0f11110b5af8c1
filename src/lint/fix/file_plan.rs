//! The repairs in one file, where those that need the same line or sentence share it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::choice::{Choice, Chooser, MAX_SEARCHES, Subject};
use super::family::Family;
use super::group::Page;
use super::neighbours::Neighbours;
use super::placeholder::{Directory, Sharing};
use super::safe::{self, Planner, Risk};
use super::{Edit, Fix, MOVABLE, Repair};
use crate::config::{Config, FixStyle};
use crate::lint::access::path;
use crate::lint::finding::Finding;
use crate::lint::project::Project;

pub struct FilePlan<'p> {
    /// `None` if no finding of the file could have a fix.
    page: Option<Page<'p>>,
    pub tasks: Vec<Task<'p>>,
    /// For each finding, the index of the task that repairs it.
    of_findings: Vec<Option<usize>>,
    /// The name of the shell variable that safe repairs add.
    variable: String,
}

pub struct Task<'p> {
    pub subject: Subject<'p>,
    pub choice: Choice,
}

impl<'p> FilePlan<'p> {
    pub fn new(project: &'p Project, findings: &'p [Finding]) -> Self {
        let is_path =
            |finding: &Finding| MOVABLE.contains(&finding.rule.id.as_str()) && finding.site.effect.is_some();
        let other = findings
            .iter()
            .filter(|finding| finding.rule.id == "unqualified-output" && finding.variant.is_none());
        let other: Vec<_> = other.map(|finding| finding.resource.as_str()).take(MAX_SEARCHES).collect();

        let page = OnceCell::new();
        let page_of = |finding: &Finding| {
            page.get_or_init(|| Page::new(finding.site.file, &project.files[finding.site.file]))
        };
        let is_movable = |finding: &&Finding| {
            is_path(finding)
                && (path::temp_root(&finding.resource).is_some()
                    || other.contains(&finding.resource.as_str()))
        };
        let mut groups: Vec<_> = findings
            .iter()
            .find(is_movable)
            .map_or(Vec::new(), |finding| page_of(finding).groups(&other))
            .into_iter()
            .map(Some)
            .collect();
        let group_of: HashMap<_, _> = (groups.iter().flatten().enumerate())
            .flat_map(|(index, group)| group.families.iter().map(move |family| (family.clone(), index)))
            .collect();

        let mut tasks = Vec::new();
        let mut task_of_group = HashMap::new();
        let mut add = |subject| {
            tasks.push(Task { subject, choice: Choice::Withheld(String::new()) });
            tasks.len() - 1
        };
        let mut task_for = |finding: &'p Finding| match finding.rule.id.as_str() {
            "lost-variable" if !is_path(finding) => Some(add(Subject::Variable(&finding.resource))),
            "unportable-mktemp" => Some(add(Subject::Template(
                [&finding.site].into_iter().chain(&finding.related).map(|site| site.span).collect(),
            ))),
            _ => {
                let group = *group_of.get(&Family::of(&finding.resource)).filter(|_| is_movable(&finding))?;
                task_of_group.extend(groups[group].take().map(|taken| (group, add(Subject::Paths(taken)))));
                task_of_group.get(&group).copied()
            }
        };
        let of_findings: Vec<_> = findings.iter().map(&mut task_for).collect();
        let variable =
            if tasks.is_empty() { String::new() } else { safe::unused_variable(page_of(&findings[0])) };
        Self { page: page.into_inner(), tasks, of_findings, variable }
    }

    pub fn file(&self) -> Option<usize> {
        self.page.as_ref().map(|page| page.index)
    }

    pub fn families(&self) -> impl Iterator<Item = &Family> {
        self.tasks.iter().flat_map(Task::families)
    }

    pub fn choose(&mut self, neighbours: &Neighbours, config: &Config) {
        let Some(page) = &self.page else { return };
        let file_name = |task: &Task<'p>| {
            if let Subject::Paths(group) = &task.subject {
                Some(path::file_name(&group.accesses[0].path))
            } else {
                None
            }
        };
        let names: Vec<_> =
            self.tasks.iter().filter_map(file_name).filter(|name| name.contains('.')).collect();
        let planner = Planner::new(page, &names, &self.variable, neighbours);
        let mut chooser =
            Chooser { page, neighbours, config, planner, rewritten: BTreeSet::new(), searches: 0 };
        // A lost variable's repair replaces its `mktemp` call, so those come first.
        let (variables, others): (Vec<_>, Vec<_>) =
            self.tasks.iter_mut().partition(|task| matches!(task.subject, Subject::Variable(_)));
        for task in variables.into_iter().chain(others) {
            task.choice =
                chooser.choose(&task.subject).unwrap_or_else(|reason| Choice::Withheld(reason.to_string()));
        }

        // Files that lie side by side may count on that, so a call's paths move together or not at all.
        let mut planned_edits: HashMap<usize, usize> = HashMap::new();
        for task in &self.tasks {
            if let Choice::InBlock(planned) = &task.choice {
                *planned_edits.entry(planned.line).or_default() += planned.edits.len();
            }
        }
        for Task { subject, choice } in &mut self.tasks {
            if let (Subject::Paths(group), Choice::InBlock(planned)) = (subject, &choice)
                && planned_edits[&planned.line] < planned.edits_in_call
            {
                let instead = chooser.unsafe_move(group, &Risk::OthersStay);
                *choice = instead.unwrap_or_else(|reason| Choice::Withheld(reason.to_string()));
            }
        }
    }

    pub fn repairs(self, style: FixStyle) -> Vec<Repair> {
        let Some(page) = &self.page else { return vec![Repair::Manual; self.of_findings.len()] };
        let (mut blocks, mut rewritten): (HashMap<_, Vec<_>>, BTreeMap<_, Vec<_>>) = Default::default();
        for task in &self.tasks {
            match &task.choice {
                Choice::InBlock(planned) => blocks.entry(planned.line).or_default().push(planned),
                Choice::Placeholder { rewrites, sharing, .. } => {
                    rewritten.entry(*sharing).or_default().extend(rewrites)
                }
                _ => {}
            }
        }
        let preambles: HashMap<_, _> = blocks
            .into_iter()
            .map(|(line, moves)| (line, safe::preamble(page, &moves, &self.variable)))
            .collect();
        let mut directories: BTreeMap<Sharing, (Directory, Vec<Edit>)> = BTreeMap::new();
        for (sharing, rewrites) in rewritten {
            let directory =
                Directory::new(page, sharing, style, directories.values().next().map(|(taken, _)| taken));
            let introduction = directory.introduce(page, rewrites.into_iter());
            directories.insert(sharing, (directory, introduction));
        }

        let safe = |edits| Repair::Fix(Fix { edits, risk: None, hand_off: None });
        let repair = |task: usize| match &self.tasks[task].choice {
            Choice::Withheld(reason) => Repair::Withheld(reason.clone()),
            Choice::Template { edits, risk } => Repair::Fix(Fix {
                edits: edits.clone(),
                risk: risk.as_ref().map(Risk::to_string),
                hand_off: None,
            }),
            Choice::InBlock(planned) => {
                safe([&preambles[&planned.line]].into_iter().chain(&planned.edits).cloned().collect())
            }
            Choice::Placeholder { rewrites, risk, sharing, hand_off } => {
                let (directory, introduction) = &directories[sharing];
                let edits = introduction
                    .iter()
                    .cloned()
                    .chain(rewrites.iter().map(|rewrite| directory.edit(rewrite)))
                    .collect();
                Repair::Fix(Fix { edits, risk: Some(risk.clone()), hand_off: *hand_off })
            }
        };
        self.of_findings.iter().map(|task| task.map_or(Repair::Manual, repair)).collect()
    }
}

impl Task<'_> {
    pub fn families(&self) -> &[Family] {
        if let Subject::Paths(group) = &self.subject { &group.families } else { &[] }
    }
}
