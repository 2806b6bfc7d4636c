//! Arguments that are written out and plainly wrong. Computed ones are the interpreter's to judge.

use super::checker::Checker;
use super::names::Kind;
use crate::analysis::library;
use crate::diagnostic::{Code, Diagnostic, Problem, quoted};
use crate::limits;
use crate::render::Theme;
use crate::rule::RuleSpec;
use crate::syntax::{Expr, ExprKind, Operator, Symbol};

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Number,
    Text,
    Condition,
    Cells,
    /// Anything that a variable can hold, which is all but cells.
    Any,
}

impl Type {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Text => "text",
            Self::Condition => "a condition",
            Self::Cells => "cells",
            Self::Any => "a value",
        }
    }
}

impl<'a> Checker<'a> {
    /// A number that may not be negative, such as `what` = "a step count".
    pub fn count(&mut self, count: &'a Expr, what: &str) {
        if self.number(count).is_some_and(|count| count < 0) {
            let hint = match what {
                "a step count" => "write 0 or more; `step` goes forwards and `rewind` goes back",
                _ => "write 0 or more",
            };
            let problem = Problem::new(Code::Value, format!("{what} cannot be negative"));
            self.refuse(count, problem.hint(hint));
        }
    }

    /// One side, or both.
    pub fn size(&mut self, sides: &'a [Expr]) {
        const UNBOUNDED: &str = "a board with no size is an unbounded plane";
        let mut area = 1;
        sides.iter().for_each(|side| self.count(side, "a size"));
        for side in sides {
            let cells = constant(side).unwrap_or(0).max(0);
            if cells > limits::BOARD_SIDE.into() {
                let limit = format!("2^{} cells", limits::BOARD_SIDE.ilog2());
                return self.refuse(side, limits::exceeded("board side", limit).hint(UNBOUNDED));
            }
            area *= cells;
        }
        if let [width, height] = sides
            && area > limits::BOARD_AREA.into()
        {
            let limit = format!("2^{} cells", limits::BOARD_AREA.ilog2());
            let past = Diagnostic::from(limits::exceeded("board area", limit).hint(UNBOUNDED));
            self.findings.add(past.at(self.file, width.span.to(height.span)));
        }
    }

    pub fn rect(&mut self, [x, y, width, height]: &'a [Expr; 4]) {
        self.numbers([x, y]);
        self.count(width, "a width");
        self.count(height, "a height");
    }

    pub fn density(&mut self, density: &'a Expr) {
        if self.number(density).is_some_and(|percent| !(0..=100).contains(&percent)) {
            let problem = Problem::new(Code::Value, "a density is a percentage");
            self.refuse(density, problem.hint("write a number from 0 to 100"));
        }
    }

    pub fn angle(&mut self, angle: &'a Expr) {
        if self.number(angle).is_some_and(|degrees| ![0, 90, 180, 270].contains(&degrees)) {
            let problem = Problem::new(Code::Value, "cells only turn by quarters");
            self.refuse(angle, problem.hint("write 0, 90, 180 or 270 degrees, clockwise"));
        }
    }

    pub fn rule(&mut self, rule: &'a Expr) {
        let Some(text) = self.text(rule).filter(|&text| !self.rules.contains(text)) else { return };
        match RuleSpec::parse(text) {
            Ok(_) => drop(self.rules.insert(text.clone())),
            Err(problem) => self.refuse_word(rule, text, self.pointing_into(rule, problem)),
        }
    }

    pub fn theme(&mut self, theme: &'a Expr) {
        if let Some(name) = self.text(theme)
            && let Err(problem) = Theme::named(name)
        {
            self.refuse_word(theme, name, self.pointing_into(theme, problem));
        }
    }

    pub fn pattern(&mut self, pattern: &'a Expr) {
        let Some(name) = self.text(pattern).filter(|name| library::find(name).is_none()) else {
            return;
        };
        let message = format!("there is no built-in pattern {}", quoted(name));
        let mistake = self
            .error(Code::Name, pattern.locate(Some(0..name.len())), message)
            .hint("`life patterns` lists them")
            .suggest(name, library::names());
        self.refuse_word(pattern, name, mistake);
    }

    fn number(&mut self, expr: &'a Expr) -> Option<i128> {
        self.expect(Type::Number, expr);
        constant(expr)
    }

    fn text(&mut self, expr: &'a Expr) -> Option<&'a Symbol> {
        self.expect(Type::Text, expr);
        if let ExprKind::Text(text) = &expr.kind { Some(text) } else { None }
    }

    fn refuse(&mut self, expr: &Expr, problem: Problem) {
        self.findings.add(self.pointing_into(expr, problem));
    }

    fn pointing_into(&self, expr: &Expr, problem: Problem) -> Diagnostic {
        let span = expr.locate(problem.range.clone());
        Diagnostic::from(problem).at(self.file, span)
    }

    /// Reports a bad bare word, which may have been meant as a variable.
    fn refuse_word(&mut self, expr: &Expr, word: &str, mistake: Diagnostic) {
        let variable = self.names.local(word).or_else(|| self.names.global(Kind::Variable, word));
        if variable.is_none() || self.file.slice(expr.span) != word {
            return self.findings.add(mistake);
        }
        let mistake = self.error(mistake.code, expr.span, mistake.message);
        let hint = format!("a bare word here is text; write `({word})` for the variable");
        self.findings.add(mistake.hint(hint).fix(format!("({word})")));
    }
}

/// The value of a signed number or power, or the nearest that fits.
fn constant(expr: &Expr) -> Option<i128> {
    match &expr.kind {
        ExprKind::Number(number) => Some((*number).into()),
        ExprKind::Big(number) => Some(i128::try_from(&**number).unwrap_or(i128::MAX)),
        ExprKind::Negate(operand) => constant(operand).map(i128::saturating_neg),
        ExprKind::Binary(Operator::Power, operands) => {
            let [base, exponent] = &**operands;
            Some(constant(base)?.saturating_pow(constant(exponent)?.try_into().ok()?))
        }
        _ => None,
    }
}
