//! Statements that have a block.

use std::sync::Arc;

use super::{Builder, Built};
use crate::diagnostic::{SourceFile, Span};
use crate::syntax::grammar::{Nodes, Rule};
use crate::syntax::{Block, Expr, ExprKind, For, If, Name, Procedure, Settle, StatementKind};

/// A statement as far as its `{`.
pub enum Head {
    /// The earlier branches, and this one's condition unless it is the `else`.
    If(Vec<(Expr, Block)>, Option<Expr>),
    For(For),
    Repeat(Expr),
    Define(Name, Box<[Name]>),
    Settle(Settle),
    /// It has a mistake.
    Broken,
    /// It has a mistake and no `{`, so it may have no `}` either.
    Unopened,
}

impl Builder<'_> {
    pub fn head(&mut self, mut parts: Nodes) -> Built<Head> {
        let parts = &mut parts;
        Ok(match parts.pop().rule {
            Rule::IF => Head::If(Vec::new(), Some(self.value(parts)?)),
            Rule::FOR => {
                let variable = self.name(parts.pop());
                parts.accept(Rule::IN);
                let start = self.value(parts)?;
                let inclusive = parts.pop().rule == Rule::through;
                let (end, body) = (self.value(parts)?, Block::default());
                Head::For(For { variable, start, end, inclusive, body })
            }
            Rule::REPEAT => Head::Repeat(self.value(parts)?),
            Rule::DEFINE => {
                let name = self.name(parts.pop());
                let parameters = parts.filter(|part| part.rule == Rule::new_name);
                Head::Define(name, parameters.map(|parameter| self.name(parameter)).collect())
            }
            _ => {
                let (board, limit) = (self.board(parts.pop())?, self.until_stable(parts)?);
                Head::Settle(Settle { board, limit, otherwise: None })
            }
        })
    }

    /// Reads the `else` that follows the block `body` of `head`.
    pub fn next_branch(&mut self, head: Head, body: Block, mut parts: Nodes) -> Built<Head> {
        let keyword = parts.pop();
        let branches = match head {
            Head::If(mut branches, Some(condition)) => {
                branches.push((condition, body));
                branches
            }
            Head::Broken | Head::Unopened => return Ok(Head::Broken),
            _ => {
                return Err(self
                    .mistake(keyword.span, "this `else` does not follow an `if`")
                    .hint("write `if CONDITION { ... } else if CONDITION { ... } else { ... }`"));
            }
        };
        Ok(Head::If(branches, self.after(Rule::IF, &mut parts)?))
    }
}

impl Head {
    pub fn with_body(self, body: Block, file: &Arc<SourceFile>, span: Span) -> StatementKind {
        match self {
            Self::If(branches, None) => {
                StatementKind::If(Box::new(If { branches, otherwise: Some(body) }))
            }
            Self::If(mut branches, Some(condition)) => {
                branches.reserve_exact(1);
                branches.push((condition, body));
                StatementKind::If(Box::new(If { branches, otherwise: None }))
            }
            Self::For(head) => StatementKind::For(Box::new(For { body, ..head })),
            Self::Repeat(count) => StatementKind::Repeat(count, body),
            Self::Define(name, parameters) => {
                let file = file.clone();
                StatementKind::Define(Arc::new(Procedure { file, span, name, parameters, body }))
            }
            Self::Settle(head) => {
                StatementKind::Settle(Box::new(Settle { otherwise: Some(body), ..head }))
            }
            // It never runs, but its statements can still be checked.
            Self::Broken | Self::Unopened => {
                let never = Expr { span: Span::default(), kind: ExprKind::Number(0) };
                StatementKind::Repeat(never, body)
            }
        }
    }
}
