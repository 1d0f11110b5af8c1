//! The repairs in one file, where those that need the same line or sentence share it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::choice::{Choice, Chooser, MAX_SEARCHES, Subject};
use super::group::Page;
use super::hosts::Hosts;
use super::neighbours::Neighbours;
use super::placeholder::{Directory, Sharing};
use super::safe::{self, Planner};
use super::{Edit, Fix, MOVABLE, Repair, Risk, Withheld};
use crate::config::FixStyle;
use crate::lint::finding::{Confidence, Finding};
use crate::lint::index::Index;
use crate::lint::name::{Family, Name};

/// The default is a plan that failed, and gives no repairs.
#[derive(Default)]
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
    pub fn new(index: &'p Index, findings: &'p [Finding]) -> Self {
        let has_no_fix =
            |finding| movable_path(finding).is_none() && other_subject(finding).is_none();
        if index.files[findings[0].site.file].is_code() || findings.iter().all(has_no_fix) {
            return Self {
                of_findings: vec![None; findings.len()],
                ..Self::default()
            };
        }
        let page = Page::new(index, findings[0].site.file);
        let outside_temp = findings
            .iter()
            .filter_map(movable_path)
            .filter(|name| !name.is_in_temp());
        let groups = page.groups(&outside_temp.take(MAX_SEARCHES).collect::<Vec<_>>());
        let group_of: HashMap<_, _> = (groups.iter().enumerate())
            .flat_map(|(number, group)| {
                group
                    .families
                    .iter()
                    .map(move |family| (family.clone(), number))
            })
            .collect();

        let mut groups: Vec<_> = groups.into_iter().map(Some).collect();
        let (mut tasks, mut task_of_group) = (Vec::new(), HashMap::new());
        let mut add = |subject| {
            tasks.push(Task {
                subject,
                choice: Choice::Withheld(Withheld::InternalError),
            });
            tasks.len() - 1
        };
        let task_for = |finding| {
            let Some(name) = movable_path(finding) else {
                return other_subject(finding).map(&mut add);
            };
            let group = *group_of.get(&name.family())?;
            task_of_group.extend(
                groups[group]
                    .take()
                    .map(|taken| (group, add(Subject::Paths(taken)))),
            );
            task_of_group.get(&group).copied()
        };
        let of_findings = findings.iter().map(task_for).collect();
        Self {
            variable: safe::unused_variable(&page),
            page: Some(page),
            tasks,
            of_findings,
        }
    }

    pub fn file(&self) -> Option<usize> {
        self.page.as_ref().map(|page| page.number)
    }

    pub fn families(&self) -> impl Iterator<Item = &Family> {
        self.tasks.iter().flat_map(Task::families)
    }

    pub fn choose(&mut self, neighbours: &Neighbours, hosts: &Hosts, index: &Index) {
        let Some(page) = &self.page else { return };
        let file_name = |task: &Task<'p>| match &task.subject {
            Subject::Paths(group) => Some(group.accesses[0].name.file_name()),
            _ => None,
        };
        let names: Vec<_> = self
            .tasks
            .iter()
            .filter_map(file_name)
            .filter(|name| name.contains('.'))
            .collect();
        let planner = Planner::new(page, &names, &self.variable, neighbours, hosts);
        let mut chooser = Chooser {
            page,
            neighbours,
            index,
            planner,
            rewritten: BTreeSet::new(),
            searches: 0,
        };
        // A lost variable's repair replaces its `mktemp` call, so those come first.
        let (variables, others): (Vec<_>, Vec<_>) = self
            .tasks
            .iter_mut()
            .partition(|task| matches!(task.subject, Subject::Variable(_)));
        for task in variables.into_iter().chain(others) {
            task.choice = chooser
                .choose(&task.subject)
                .unwrap_or_else(Choice::Withheld);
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
                let instead = chooser.unsafe_move(group, Risk::OthersStay);
                *choice = instead.unwrap_or_else(Choice::Withheld);
            }
        }
    }

    pub fn repairs(self, style: FixStyle) -> Vec<Repair> {
        let Some(page) = &self.page else {
            return vec![Repair::Manual; self.of_findings.len()];
        };
        let (mut blocks, mut rewritten): (HashMap<_, Vec<_>>, BTreeMap<_, Vec<_>>) =
            Default::default();
        for task in &self.tasks {
            match &task.choice {
                Choice::InBlock(planned) => blocks.entry(planned.line).or_default().push(planned),
                Choice::Placeholder {
                    rewrites, sharing, ..
                } => rewritten.entry(*sharing).or_default().extend(rewrites),
                _ => {}
            }
        }
        let preambles: HashMap<_, _> = blocks
            .into_iter()
            .map(|(line, moves)| (line, safe::preamble(page, &moves, &self.variable)))
            .collect();
        let mut directories: BTreeMap<Sharing, (Directory, Vec<Edit>)> = BTreeMap::new();
        for (sharing, rewrites) in rewritten {
            let directory = Directory::new(
                page,
                sharing,
                style,
                directories.values().next().map(|(taken, _)| taken),
            );
            let introduction = directory.introduce(page, rewrites.into_iter());
            directories.insert(sharing, (directory, introduction));
        }

        let safe = |edits| {
            Repair::Fix(Fix {
                edits,
                risk: None,
                hand_off: None,
            })
        };
        let repair = |task: usize| match &self.tasks[task].choice {
            Choice::Withheld(reason) => Repair::Withheld(reason.clone()),
            Choice::Template { edits, risk } => Repair::Fix(Fix {
                edits: edits.clone(),
                risk: risk.clone(),
                hand_off: None,
            }),
            Choice::InBlock(planned) => safe(
                [&preambles[&planned.line]]
                    .into_iter()
                    .chain(&planned.edits)
                    .cloned()
                    .collect(),
            ),
            Choice::Placeholder {
                rewrites,
                risk,
                sharing,
                hand_off,
            } => {
                let (directory, introduction) = &directories[sharing];
                let edits = introduction
                    .iter()
                    .cloned()
                    .chain(rewrites.iter().map(|rewrite| directory.edit(rewrite)))
                    .collect();
                Repair::Fix(Fix {
                    edits,
                    risk: Some(risk.clone()),
                    hand_off: *hand_off,
                })
            }
        };
        self.of_findings
            .iter()
            .map(|task| task.map_or(Repair::Manual, repair))
            .collect()
    }
}

impl Task<'_> {
    pub fn families(&self) -> &[Family] {
        if let Subject::Paths(group) = &self.subject {
            &group.families
        } else {
            &[]
        }
    }
}

/// The path of a finding that goes away when that moves into a private directory.
fn movable_path<'p>(finding: &Finding<'p>) -> Option<&'p Name> {
    let is_spelled_out = finding
        .name
        .is_some_and(|name| !name.as_str().starts_with("${CLAUDE"));
    let is_working_data =
        finding.rule.id == "unqualified-output" && finding.variant.is_none() && is_spelled_out;
    let is_movable =
        |name: &&Name| name.is_in_temp() && MOVABLE.contains(&finding.rule.id.as_str());
    finding.name.filter(|name| {
        finding.confidence == Confidence::High && (is_working_data || is_movable(name))
    })
}

fn other_subject<'p>(finding: &'p Finding) -> Option<Subject<'p>> {
    let sites = [&finding.site].into_iter().chain(&finding.related);
    match finding.rule.id.as_str() {
        "lost-variable" => Some(Subject::Variable(&finding.resource)),
        "unportable-mktemp" => Some(Subject::Template(sites.map(|site| site.span).collect())),
        _ => None,
    }
}
