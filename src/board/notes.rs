//! The words that come with a pattern.

/// Name, author and comments. Each is empty if there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    pub name: String,
    pub author: String,
    /// Whole lines, each with its newline.
    pub comments: String,
}
