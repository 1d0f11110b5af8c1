//! A draft that is renamed into place stays beside its target, where the rename is atomic.

use super::Change;
use super::naming::{Naming, Topic};
use super::scene::{Scene, Touch};
use crate::catalog::commands::Effect;
use crate::lint::fix::group::{Group, Page};
use crate::lint::fix::{Edit, Risk, require};
use crate::lint::name::{Name, spelling};
use crate::lint::syntax::shell::order::Joint;
use crate::text::{self, words};

/// How far above a rename its target is looked for.
const LONGEST_COMMAND: usize = 1500;

/// Whether it is ever renamed over the file that it was made from, or is named after.
pub fn is_a_draft(page: &Page, group: &Group) -> bool {
    group.accesses.iter().any(|access| {
        let step = page.facts.steps[access.step].text.whole_span();
        let above = text::tail(
            page.source
                .get(step.start..access.span.start)
                .unwrap_or_default(),
            LONGEST_COMMAND,
        );
        let is_renamed = ["mv", "mv -f"]
            .iter()
            .any(|command| above.trim_end_matches([' ', '"']).ends_with(command));
        let after = page.source[access.span.end..].trim_start_matches([' ', '"']);
        let target = &after[..spelling::length(after)];
        let is_a_file = spelling::file_name(target).contains('.')
            || target.contains('$') && !target.ends_with('/');
        let is_named_after = !access.name.is_in_temp() && access.name.as_str().starts_with(target);
        is_renamed && is_a_file && (above.contains(target) || is_named_after)
    })
}

pub fn change(scene: &Scene, naming: &Naming) -> Result<Change, Risk> {
    let mut edits = Vec::new();
    for path in &scene.paths {
        require(path.mentions.len() == path.touches.len(), Risk::UseUnknown)?;
        for life in path
            .touches
            .split_inclusive(|touch| scene.program(touch) == "mv")
        {
            edits.extend(beside_its_target(scene, life, naming).ok_or(Risk::UseUnknown)?);
        }
    }
    Ok(Change {
        edits,
        programs: vec!["mktemp"],
        risk: Some(Risk::Narrower),
        ..Change::default()
    })
}

/// `… > DRAFT`, any `… >> DRAFT`, and then `mv DRAFT TARGET`.
fn beside_its_target(scene: &Scene, life: &[Touch], naming: &Naming) -> Option<Vec<Edit>> {
    let (rename, writes) = life.split_last()?;
    let write = writes.first()?;
    let (block, mover) = (&scene.block, scene.command(rename)?);
    let (index, writer) = block.holder(write.at)?;
    let redirected = |touch: &Touch| {
        let mut targets = scene
            .command(touch)?
            .redirects
            .iter()
            .map(|redirect| &redirect.target);
        targets.find(|target| target.contains(&touch.at))
    };
    let written: Vec<_> = writes.iter().map(redirected).collect::<Option<_>>()?;
    let [.., draft, target] = &mover.words[..] else {
        return None;
    };
    let target = block.text(target).trim_matches('"');
    let is_pair = write.access.effect == Effect::Overwrite
        && (writes.len() == 1 || is_added_to_at_once(scene, life))
        && block.runs(mover, "mv")
        && draft.contains(&rename.at);
    // `~` is not expanded between quotes.
    let target = target
        .strip_prefix("~/")
        .map_or(target.to_owned(), |below| format!("$HOME/{below}"));

    let peers = block.commands[..=index]
        .iter()
        .filter(|other| other.is_nested == writer.is_nested);
    let start = peers
        .rev()
        .find(|command| command.before == Joint::Sequence)?
        .range
        .start;
    let starts_its_line = block.code[text::line_start(block.code, start)..start]
        .trim()
        .is_empty();
    let named = words::variables(&target)
        .last()
        .filter(|(at, _)| !target[*at..].contains('/'));
    let topic = Topic::of(
        [&Name::parse(
            named.map_or(&target, |(_, variable)| variable),
        )]
        .into_iter(),
    );
    let variable = naming.variable(scene, &topic, ["tmp", "NEW"]);
    let make = format!(
        "{variable}=$(mktemp \"{target}.XXXXXX\"){}",
        scene.line_break(start)
    );
    let used = format!("\"${{{variable}:?}}\"");
    let is_plain = starts_its_line && !target.contains(['"', '\'', '\\', '*']);
    let uses = (written.into_iter().chain([draft])).map(|word| scene.replace(word, used.clone()));
    let made = Edit::insert(block.offset(start), make);
    (is_pair && is_plain).then(|| [made].into_iter().chain(uses).collect())
}

/// No other command comes between the first write and the rename, which might change what the target is.
fn is_added_to_at_once(scene: &Scene, life: &[Touch]) -> bool {
    let position = |touch: &Touch| scene.block.holder(touch.at).map(|(index, _)| index);
    let is_nested = |touch: &Touch| scene.command(touch).map(|command| command.is_nested);
    let follows = |pair: &[Touch]| {
        position(&pair[0]).map(|index| index + 1) == position(&pair[1])
            && is_nested(&pair[0]) == is_nested(&pair[1])
    };
    let mut additions = life[1..life.len() - 1].iter();
    additions.all(|touch| touch.access.effect == Effect::Append) && life.windows(2).all(follows)
}
