/// The kind of a mistake. Golden files of failing scripts store these names, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    /// The script is not well formed.
    Syntax,
    /// An unknown, unused or repeated name.
    Name,
    /// A value of the wrong kind, or the wrong number of them.
    Type,
    /// A value out of range.
    Value,
    /// A board's size is missing, or cells do not fit it.
    Size,
    /// A rule or grid that is malformed or not supported.
    Rule,
    /// A pattern file or apgcode that is malformed, or a format that cannot hold a board.
    Pattern,
    /// A file that cannot be read or written.
    File,
    /// A pattern that does not settle or repeat where it has to.
    Unsettled,
    /// An illegal move, a bad record or a statement for the other kind of board.
    Game,
    /// An `expect` that does not hold.
    Expect,
    /// One of the documented limits.
    Limit,
    /// The memory budget.
    Memory,
    /// Ctrl-C, a timeout or a newer save.
    Stopped,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::Syntax => "syntax",
            Self::Name => "name",
            Self::Type => "type",
            Self::Value => "value",
            Self::Size => "size",
            Self::Rule => "rule",
            Self::Pattern => "pattern",
            Self::File => "file",
            Self::Unsettled => "unsettled",
            Self::Game => "game",
            Self::Expect => "expect",
            Self::Limit => "limit",
            Self::Memory => "memory",
            Self::Stopped => "stopped",
        }
    }
}
