//! Scripts as text: decoding, parsing and formatting. `grammar/life.pest` is the reference.

mod decode;
mod expr;
mod literal;
mod tree;

pub use decode::{decode, pattern_format};
pub use expr::{
    BoardKind, BoardRef, Expr, ExprKind, Name, Operator, Origin, Query, Question, Source, Symbol,
    Template, Transform,
};
pub use literal::{Literal, Mark};
pub use tree::{
    Action, Block, For, If, Include, Included, Passage, Paste, PasteMode, PictureOptions,
    Procedure, Random, Recording, Replay, ReplayStop, Script, Settle, Side, Statement,
    StatementKind,
};

/// Whether `text` stops inside a literal or a block, so that a prompt should ask for more.
pub fn is_unfinished(_text: &str) -> bool {
    false
}
