//! `lossy-key`: a lock or a claim whose name two files can share.

use super::{Fault, Model};

pub fn check<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let files = model.files.iter().enumerate();
    files
        .flat_map(|(file, checked)| {
            checked.facts.derivations.iter().map(move |derivation| (file, derivation))
        })
        .map(|(file, derivation)| Fault::of_command("lossy-key", &derivation.key, file, derivation.span))
        .collect()
}
