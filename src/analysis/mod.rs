//! What a pattern is and what becomes of it.

mod contains;
pub mod library;
mod period;
mod relation;
mod sheet;
mod torus;

pub use contains::contains;
pub use period::{Period, period, rewound};
pub use relation::{Relation, relation};

use crate::budget::Budget;
use crate::engine::Run;
use crate::pattern::{Cells, Int};
use crate::rule::{Grid, Rule};

/// Cells, with everything that decides their future.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub cells: &'a Cells,
    pub rule: &'a Rule,
    pub grid: &'a Grid,
    pub generation: &'a Int,
}

impl<'a> Subject<'a> {
    /// At generation 0 on the open plane.
    pub fn on_plane(cells: &'a Cells, rule: &'a Rule) -> Self {
        static START: Int = Int::ZERO;
        Self { cells, rule, grid: &Grid::UNBOUNDED, generation: &START }
    }

    fn run(&self, budget: &Budget) -> Run {
        Run::new(self.cells, self.rule, self.grid, self.generation, &budget.silent())
    }

    /// What every period is a multiple of: a flashing background has to come back too.
    fn beat(&self) -> u64 {
        if self.rule.strobes() { 2 } else { 1 }
    }
}
