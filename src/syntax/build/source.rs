//! Boards, sources, and the questions that they are asked.

use super::{Builder, Built};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::pattern::Orientation;
use crate::syntax::grammar::{Node, Nodes, Rule};
use crate::syntax::{
    BoardKind, BoardRef, Expr, ExprKind, Literal, Origin, Query, Question, Source, Transform,
};

impl Builder<'_> {
    pub(super) fn board(&mut self, mut node: Node) -> Built<BoardRef> {
        node.children.accept(Rule::BOARD);
        let board = node.children.pop();
        let kind = match board.rule {
            Rule::board_name => BoardKind::Named(self.name(board).symbol),
            Rule::group => BoardKind::Computed(Box::new(self.atom(board)?)),
            _ => match self.number(board.span)? {
                ExprKind::Number(number) => BoardKind::Number(number.unsigned_abs()),
                _ => {
                    let past = limits::exceeded("board number", i64::MAX).hint("give it a name");
                    return Err(Diagnostic::from(past).at(self.file, board.span));
                }
            },
        };
        Ok(BoardRef { span: board.span, kind })
    }

    /// A source, a question about one, or just something in parentheses.
    pub(super) fn operand(&mut self, node: Node) -> Built<Expr> {
        let mut parts = node.children;
        if let Some(group) = { parts }.accept(Rule::group).filter(|group| group.span == node.span) {
            return self.atom(group);
        }
        let source = self.source(&mut parts)?;
        let kind = match parts.next() {
            Some(keyword) => {
                let question = self.question(keyword, &mut parts)?;
                ExprKind::Query(Box::new(Query { source, question }))
            }
            None => ExprKind::Source(Box::new(source)),
        };
        Ok(Expr { span: node.span, kind })
    }

    pub(super) fn source(&mut self, parts: &mut Nodes) -> Built<Source> {
        let all = *parts;
        let first = parts.pop();
        let mut transforms = Vec::new();
        let origin = match first.rule {
            Rule::board => Origin::Board(self.board(first)?),
            Rule::literal => Origin::Literal(self.literal(first)?),
            Rule::FILE => Origin::File(self.value(parts)?),
            Rule::RLE if parts.peek() == Some(Rule::literal) => {
                Origin::Rle(self.atom(parts.pop())?)
            }
            Rule::RLE => Origin::Rle(self.value(parts)?),
            Rule::APGCODE => Origin::Apgcode(self.value(parts)?),
            Rule::PATTERN => Origin::Pattern(self.value(parts)?),
            Rule::RANDOM => {
                Origin::Random(Box::new(self.pair(parts)?), self.random_options(parts)?)
            }
            _ => {
                let ExprKind::Source(inner) = self.atom(first)?.kind else {
                    return Err(self
                        .mistake(first.span, "these parentheses hold a value, not cells")
                        .hint("name some cells, as in `(board main after 10)`"));
                };
                transforms = inner.transforms.into_vec();
                inner.origin
            }
        };
        while let Some(transform) = self.transform(parts)? {
            transforms.reserve_exact(transforms.len().max(1));
            transforms.push(transform);
        }
        let last = all.take(all.count() - { *parts }.count()).last().unwrap_or(first);
        Ok(Source { span: first.span.to(last.span), origin, transforms: transforms.into() })
    }

    fn transform(&mut self, parts: &mut Nodes) -> Built<Option<Transform>> {
        let Some(rule @ (Rule::RECT | Rule::ROTATE | Rule::FLIP | Rule::SHIFT | Rule::AFTER)) =
            parts.peek()
        else {
            return Ok(None);
        };
        parts.pop();
        Ok(Some(match rule {
            Rule::RECT => Transform::Rect(self.rect(parts)?),
            Rule::ROTATE => Transform::Rotate(self.value(parts)?, self.about(parts)?),
            Rule::FLIP => {
                let mirror = match parts.pop().rule {
                    Rule::X => Orientation::FLIP_X,
                    Rule::Y => Orientation::FLIP_Y,
                    _ => Orientation::FLIP_DIAGONAL,
                };
                Transform::Flip(mirror, self.about(parts)?)
            }
            Rule::SHIFT => Transform::Shift(self.pair(parts)?),
            _ => Transform::After(self.value(parts)?),
        }))
    }

    fn about(&mut self, parts: &mut Nodes) -> Built<Option<[Expr; 2]>> {
        parts.accept(Rule::ABOUT).map(|_| self.pair(parts)).transpose()
    }

    fn question(&mut self, keyword: Node, parts: &mut Nodes) -> Built<Question> {
        Ok(match keyword.rule {
            Rule::POPULATION => Question::Population,
            Rule::GENERATION => Question::Generation,
            Rule::LEFT => Question::Left,
            Rule::TOP => Question::Top,
            Rule::WIDTH => Question::Width,
            Rule::HEIGHT => Question::Height,
            Rule::CELL => Question::Cell(self.pair(parts)?),
            Rule::RULE => Question::Rule,
            Rule::RLE => Question::Rle,
            Rule::PERIOD => Question::Period(self.after(Rule::LIMIT, parts)?),
            Rule::DX => Question::Dx(self.after(Rule::LIMIT, parts)?),
            Rule::DY => Question::Dy(self.after(Rule::LIMIT, parts)?),
            Rule::APGCODE => Question::Apgcode(self.after(Rule::LIMIT, parts)?),
            Rule::COUNT => Question::Count(self.value(parts)?),
            Rule::CENSUS => Question::Census,
            Rule::TURN => Question::Turn,
            Rule::MOVES => Question::Moves,
            Rule::STATUS => Question::Status,
            Rule::WINNER => Question::Winner,
            _ => Question::Fen,
        })
    }

    pub(super) fn literal(&self, node: Node) -> Built<Box<Literal>> {
        Literal::decode(self.file, node.span).map(Box::new).map_err(|problem| {
            let culprit = problem.range.clone().map_or(node.span, Span::from);
            Diagnostic::from(problem).at(self.file, culprit)
        })
    }
}
