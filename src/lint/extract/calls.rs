//! How far the readers follow a script into its own functions.

/// How often a body is read anew for other arguments, and how many calls may be open at once.
const MAX_CALLS: usize = 24;
const MAX_OPEN_CALLS: usize = 4;

/// How often the body of one function has been read.
#[derive(Default)]
pub struct Calls(usize);

impl Calls {
    /// For a function that is never to be read.
    pub const SPENT: Self = Self(MAX_CALLS);

    pub fn is_unread(&self) -> bool {
        self.0 == 0
    }

    /// Whether to read it for one more call, whose arguments `may_differ` in a way that matters.
    pub fn admit(&mut self, may_differ: bool, open_calls: usize) -> bool {
        let is_due = self.is_unread() || may_differ && self.0 < MAX_CALLS;
        let is_admitted = is_due && open_calls < MAX_OPEN_CALLS;
        self.0 += usize::from(is_admitted);
        is_admitted
    }
}
