//! Scripts as text: decoding, parsing and formatting. `grammar/life.pest` is the reference.

mod build;
mod decode;
mod expected;
mod expr;
mod format;
mod grammar;
mod habits;
mod highlight;
mod lines;
mod literal;
mod mistakes;
mod parse;
mod phrasebook;
mod rewrites;
mod scan;
mod shape;
mod strays;
#[cfg(test)]
mod tests;
mod tree;

pub use decode::{decode, pattern_format};
pub use expected::{Expected, Slot};
pub use expr::{
    BoardKind, BoardRef, Expr, ExprKind, Name, Operator, Origin, Query, Question, Source, Symbol,
    Template, Transform,
};
pub use format::format;
pub use grammar::is_letter;
pub use highlight::{Highlight, highlight};
pub use literal::{Literal, Mark};
pub use parse::{Parsed, is_unfinished, parse};
pub use phrasebook::{STATEMENTS, phrases};
pub use tree::{
    Action, Block, For, If, Include, Passage, Paste, PasteMode, PictureOptions, Procedure, Random,
    Recording, Replay, ReplayStop, Script, Settle, Side, Statement, StatementKind,
};
