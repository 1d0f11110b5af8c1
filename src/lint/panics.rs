//! One file must not cost the report on the others.

use std::panic::{self, AssertUnwindSafe};

/// `None` if the work panicked.
pub fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_ends_only_its_own_work() {
        assert_eq!(
            [super::contained(|| panic!("a bug")), super::contained(|| 1)],
            [None, Some(1)]
        );
    }
}
