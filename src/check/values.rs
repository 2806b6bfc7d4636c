//! Arguments that are written out and plainly wrong. Computed ones are the interpreter's to judge.

use super::checker::Checker;
use super::names::Kind;
use crate::analysis::library;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Problem, Result, quoted};
use crate::formats::{self, apgcode};
use crate::limits;
use crate::render::Theme;
use crate::rule::{Rule, RuleSpec};
use crate::syntax::{Expr, ExprKind, For, Literal, Operator, Symbol};

/// Cells that take more text or memory than this are left for the run to judge.
const TRIED_TEXT_BYTES: usize = 1 << 12;
const TRIED_MEMORY: usize = 1 << 20;

/// A language within a script's texts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Notation {
    Rule,
    Rle,
    Apgcode,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Number,
    Text,
    Condition,
    Cells,
    /// Anything that a variable can hold, which is all but cells.
    Any,
    /// It has a mistake that has been reported, so it passes for anything.
    Faulty,
}

impl Type {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Text => "text",
            Self::Condition => "a condition",
            Self::Cells => "cells",
            Self::Any | Self::Faulty => "a value",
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

    pub fn range(&mut self, For { start, end, .. }: &'a For) {
        if let (Some(first), Some(last)) = (self.number(start), self.number(end))
            && first > last
        {
            let warning = Diagnostic::warning(Code::Value, "this range is empty")
                .at(self.file, start.span.to(end.span))
                .hint("`for` only counts up; to go down, negate the variable in the block");
            self.findings.add(warning);
        }
    }

    pub fn literal(&mut self, literal: &Literal) {
        if let Some(span) = literal.comment_meant_as_cell(self.file) {
            let warning = Diagnostic::warning(Code::Syntax, "`#` starts a comment, not a cell");
            self.findings.add(warning.at(self.file, span).hint("write `x` for a live cell"));
        }
    }

    pub fn notation(&mut self, notation: Notation, expr: &'a Expr) {
        let Some(text) = self.text(expr) else { return };
        if self.well_formed.contains(&(notation, text)) {
            return;
        }
        match notation.try_reading(text) {
            Ok(()) => drop(self.well_formed.insert((notation, text))),
            Err(problem) => self.refuse_word(expr, text, self.pointing_into(expr, problem)),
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
            .hint("`life patterns` lists them");
        let mistake = match pattern_titled(name) {
            Some(meant) => mistake.hint(format!("did you mean `{meant}`?")).fix(meant),
            None => mistake.suggest(name, library::names()),
        };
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

impl Notation {
    fn try_reading(self, text: &str) -> Result<()> {
        let budget = Budget { max_memory: TRIED_MEMORY, ..Budget::default() };
        let read = match self {
            Self::Rule => return RuleSpec::parse(text).map(drop),
            _ if text.len() > TRIED_TEXT_BYTES => Ok(()),
            Self::Rle => formats::read_rle(text, Rule::MOST_STATES, &budget).map(drop),
            Self::Apgcode => apgcode::decode(text, &budget).map(drop),
        };
        read.or_else(|problem| if problem.code == Code::Pattern { Err(problem) } else { Ok(()) })
    }
}

/// The built-in pattern that people call this, or else the first whose title has it as a word.
fn pattern_titled(words: &str) -> Option<&'static str> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let (wanted, entries) = (letters(words), library::all().iter());
    let whole = entries.clone().find(|entry| letters(entry.title) == wanted);
    let part =
        || entries.clone().find(|entry| entry.title.split(' ').any(|it| letters(it) == wanted));
    whole.or_else(part).map(|entry| entry.name)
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
