//! The repairs in one file, where those that need the same line or sentence share it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::choice::{Choice, Chooser, MAX_SEARCHES};
use super::gemini::Gemini;
use super::grants::Grants;
use super::group::{Group, Page};
use super::in_blocks::Planner;
use super::neighbours::Neighbours;
use super::placeholder::{Directory, Sharing};
use super::{Fix, MOVABLE, Repair, Withheld, obstacles};
use crate::config::FixStyle;
use crate::lint::finding::{Confidence, Finding};
use crate::lint::index::Index;
use crate::lint::name::{Family, Key, Name};
use crate::text::Span;

/// Of the paths that a fix leaves in its blocks, it names this many.
const MAX_LEFT: usize = 5;

/// The default is a plan that failed, and gives no repairs.
#[derive(Default)]
pub struct FilePlan<'p> {
    /// `None` if no finding of the file could have a fix.
    page: Option<Page<'p>>,
    pub tasks: Vec<Task<'p>>,
    /// For each finding, the index of the task that repairs it.
    of_findings: Vec<Option<usize>>,
    /// The groups that have no finding.
    others: Vec<Group<'p>>,
    grants: Grants,
}

pub struct Task<'p> {
    subject: Subject<'p>,
    pub choice: Choice,
}

enum Subject<'p> {
    Paths(Group<'p>),
    Variable(&'p str),
    /// Each place where one `mktemp` template stands.
    Template(Vec<Span>),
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
            others: groups.into_iter().flatten().collect(),
            grants: Grants::All,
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

    /// `may_grant` if its `allowed-tools` can be extended.
    pub fn choose(
        &mut self,
        neighbours: &Neighbours,
        gemini: &Gemini,
        index: &Index,
        may_grant: bool,
    ) {
        let Some(page) = &self.page else { return };
        if let Err(reason) = obstacles::check_file(page) {
            self.tasks
                .iter_mut()
                .for_each(|task| task.choice = Choice::Withheld(reason.clone()));
            return;
        }
        self.grants = Grants::of(page, neighbours.ties.skill(page.number), may_grant);
        let (mut groups, mut of_groups, mut variables, mut templates) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for Task { subject, choice } in &mut self.tasks {
            match &*subject {
                Subject::Paths(group) => {
                    groups.push(group);
                    of_groups.push(choice);
                }
                Subject::Variable(lost) => variables.push((lost, choice)),
                Subject::Template(spans) => templates.push((spans, choice)),
            }
        }
        let mut chooser = Chooser {
            page,
            neighbours,
            index,
            grants: &self.grants,
            planner: Planner::new(page, &groups, neighbours, gemini, &self.grants),
            rewritten: BTreeSet::new(),
            searches: 0,
        };
        // A lost variable's repair rewrites each use, even within a temp path, so those come first.
        for (lost, choice) in variables {
            *choice = chooser.for_variable(lost).unwrap_or_else(Choice::Withheld);
        }
        for (spans, choice) in templates {
            *choice = chooser.for_template(spans).unwrap_or_else(Choice::Withheld);
        }
        for (choice, chosen) in of_groups
            .into_iter()
            .zip(chooser.for_paths(&groups, &self.others))
        {
            *choice = chosen;
        }
    }

    pub fn forget_shapes(&mut self) {
        self.page.iter_mut().for_each(Page::forget_shapes);
    }

    pub fn lacks_a_grant(&self) -> bool {
        self.tasks
            .iter()
            .any(|task| matches!(task.choice, Choice::Withheld(Withheld::NotGranted)))
    }

    pub fn repairs(self, style: FixStyle) -> Vec<Repair> {
        let Some(page) = &self.page else {
            return vec![Repair::Manual; self.of_findings.len()];
        };
        let (directories, left) = (self.directories(page, style), self.left(page));
        let repair = |task: usize| {
            let task = &self.tasks[task];
            let fix = match &task.choice {
                Choice::Withheld(reason) => return Repair::Withheld(reason.clone()),
                Choice::Ready(fix) => fix.clone(),
                Choice::Placeholder {
                    planned,
                    risk,
                    hand_off,
                } => Fix {
                    hand_off: *hand_off,
                    ..Fix::new(
                        directories[&planned.sharing].edits(planned),
                        Some(risk.clone()),
                    )
                },
            };
            let names: BTreeSet<_> = task.blocks(page).flat_map(|block| &left[&block]).collect();
            Repair::Fix(Fix {
                left: names
                    .into_iter()
                    .take(MAX_LEFT)
                    .map(|name| (*name).to_owned())
                    .collect(),
                ..fix
            })
        };
        self.of_findings
            .iter()
            .map(|task| task.map_or(Repair::Manual, repair))
            .collect()
    }

    fn directories(&self, page: &Page, style: FixStyle) -> BTreeMap<Sharing, Directory> {
        let mut moves: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for task in &self.tasks {
            if let Choice::Placeholder { planned, .. } = &task.choice {
                moves.entry(planned.sharing).or_default().push(planned);
            }
        }
        let mut directories = BTreeMap::new();
        for (sharing, moves) in moves {
            let directory = Directory::new(
                page,
                &moves,
                style,
                &self.grants,
                directories.values().next(),
            );
            directories.insert(sharing, directory);
        }
        directories
    }

    /// For each block that has a task, the shared temp paths that no fix moves.
    fn left(&self, page: &Page<'p>) -> HashMap<usize, Vec<&'p str>> {
        let fixed = self
            .tasks
            .iter()
            .filter(|task| !matches!(task.choice, Choice::Withheld(_)));
        let moved: HashSet<_> = fixed.flat_map(Task::families).collect();
        let stays = |name: &&Name| {
            name.is_in_temp() && name.key() < Key::PerRun && !moved.contains(&name.family())
        };
        let in_block = |block| {
            let names = page.accesses_in(block).map(|access| &access.name);
            (
                block,
                names
                    .filter(stays)
                    .take(MAX_LEFT)
                    .map(Name::as_str)
                    .collect(),
            )
        };
        let blocks: HashSet<_> = self
            .tasks
            .iter()
            .flat_map(|task| task.blocks(page))
            .collect();
        blocks.into_iter().map(in_block).collect()
    }
}

impl Task<'_> {
    pub fn families(&self) -> &[Family] {
        self.group().map_or(&[], |group| &group.families)
    }

    /// The code that it changes, in any language.
    fn blocks(&self, page: &Page) -> impl Iterator<Item = usize> {
        self.group().into_iter().flat_map(|group| group.code(page))
    }

    fn group(&self) -> Option<&Group<'_>> {
        if let Subject::Paths(group) = &self.subject {
            Some(group)
        } else {
            None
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
