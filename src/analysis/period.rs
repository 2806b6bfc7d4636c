//! When a whole pattern comes back, and how far it has moved by then.

use super::{Subject, torus};
use crate::budget::Budget;
use crate::diagnostic::{Code, Problem, Result};
use crate::limits;
use crate::pattern::{Cells, Int, Point};
use crate::rule::Grid;

/// After `generations` the pattern is as it was, `dx` cells to the right and `dy` down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    pub generations: u64,
    pub dx: i64,
    pub dy: i64,
}

impl Period {
    pub fn moves(&self) -> bool {
        self.dx != 0 || self.dy != 0
    }

    /// The period, if `after` is `before` come back so many generations later.
    pub(super) fn between(
        before: &Cells,
        after: &Cells,
        generations: u64,
        grid: &Grid,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let Point { x, y } = &after.bounds().corner() - &before.bounds().corner();
        let (Ok(x), Ok(y)) = (x.try_into(), y.try_into()) else { return Ok(None) };
        let (dx, dy) = torus::shortest((x, y), grid);
        // On a torus, like parts can trade places and so seem to outrun light.
        let is_possible = dx.unsigned_abs().max(dy.unsigned_abs()) <= generations;
        Ok((is_possible && before.matches(after, budget)?).then_some(Self { generations, dx, dy }))
    }
}

/// The first return of the pattern's shape within `limit` generations.
///
/// A spaceship has its own period on a sized board too, whatever the edges will do to it later.
pub fn period(subject: Subject, limit: u64, budget: &Budget) -> Result<Option<Period>> {
    let population = subject.cells.population();
    let unwrapped = torus::unwrapped(subject.cells, subject.grid, budget)?;
    let mut run = subject.run(budget);
    let beat = subject.beat();
    for generations in (1..=limit / beat).map(|beats| beats * beat) {
        budget.poll()?;
        budget.report(generations as f64 / limit as f64);
        run.advance(&beat.into())?;
        let now = run.population();
        if now != population {
            if now.is_zero() {
                break;
            }
            continue;
        }
        let cells = run.cells()?;
        let between =
            |before, after| Period::between(before, after, generations, subject.grid, budget);
        if let Some(period) = between(subject.cells, &cells)? {
            return Ok(Some(period));
        }
        if torus::is_plain(subject.grid)
            && let Some(period) =
                between(&unwrapped, &torus::unwrapped(&cells, subject.grid, budget)?)?
        {
            return Ok(Some(period));
        }
    }
    Ok(None)
}

/// A periodic pattern as it was `generations` ago, which must not be negative.
pub fn rewound(subject: Subject, generations: &Int, budget: &Budget) -> Result<Cells> {
    let Some(period) = period(subject, limits::DEFAULT_PERIOD_SEARCH, budget)? else {
        let message = format!(
            "this pattern does not repeat within {} generations, so it cannot run backwards",
            limits::DEFAULT_PERIOD_SEARCH
        );
        return Err(Problem::new(Code::Unsettled, message)
            .hint("only still lifes, oscillators and spaceships take a negative `after`"));
    };
    let length = Int::from(period.generations);
    let cycles = (generations + &length - Int::ONE) / &length;
    let shift = Point::new(-&cycles * period.dx, -&cycles * period.dy);
    shift.check()?;
    let mut run = subject.run(budget);
    run.advance(&(cycles * length - generations))?;
    let cells = torus::moved(&run.cells()?, &shift, subject.grid, budget)?;
    if period.moves() && !subject.grid.is_unbounded() && !torus::is_plain(subject.grid) {
        let generation = subject.generation + generations;
        let mut run = Subject { cells: &cells, generation: &generation, ..subject }.run(budget);
        run.advance(generations)?;
        if !run.cells()?.equals(subject.cells, budget)? {
            return Err(Problem::new(Code::Unsettled, "this spaceship would back into an edge")
                .hint("copy it to a board with no size, and run that backwards"));
        }
    }
    Ok(cells)
}

pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Stops at `u64::MAX`.
pub fn lcm(a: u64, b: u64) -> u64 {
    (a / gcd(a, b)).saturating_mul(b)
}
