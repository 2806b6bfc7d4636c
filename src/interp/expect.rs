//! `expect`, and showing why it failed.

use super::eval::{compare, is_comparison};
use super::{At, Event, Machine, Result, Value};
use crate::board::Piece;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::pattern::{Cells, Mode, Rect};
use crate::render::text;
use crate::syntax::{Expr, ExprKind, Operator};

/// A comparison that helped to decide a condition. It is kept, since running it again could be
/// slow or draw other random cells.
struct Evidence<'e> {
    operator: Operator,
    operands: &'e [Expr; 2],
    sides: Sides,
    held: bool,
}

enum Sides {
    Values([Value; 2]),
    Pieces(Box<[Piece; 2]>),
}

/// The most characters of a text that a failure shows in full.
const LONGEST_SHOWN: usize = 2000;
/// The most characters of a source that head its drawing.
const LONGEST_TITLE: usize = 36;
/// The most columns and rows of a source that is drawn by itself.
const LARGEST_PORTRAIT: [usize; 2] = [74, 24];

impl Machine<'_> {
    pub fn expect(&mut self, condition: &Expr) -> Result<()> {
        let mut evidence = Vec::new();
        let holds = self.weigh(condition, &mut evidence)?;
        self.outcome.expectations += 1;
        if holds {
            return Ok(());
        }
        self.outcome.failed_expectations += 1;
        let failures = self.failures.entry(self.position()).or_default();
        *failures += 1;
        let failures = *failures;
        if failures > limits::SHOWN_FAILURES {
            return Ok(());
        }

        let mut failure = Diagnostic::error(Code::Expect, "this expectation does not hold");
        let mut details = String::new();
        for evidence in &evidence {
            failure = self.label_sides(failure, evidence);
            details += &self.details(evidence)?;
        }
        if !details.is_empty() {
            failure = failure.details(details);
        }
        let mut failure = self.place(failure.into(), self.statement).into_diagnostic();
        if failures == limits::SHOWN_FAILURES {
            failure = failure.note("further failures of this line are counted but not shown");
        }
        Ok(self.host.emit(Event::Diagnostic(&failure))?)
    }

    /// Evaluates a condition, and adds the comparisons that decided it to `evidence`.
    fn weigh<'e>(&mut self, condition: &'e Expr, evidence: &mut Vec<Evidence<'e>>) -> Result<bool> {
        match &condition.kind {
            ExprKind::Not(inner) => Ok(!self.weigh(inner, evidence)?),
            ExprKind::Binary(operator @ (Operator::And | Operator::Or), operands) => {
                let (start, decisive) = (evidence.len(), *operator == Operator::Or);
                if self.weigh(&operands[0], evidence)? == decisive {
                    return Ok(decisive);
                }
                let middle = evidence.len();
                let result = self.weigh(&operands[1], evidence)?;
                if result == decisive {
                    evidence.drain(start..middle);
                }
                Ok(result)
            }
            ExprKind::Binary(operator, operands) if is_comparison(*operator) => {
                let (sides, held) = self.sides(*operator, operands).at(condition.span)?;
                evidence.push(Evidence { operator: *operator, operands, sides, held });
                Ok(held)
            }
            _ => self.condition(condition),
        }
    }

    #[inline(never)]
    fn sides(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Result<(Sides, bool)> {
        if let Some((left, right)) = left.as_source().zip(right.as_source()) {
            let pieces = self.pieces([left, right])?;
            let held = self.compare_pieces(operator, &pieces)?;
            return Ok((Sides::Pieces(Box::new(pieces)), held));
        }
        let values = [self.eval(left)?, self.eval(right)?];
        let held = compare(operator, &values[0], &values[1])?;
        Ok((Sides::Values(values), held))
    }

    fn label_sides(&self, failure: Diagnostic, evidence: &Evidence) -> Diagnostic {
        let labels = match &evidence.sides {
            Sides::Values(values) => values.each_ref().map(Value::brief),
            Sides::Pieces(pieces) => pieces.each_ref().map(|piece| extent(piece.cells())),
        };
        evidence.operands.iter().zip(labels).fold(failure, |failure, (operand, label)| {
            failure.label(&self.file, self.first_line(operand.span), label)
        })
    }

    fn details(&mut self, evidence: &Evidence) -> Result<String> {
        let pieces = match &evidence.sides {
            Sides::Values(values) => return Ok(long_values(values)),
            Sides::Pieces(pieces) => pieces,
        };
        let [left, right] = pieces.each_ref().map(Piece::cells);
        let [left_title, right_title] = evidence.operands.each_ref().map(|side| self.title(side));
        let draw = |left: &Cells, right: &Cells| {
            text::side_by_side((&left_title, left), (&right_title, right), self.budget)
        };
        let differs = evidence.held == (evidence.operator == Operator::NotEqual);
        let mut details = match evidence.operator {
            Operator::Matches | Operator::Contains if evidence.held => return Ok(String::new()),
            Operator::Matches => draw(left, &right.at_origin().shifted(&left.bounds().corner()))?,
            Operator::Contains => {
                let whole = self.portrait(&left_title, left)?;
                let part = self.portrait(&right_title, right)?;
                return Ok(whole + &part + "the second stands clear nowhere in the first\n");
            }
            Operator::Covers if !evidence.held => {
                let missing = right.combined(Mode::Erase, left, self.budget)?;
                return Ok(draw(left, right)? + &format!("not covered: {}\n", extent(&missing)));
            }
            _ => draw(left, right)?,
        };
        if differs && let Some(relation) = self.relation(&pieces[1].to_board(), left)? {
            details += &format!("they are alike: the left is the right, {relation}\n");
        }
        Ok(details)
    }

    /// One side by itself, for when there is no place in which to compare it with the other.
    fn portrait(&self, title: &str, cells: &Cells) -> Result<String> {
        let bounds = cells.bounds();
        let [width, height] = LARGEST_PORTRAIT.map(Into::into);
        let shown = Rect { width, height, ..bounds.clone() }.intersection(&bounds);
        let part = if shown == bounds { "" } else { ", its top-left corner" };
        Ok(format!("{title}{part}\n{}", text::window(cells, &shown, self.budget)?))
    }

    /// A source as the script spells it, cut to the width of a drawing.
    fn title(&self, source: &Expr) -> String {
        let line = self.file.slice(self.first_line(source.span));
        match line.char_indices().nth(LONGEST_TITLE) {
            _ if line.starts_with("\"\"\"") => "the literal".into(),
            Some(_) => line.chars().take(LONGEST_TITLE - 1).chain(['…']).collect(),
            None => line.into(),
        }
    }
}

fn extent(cells: &Cells) -> String {
    let Rect { left, top, width, height } = cells.bounds();
    let population = cells.population();
    match u8::try_from(&population) {
        Ok(0) => "no cells".into(),
        Ok(1) => format!("1 cell at xy {left} {top}"),
        _ => format!("{population} cells in {width}×{height} at xy {left} {top}"),
    }
}

/// Both values one above the other, if a label has cut either short.
fn long_values(values: &[Value; 2]) -> String {
    let [left, right] = values.each_ref().map(Value::spelling);
    if left == values[0].brief() && right == values[1].brief() {
        return String::new();
    }
    let agreed = left.chars().zip(right.chars()).take_while(|(a, b)| a == b).count();
    let skipped = agreed.saturating_sub(LONGEST_SHOWN / 2);
    let [left, right] = [left, right].map(|text| {
        let shown: String = text.chars().skip(skipped).take(LONGEST_SHOWN).collect();
        let cut = |is_cut| if is_cut { "…" } else { "" };
        format!("{}{shown}{}", cut(skipped > 0), cut(!text.ends_with(&shown)))
    });
    format!("left:  {left}\nright: {right}\n")
}
