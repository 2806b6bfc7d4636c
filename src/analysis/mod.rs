//! What a pattern is and what becomes of it.
//!
//! [`period`], [`apgcode`] and [`identify`] look at a pattern as a whole. [`until_stable`] and
//! [`census`] first take it apart into objects, which is the work of `ash`.

mod apgcode;
mod ash;
mod census;
mod contains;
mod identify;
pub mod library;
mod moment;
mod period;
mod relation;
mod settle;
mod sheet;
#[cfg(test)]
mod tests;
mod torus;

pub use apgcode::{apgcode, respelled};
pub use ash::Bestiary;
pub use census::{Census, census};
pub use contains::contains;
pub use identify::{Identity, identify};
pub use period::{Period, period, rewound};
pub use relation::{Relation, relation};
pub use settle::until_stable;

use dashu_int::ops::BitTest;

use self::moment::Moment;
use crate::board::Board;
use crate::budget::Budget;
use crate::diagnostic::{Code, Problem, Result};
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

    fn start(&self, budget: &Budget) -> Moment {
        Moment::new(self.run(budget))
    }

    fn require_two_states(&self) -> Result<()> {
        let (rule, states) = (self.rule, self.rule.states());
        if states == 2 {
            return Ok(());
        }
        let message = format!("objects need a rule with two states, and {rule} has {states}");
        Err(Problem::new(Code::Rule, message)
            .hint("`period`, `dx`, `dy` and `identify` work in every rule"))
    }

    /// What every period is a multiple of: a flashing background has to come back too.
    fn beat(&self) -> u64 {
        if self.rule.strobes() { 2 } else { 1 }
    }

    /// Whether, so many generations on, the stored cells are not the negative of a flashing rule's.
    fn shows_true_colours(&self, time: u64) -> bool {
        !self.rule.strobes() || self.generation.bit(0) == (time % 2 == 1)
    }

    /// The rules that lead on from an even and from an odd number of generations after this one.
    fn rules(&self) -> [Rule; 2] {
        let [even, odd] = self.rule.phases();
        if self.generation.bit(0) { [odd, even] } else { [even, odd] }
    }
}

impl<'a> From<&'a Board> for Subject<'a> {
    fn from(Board { cells, rule, grid, generation }: &'a Board) -> Self {
        Self { cells, rule, grid, generation }
    }
}
