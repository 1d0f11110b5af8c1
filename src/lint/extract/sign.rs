//! What speaks for or against a name being a run's own data. Readers note what they see, and `weigh` judges.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Changed,
    InCommand,
    SetInCommand,
    SetInScript,
    Labelled,
    Template,
    Ordered,
    Destination,
    ToBeRead,
    Handled,
    InReadme,
    Taught,
    Brought,
    OnlyLookedAt,
    SetUp,
    OthersFile,
    Instance,
    HoldsOthers,
    OnPurpose,
    DefinedAsOwn,
    Payload,
    MadeUp,
    Elided,
}

#[derive(Clone, Debug, Default)]
pub struct Signs(Vec<Sign>);

impl Signs {
    pub fn add(&mut self, sign: Sign) {
        if !self.has(sign) {
            self.0.push(sign);
        }
    }

    pub fn add_if(&mut self, holds: bool, sign: Sign) {
        if holds {
            self.add(sign);
        }
    }

    pub fn has(&self, sign: Sign) -> bool {
        self.0.contains(&sign)
    }

    pub fn iter(&self) -> impl Iterator<Item = Sign> {
        self.0.iter().copied()
    }
}
