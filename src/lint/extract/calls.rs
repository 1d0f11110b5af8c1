//! How far the readers follow a script into its own functions.

const MAX_OPEN_CALLS: usize = 4;

/// How often the body of one function has been read, and may be read anew for other arguments.
pub struct Calls {
    read: usize,
    most: usize,
}

impl Calls {
    /// For a function that is never to be read.
    pub const SPENT: Self = Self { read: 1, most: 0 };
    pub const FEW: Self = Self { read: 0, most: 8 };
    /// For a wrapper, which is short and runs another command each time.
    pub const MANY: Self = Self { read: 0, most: 32 };

    pub fn is_unread(&self) -> bool {
        self.read == 0
    }

    /// Whether to read it for one more call, whose arguments `may_differ` in a way that matters.
    pub fn admit(&mut self, may_differ: bool, open_calls: usize) -> bool {
        let is_due = self.is_unread() || may_differ && self.read < self.most;
        let is_admitted = is_due && open_calls < MAX_OPEN_CALLS;
        self.read += usize::from(is_admitted);
        is_admitted
    }
}
