//! From how much a definition is used to how much it explains. Everything calls a small helper, and nobody learns
//! anything from it; nothing calls `main`.

use super::tags::{self, Tags};

/// A definition of this many lines gets its score as it is.
const USUAL_LINES: f64 = 25.0;
/// A file that uses this many definitions of others is half way from a toolbox to a part of the design.
const USUAL_USES: f64 = 8.0;
/// What each definition costs the next best of its file, so that the map covers many files.
const CROWDING: f64 = 0.25;

/// `uses` is how many definitions of other files this one uses.
pub fn weigh(tags: &Tags, is_entry: bool, uses: usize, scores: &mut [f64]) {
    let standing = 0.3 + uses as f64 / (uses as f64 + USUAL_USES);
    for (score, lines) in scores.iter_mut().zip(extents(tags)) {
        let substance = (f64::from(lines) / USUAL_LINES).clamp(0.1, 4.0).powf(0.6);
        *score = score.powf(0.6) * substance * standing;
    }

    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    for (better, index) in order.into_iter().enumerate() {
        scores[index] /= 1.0 + CROWDING * better as f64;
    }

    let main = tags::name("main");
    let start = tags.definitions.iter().position(|it| it.name == main);
    if let Some(index) = start.filter(|_| is_entry) {
        scores[index] = f64::INFINITY;
    }
}

/// The lines from each definition to the next. Those of a type include its methods'.
fn extents(tags: &Tags) -> Vec<u32> {
    let ends = tags
        .definitions
        .iter()
        .skip(1)
        .map(|next| next.line)
        .chain([tags.last_line + 1]);
    let mut extents: Vec<_> = (tags.definitions.iter().zip(ends))
        .map(|(definition, end)| end.saturating_sub(definition.line))
        .collect();
    for (method, owner) in tags.owners() {
        extents[owner] += extents[method];
    }
    extents
}
