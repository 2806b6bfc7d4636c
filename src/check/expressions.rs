//! The kinds of expressions, as far as they show without running.

use super::checker::Checker;
use super::values::{Notation, Type};
use crate::diagnostic::Code;
use crate::syntax::{Expr, ExprKind, Operator, Origin, Question, Source, Transform};

impl<'a> Checker<'a> {
    pub fn expect(&mut self, wanted: Type, expr: &'a Expr) {
        let found = self.type_of(expr);
        self.require(wanted, found, expr);
    }

    /// Anything but cells, for which `advice` gives the hint from their source text.
    pub fn value(&mut self, expr: &'a Expr, advice: impl FnOnce(&str) -> String) {
        if self.type_of(expr) == Type::Cells {
            let mistake = self.error(Code::Type, expr.span, "expected a value, found cells");
            self.findings.add(mistake.hint(advice(self.file.slice(expr.span))));
        }
    }

    pub fn numbers(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expect(Type::Number, expr));
    }

    fn require(&mut self, wanted: Type, found: Type, expr: &Expr) {
        let hint = match (wanted, found) {
            _ if wanted == found => return,
            (Type::Faulty, _) | (_, Type::Faulty) => return,
            (Type::Cells, _) => {
                "compare cells with cells, or ask for a number such as `population`"
            }
            (Type::Condition, Type::Cells) => "compare them, as in `board B == pattern block`",
            (_, Type::Cells) => "ask for something, as in `board B population` or `board B rle`",
            (Type::Any, _) | (_, Type::Any) => return,
            (Type::Condition, _) => "compare it with something, as in `n > 0`",
            (Type::Text, _) => "put it in quotes; `\"{n}\"` is the text of a value",
            (Type::Number, Type::Text) => {
                "write a number without quotes; join text as `\"{a}{b}\"`"
            }
            (Type::Number, _) => "choose a number with `if`",
        };
        let message = format!("expected {}, found {}", wanted.noun(), found.noun());
        self.findings.add(self.error(Code::Type, expr.span, message).hint(hint));
    }

    pub fn type_of(&mut self, expr: &'a Expr) -> Type {
        match &expr.kind {
            ExprKind::Number(_) | ExprKind::Big(_) => Type::Number,
            ExprKind::Text(_) => Type::Text,
            ExprKind::Template(template) => {
                template.parts.iter().for_each(|part| self.expect(Type::Any, part));
                Type::Text
            }
            ExprKind::Variable(name) => self.variable(name, expr.span),
            ExprKind::Negate(operand) => {
                self.expect(Type::Number, operand);
                Type::Number
            }
            ExprKind::Not(operand) => {
                self.expect(Type::Condition, operand);
                Type::Condition
            }
            ExprKind::Binary(operator, operands) => self.binary(*operator, operands),
            ExprKind::Query(query) => {
                self.source(&query.source);
                self.question(&query.question)
            }
            ExprKind::Source(source) => {
                self.source(source);
                Type::Cells
            }
        }
    }

    fn binary(&mut self, operator: Operator, [left, right]: &'a [Expr; 2]) -> Type {
        use Operator::*;
        let found = [self.type_of(left), self.type_of(right)];
        let (wanted, result) = match operator {
            Add if found.contains(&Type::Text) => {
                let mistake =
                    self.error(Code::Type, left.span.to(right.span), "text cannot be added");
                self.findings.add(mistake.hint("join it with braces, as in `\"total: {n}\"`"));
                return Type::Faulty;
            }
            Add | Subtract | Multiply | Divide | Remainder | Power => (Type::Number, Type::Number),
            And | Or => (Type::Condition, Type::Condition),
            Matches | Covers | Contains => (Type::Cells, Type::Condition),
            Equal | NotEqual if found[0] == Type::Cells && found[1] == Type::Cells => {
                return Type::Condition;
            }
            _ if found[1] == Type::Faulty => return Type::Condition,
            _ if found[0] == Type::Cells => (Type::Any, Type::Condition),
            _ => (found[0], Type::Condition),
        };
        self.require(wanted, found[0], left);
        self.require(wanted, found[1], right);
        result
    }

    fn question(&mut self, question: &'a Question) -> Type {
        use Question::*;
        match question {
            Cell(at) => self.numbers(at),
            Period(Some(limit)) | Dx(Some(limit)) | Dy(Some(limit)) | Apgcode(Some(limit)) => {
                self.count(limit, "a limit");
            }
            Count(what) => self.expect(Type::Text, what),
            _ => {}
        }
        match question {
            Population | Generation | Left | Top | Width | Height | Cell(_) => Type::Number,
            Period(_) | Dx(_) | Dy(_) | Count(_) => Type::Number,
            Rule | Rle | Apgcode(_) | Census | Turn | Moves | Status | Winner | Fen => Type::Text,
        }
    }

    pub fn source(&mut self, source: &'a Source) {
        match &source.origin {
            Origin::Board(board) => self.read(board),
            Origin::Literal(literal) => self.literal(literal),
            Origin::File(path) => self.expect(Type::Text, path),
            Origin::Rle(runs) => self.notation(Notation::Rle, runs),
            Origin::Apgcode(code) => self.notation(Notation::Apgcode, code),
            Origin::Pattern(name) => self.pattern(name),
            Origin::Random(size, random) => {
                self.size(&**size);
                self.random(random);
            }
        }
        for transform in &source.transforms {
            match transform {
                Transform::Rect(rect) => self.rect(rect),
                Transform::Rotate(angle, about) => {
                    self.angle(angle);
                    self.numbers(about.iter().flatten());
                }
                Transform::Flip(_, about) => self.numbers(about.iter().flatten()),
                Transform::Shift(by) => self.numbers(by),
                Transform::After(generations) => self.expect(Type::Number, generations),
            }
        }
    }
}
