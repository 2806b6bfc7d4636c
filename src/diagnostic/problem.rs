use std::ops::Range;

use super::Code;

/// The result of anything below the interpreter.
pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// An error or warning from code that does not know which file or statement it is working for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub code: Code,
    /// A fact, in lower case and with no full stop.
    pub message: String,
    /// The way forward.
    pub hint: Option<String>,
    /// The bytes at fault, within whatever text the failing function was given.
    pub range: Option<Range<usize>>,
}

impl Problem {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: None, range: None }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    pub fn at(mut self, range: Range<usize>) -> Self {
        self.range = Some(range);
        self
    }

    /// Re-bases the range, for a problem found in a slice that starts at `start`.
    pub fn offset(mut self, start: usize) -> Self {
        self.range = self.range.map(|range| range.start + start..range.end + start);
        self
    }
}
