//! The statements and queries that analyse a pattern.

use super::{At, Machine, Result};
use crate::analysis::library::{self, Labelled};
use crate::analysis::{self, Bestiary, Census, Relation};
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
    pub fn identify(&mut self, board: &BoardRef) -> Result<()> {
        let board = self.board_to_analyse(board)?;
        self.working()?;
        let (limit, bestiary) = (limits::DEFAULT_PERIOD_SEARCH, &mut self.session.bestiary);
        let identity = analysis::identify((&board).into(), limit, bestiary, self.budget)?;
        self.print_lines(&format!("{identity}\n"))
    }

    /// Prints the census, or adds it to a tally.
    pub fn census(&mut self, board: &BoardRef, tally: Option<&Name>) -> Result<()> {
        let board = self.board_to_analyse(board)?;
        let census = self.take_census(&board)?;
        let Some(tally) = tally else {
            let lines = census.iter().map(|(code, count)| format!("{count} {}\n", Labelled(code)));
            return self.print_lines(&lines.collect::<String>());
        };
        census.iter().try_for_each(|(code, count)| self.add_to_tally(tally, code, *count, true))
    }

    pub fn census_line(&mut self, board: &Board) -> Result<String> {
        let census = self.take_census(board)?;
        let rows: Vec<_> = census.iter().map(|(code, count)| format!("{count} {code}")).collect();
        Ok(rows.join(", "))
    }

    pub fn count_objects(&mut self, board: &Board, apgcode: &Expr) -> Result<Int> {
        let text = self.text(apgcode)?;
        let census = self.take_census(board)?;
        let count = |sought: &str| census.iter().find(|row| *row.0 == *sought).map(|row| row.1);
        if let Some(count) = count(&text) {
            return Ok(count.into());
        }
        let code = analysis::respelled(&text, &board.rule, self.budget).at(apgcode.span)?;
        Ok(count(&code).unwrap_or(0).into())
    }

    pub fn apgcode(&mut self, board: &Board, limit: Option<&Expr>) -> Result<String> {
        let limit = self.period_limit(limit)?;
        self.working()?;
        Ok(analysis::apgcode(board.into(), limit, self.budget)?.unwrap_or_else(|| "none".into()))
    }

    pub fn motion(&mut self, board: &Board, limit: Option<&Expr>) -> Result<Motion> {
        let limit = self.period_limit(limit)?;
        self.working()?;
        let found = analysis::period(board.into(), limit, self.budget)?;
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

    fn board_to_analyse(&mut self, board: &BoardRef) -> Result<Board> {
        let id = self.given_board(board)?;
        Ok(self.whole_life(id)?.board().clone())
    }

    fn take_census(&mut self, board: &Board) -> Result<Census> {
        self.working()?;
        Ok(analysis::census(board.into(), &mut self.session.bestiary, self.budget)?)
    }

    fn period_limit(&mut self, limit: Option<&Expr>) -> Result<u64> {
        match limit {
            Some(limit) => self.within(limit, "limit", 0..=u64::MAX),
            None => Ok(limits::DEFAULT_PERIOD_SEARCH),
        }
    }
}

/// Runs a board until it is stable, or else for `limit` generations.
pub fn settle(
    board: &Board,
    limit: &Int,
    bestiary: &mut Bestiary,
    budget: &Budget,
) -> Result<Arrival, Problem> {
    let limit = u64::try_from(limit).unwrap_or(u64::MAX);
    let end = analysis::until_stable(board.into(), limit, bestiary, budget)?;
    Ok(Arrival { cells: end.cells, generations: end.generations.into(), reached: end.is_stable })
}

/// The cells of a periodic board as they were some generations ago.
pub fn rewound(board: &Board, generations: &Int, budget: &Budget) -> Result<Cells, Problem> {
    analysis::rewound(board.into(), generations, budget)
}
