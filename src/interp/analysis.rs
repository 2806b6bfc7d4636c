//! The statements and queries that analyse a pattern.

use super::{At, Machine, Result};
use crate::analysis::{self, Relation, Subject, library};
use crate::board::{Arrival, Board};
use crate::budget::Budget;
use crate::diagnostic::{Code, Problem, quoted};
use crate::limits;
use crate::pattern::{Cells, Int, Point};
use crate::syntax::{BoardRef, Expr, Name};

/// The answers to `period`, `dx` and `dy`: all 0 for a pattern that does not come back.
#[derive(Default)]
pub struct Motion {
    pub period: Int,
    pub shift: Point,
}

impl Machine<'_> {
    pub fn identify(&mut self, _board: &BoardRef) -> Result<()> {
        Err(unsupported().into())
    }

    /// Prints the census, or hands each row to `add_to_tally`.
    pub fn census(&mut self, _board: &BoardRef, _tally: Option<&Name>) -> Result<()> {
        Err(unsupported().into())
    }

    pub fn census_line(&mut self, _board: &Board) -> Result<String> {
        Err(unsupported().into())
    }

    pub fn count_objects(&mut self, _board: &Board, _apgcode: &Expr) -> Result<Int> {
        Err(unsupported().into())
    }

    pub fn apgcode(&mut self, _board: &Board, _limit: Option<&Expr>) -> Result<String> {
        Err(unsupported().into())
    }

    pub fn motion(&mut self, board: &Board, limit: Option<&Expr>) -> Result<Motion> {
        let limit = match limit {
            Some(limit) => self.within(limit, "limit", 0..=u64::MAX)?,
            None => limits::DEFAULT_PERIOD_SEARCH,
        };
        self.working()?;
        let found = analysis::period(subject(board), limit, self.budget)?;
        Ok(found.map_or_else(Motion::default, |period| Motion {
            period: period.generations.into(),
            shift: Point::new(period.dx, period.dy),
        }))
    }

    pub fn pattern_source(&mut self, name: &Expr) -> Result<Cells> {
        let word = self.text(name)?;
        let unknown = || {
            self.error(Code::Name, name.span, format!("there is no pattern {}", quoted(&word)))
                .hint("`life patterns` lists them all")
                .suggest(&word, library::names())
        };
        Ok(library::find(&word).ok_or_else(unknown)?.cells())
    }

    pub fn contains(&mut self, whole: &Board, part: &Cells) -> Result<bool> {
        Ok(analysis::contains(&whole.cells, &whole.grid, part, self.budget)?)
    }

    /// The shift, turn or phase that makes `from` into `to`, if there is one.
    pub fn relation(&mut self, from: &Board, to: &Cells) -> Result<Option<Relation>> {
        Ok(analysis::relation(&from.cells, to, Some(&from.rule), self.budget)?)
    }
}

/// Runs a board until it is stable, or else for `limit` generations.
pub fn settle(_board: &Board, _limit: &Int, _budget: &Budget) -> Result<Arrival, Problem> {
    Err(unsupported())
}

/// The cells of a periodic board as they were some generations ago.
pub fn rewound(board: &Board, generations: &Int, budget: &Budget) -> Result<Cells, Problem> {
    analysis::rewound(subject(board), generations, budget)
}

fn subject(Board { cells, rule, grid, generation }: &Board) -> Subject<'_> {
    Subject { cells, rule, grid, generation }
}

fn unsupported() -> Problem {
    Problem::new(Code::Unsettled, "this analysis is not supported yet")
}
