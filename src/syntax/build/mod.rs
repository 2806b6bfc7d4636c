//! From the grammar's nodes to the tree. Each function reads the nodes of the rule it is named for.

mod action;
mod block;
mod expression;
mod source;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::grammar::{Node, Nodes, Rule};
use super::{
    Action, Expr, ExprKind, Include, Name, Query, Question, Recording, Settle, StatementKind,
    Symbol,
};
use crate::diagnostic::{Code, Diagnostic, SourceFile, Span};

pub use block::Head;

type Built<T> = Result<T, Diagnostic>;

/// How many recent names and texts are shared. A larger table would outgrow the processor's cache.
const SYMBOLS: usize = 1 << 12;

pub struct Builder<'a> {
    file: &'a Arc<SourceFile>,
    symbols: FxHashSet<Symbol>,
}

impl<'a> Builder<'a> {
    pub fn new(file: &'a Arc<SourceFile>) -> Self {
        Self { file, symbols: FxHashSet::default() }
    }

    pub fn statement(&mut self, mut parts: Nodes) -> Built<StatementKind> {
        let first = parts.pop();
        let parts = &mut parts;
        Ok(match first.rule {
            Rule::board => {
                let board = self.board(first)?;
                let action =
                    if parts.peek().is_some() { self.action(parts)? } else { Action::Show };
                StatementKind::Board(board, action)
            }
            Rule::STEP => {
                let board = self.board(parts.pop())?;
                if parts.peek() == Some(Rule::UNTIL) {
                    let limit = self.until_stable(parts)?;
                    StatementKind::Settle(Box::new(Settle { board, limit, otherwise: None }))
                } else {
                    StatementKind::Step(board, self.optional(parts)?)
                }
            }
            Rule::REWIND => StatementKind::Rewind(self.board(parts.pop())?, self.optional(parts)?),
            Rule::ECHO => StatementKind::Echo(parts.pop().rule == Rule::ON),
            Rule::PRINT => match parts.accept(Rule::TALLY) {
                Some(_) => StatementKind::PrintTally(self.name(parts.pop())),
                None => StatementKind::Print(self.value(parts)?),
            },
            Rule::EXPECT => StatementKind::Expect(self.value(parts)?),
            Rule::IDENTIFY => StatementKind::Identify(self.board(parts.pop())?),
            Rule::CENSUS => {
                let board = self.board(parts.pop())?;
                StatementKind::Census(board, parts.nth(1).map(|tally| self.name(tally)))
            }
            Rule::TALLY => StatementKind::Tally(self.name(parts.pop()), self.value(parts)?),
            Rule::ANIMATE => StatementKind::Animate(self.recording(parts)?),
            Rule::PLOT => StatementKind::Plot(self.recording(parts)?),
            Rule::INCLUDE => StatementKind::Include(self.include(parts)?),
            Rule::LET => {
                let name = self.name(parts.pop());
                parts.accept(Rule::assign);
                StatementKind::Let(name, self.value(parts)?)
            }
            Rule::LOCAL => {
                parts.accept(Rule::BOARD);
                StatementKind::Local(self.name(parts.pop()))
            }
            Rule::BREAK => StatementKind::Break,
            Rule::CONTINUE => StatementKind::Continue,
            Rule::name if parts.accept(Rule::assign).is_some() => {
                StatementKind::Assign(self.name(first), self.value(parts)?)
            }
            Rule::name => {
                let name = self.name(first);
                let arguments = parts.filter(|part| part.rule == Rule::expression);
                let arguments = arguments.map(|argument| self.expression(argument));
                StatementKind::Call(name, arguments.collect::<Built<_>>()?)
            }
            _ => StatementKind::Print(self.lone_query(first)?),
        })
    }

    /// The limit, if there is one.
    fn until_stable(&mut self, parts: &mut Nodes) -> Built<Option<Expr>> {
        parts.accept(Rule::UNTIL);
        parts.accept(Rule::STABLE);
        self.after(Rule::LIMIT, parts)
    }

    fn recording(&mut self, parts: &mut Nodes) -> Built<Box<Recording>> {
        let (board, count) = (self.board(parts.pop())?, self.value(parts)?);
        parts.accept(Rule::TO);
        let (path, options) = (self.value(parts)?, self.picture_options(parts)?);
        Ok(Box::new(Recording { board, count, path, options }))
    }

    fn include(&mut self, parts: &mut Nodes) -> Built<Box<Include>> {
        let Expr { span, kind } = self.atom(parts.pop())?;
        let ExprKind::Text(symbol) = kind else {
            return Err(self
                .mistake(span, "the name of an included file cannot be computed")
                .hint("files are included before the script runs, so write the name out"));
        };
        Ok(Box::new(Include { path: Name { span, symbol }, included: None }))
    }

    fn lone_query(&mut self, node: Node) -> Built<Expr> {
        let query = self.operand(node)?;
        if let ExprKind::Query(query) = &query.kind
            && let Query { source, question: Question::Width | Question::Height } = &**query
            && node.children.peek() == Some(Rule::board)
            && source.transforms.is_empty()
        {
            let keyword = node.children.last().map_or(node.span, |keyword| keyword.span);
            let (word, line) = (self.file.slice(keyword), self.file.slice(node.span));
            return Err(self
                .mistake(keyword, format!("`{word}` needs a number"))
                .hint(format!("set it with `{line} 20`, or show it with `print {line}`")));
        }
        Ok(query)
    }

    fn name(&mut self, node: Node) -> Name {
        Name { span: node.span, symbol: self.symbol(self.file.slice(node.span)) }
    }

    fn symbol(&mut self, text: &str) -> Symbol {
        self.symbols.get(text).cloned().unwrap_or_else(|| {
            if self.symbols.len() == SYMBOLS {
                self.symbols.clear();
            }
            let symbol = Symbol::from(text);
            self.symbols.insert(symbol.clone());
            symbol
        })
    }

    fn mistake(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Code::Syntax, message).at(self.file, span)
    }
}
