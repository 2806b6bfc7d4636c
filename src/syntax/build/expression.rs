//! Expressions and arguments, by precedence climbing.

use dashu_int::ops::BitTest;

use super::{Builder, Built};
use crate::diagnostic::{Diagnostic, Span, quoted};
use crate::limits;
use crate::pattern::Int;
use crate::syntax::grammar::{Node, Nodes, Rule};
use crate::syntax::literal::QUOTES;
use crate::syntax::{Expr, ExprKind, Operator, Template};

/// How tightly an operator holds its operands.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grip {
    None,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
}

impl Builder<'_> {
    /// The next node, which is an expression or an argument.
    pub(super) fn value(&mut self, parts: &mut Nodes) -> Built<Expr> {
        self.expression(parts.pop())
    }

    pub(super) fn optional(&mut self, parts: &mut Nodes) -> Built<Option<Expr>> {
        parts.next().map(|node| self.expression(node)).transpose()
    }

    /// The value after `keyword`, if that comes next.
    pub(super) fn after(&mut self, keyword: Rule, parts: &mut Nodes) -> Built<Option<Expr>> {
        parts.accept(keyword).map(|_| self.value(parts)).transpose()
    }

    pub(super) fn pair(&mut self, parts: &mut Nodes) -> Built<[Expr; 2]> {
        Ok([self.apart(parts)?, self.value(parts)?])
    }

    pub(super) fn rect(&mut self, parts: &mut Nodes) -> Built<[Expr; 4]> {
        Ok([self.apart(parts)?, self.apart(parts)?, self.apart(parts)?, self.value(parts)?])
    }

    /// An argument that another follows. `a-1` is not taken for the two arguments `a` and `-1`.
    fn apart(&mut self, parts: &mut Nodes) -> Built<Expr> {
        let (this, next) = (parts.pop(), { *parts }.pop());
        if this.span.end == next.span.start && next.children.peek() == Some(Rule::sign) {
            let both = this.span.to(next.span);
            let bracketed = format!("({})", self.file.slice(both));
            return Err(self.mistake(both, "arithmetic in an argument needs parentheses").hint(
                format!("write {}, or put a space between two arguments", quoted(&bracketed)),
            ));
        }
        self.expression(this)
    }

    pub(super) fn expression(&mut self, mut node: Node) -> Built<Expr> {
        Ok(self.operation(&mut node.children, Grip::None)?.0)
    }

    /// Takes operators that grip more tightly than `outer`. The span includes any parentheses.
    fn operation(&mut self, parts: &mut Nodes, outer: Grip) -> Built<(Expr, Span)> {
        let (mut left, mut span) = self.term(parts, outer)?;
        let mut compared = false;
        while let Some((operator, grip)) = parts.peek().map(infix).filter(|it| it.1 > outer) {
            let sign = parts.pop();
            if grip == Grip::Comparison && std::mem::replace(&mut compared, true) {
                return Err(self
                    .mistake(sign.span, "comparisons do not chain")
                    .hint("join them with `and`, as in `a < b and b < c`"));
            }
            let (right, end) =
                self.operation(parts, if grip == Grip::Power { Grip::Sign } else { grip })?;
            span = span.to(end);
            left = Expr { span, kind: ExprKind::Binary(operator, Box::new([left, right])) };
        }
        Ok((left, span))
    }

    fn term(&mut self, parts: &mut Nodes, outer: Grip) -> Built<(Expr, Span)> {
        let first = parts.pop();
        let grip = match first.rule {
            Rule::NOT if outer > Grip::Not => outer,
            Rule::NOT => Grip::Not,
            Rule::negate | Rule::sign => Grip::Sign,
            _ => return Ok((self.atom(first)?, first.span)),
        };
        let (operand, end) = self.operation(parts, grip)?;
        let kind = match operand.kind {
            _ if first.rule == Rule::NOT => ExprKind::Not(Box::new(operand)),
            ExprKind::Number(number) => ExprKind::Number(-number),
            _ => ExprKind::Negate(Box::new(operand)),
        };
        let span = first.span.to(end);
        Ok((Expr { span, kind }, span))
    }

    pub(super) fn atom(&mut self, mut node: Node) -> Built<Expr> {
        let kind = match node.rule {
            Rule::number => self.number(node.span)?,
            Rule::name => ExprKind::Variable(self.name(node).symbol),
            Rule::text => self.text(node)?,
            Rule::operand => return self.operand(node),
            Rule::group | Rule::insertion => {
                node.children.pop();
                return self.value(&mut node.children);
            }
            Rule::literal => {
                let quoted = self.file.slice(node.span);
                ExprKind::Text(quoted[QUOTES.len()..quoted.len() - QUOTES.len()].into())
            }
            Rule::characters => ExprKind::Text(self.symbol(&unescape(self.file.slice(node.span)))),
            _ => ExprKind::Text(self.name(node).symbol),
        };
        Ok(Expr { span: node.span, kind })
    }

    fn text(&mut self, node: Node) -> Built<ExprKind> {
        let pieces = node.children.filter(|piece| piece.rule != Rule::end_quote);
        if pieces.clone().any(|piece| piece.rule == Rule::insertion) {
            let parts = pieces.map(|piece| self.atom(piece)).collect::<Built<_>>()?;
            return Ok(ExprKind::Template(Box::new(Template { parts })));
        }
        let quoted = self.file.slice(node.span);
        Ok(ExprKind::Text(self.symbol(&unescape(&quoted[1..quoted.len() - 1]))))
    }

    pub(super) fn number(&self, span: Span) -> Built<ExprKind> {
        let text = self.file.slice(span);
        let small = text.bytes().filter(u8::is_ascii_digit).try_fold(0_i64, |number, digit| {
            number.checked_mul(10)?.checked_add(i64::from(digit - b'0'))
        });
        if let Some(number) = small {
            return Ok(ExprKind::Number(number));
        }
        // A digit is more than three bits, so this spares converting a huge number.
        Some(text.replace('_', ""))
            .filter(|digits| digits.len() <= limits::INTEGER_BITS / 3)
            .and_then(|digits| digits.parse::<Int>().ok())
            .filter(|number| number.bit_len() <= limits::INTEGER_BITS)
            .map(|number| ExprKind::Big(Box::new(number)))
            .ok_or_else(|| {
                let limit = format!("{} bits", limits::INTEGER_BITS);
                Diagnostic::from(limits::exceeded("integer size", limit)).at(self.file, span)
            })
    }
}

fn infix(rule: Rule) -> (Operator, Grip) {
    match rule {
        Rule::OR => (Operator::Or, Grip::Or),
        Rule::AND => (Operator::And, Grip::And),
        Rule::equal => (Operator::Equal, Grip::Comparison),
        Rule::not_equal => (Operator::NotEqual, Grip::Comparison),
        Rule::less => (Operator::Less, Grip::Comparison),
        Rule::less_or_equal => (Operator::LessOrEqual, Grip::Comparison),
        Rule::greater => (Operator::Greater, Grip::Comparison),
        Rule::greater_or_equal => (Operator::GreaterOrEqual, Grip::Comparison),
        Rule::MATCHES => (Operator::Matches, Grip::Comparison),
        Rule::COVERS => (Operator::Covers, Grip::Comparison),
        Rule::CONTAINS => (Operator::Contains, Grip::Comparison),
        Rule::plus => (Operator::Add, Grip::Sum),
        Rule::minus => (Operator::Subtract, Grip::Sum),
        Rule::times => (Operator::Multiply, Grip::Product),
        Rule::divide => (Operator::Divide, Grip::Product),
        Rule::remainder => (Operator::Remainder, Grip::Product),
        _ => (Operator::Power, Grip::Power),
    }
}

fn unescape(written: &str) -> String {
    let mut text = String::with_capacity(written.len());
    let mut rest = written.chars().peekable();
    while let Some(c) = rest.next() {
        let escapes =
            |&next: &char| matches!((c, next), ('\\', '"' | '\\') | ('{', '{') | ('}', '}'));
        text.push(rest.next_if(escapes).unwrap_or(c));
    }
    text
}
