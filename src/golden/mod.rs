//! Comparing a run's output with an earlier one, or with its golden file.

mod diff;

pub use diff::{Diff, Mark};
