//! Stepping cells.

mod naive;

use dashu_int::ops::BitTest;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::pattern::{Cells, Int};
use crate::rule::{Grid, Rule};

/// A pattern in motion. It keeps what the engines learn, so many short steps cost little.
pub struct Run {
    cells: Cells,
    rule: Rule,
    grid: Grid,
    odd: bool,
    budget: Budget,
}

impl Run {
    /// The cells must lie within the grid and the rule's states. Only the parity of `generation` matters.
    pub fn new(cells: &Cells, rule: &Rule, grid: &Grid, generation: &Int, budget: &Budget) -> Self {
        Self {
            cells: cells.clone(),
            rule: *rule,
            grid: *grid,
            odd: generation.bit(0),
            budget: budget.clone(),
        }
    }

    /// Runs on by a number of generations that is not negative. After an error the run is spent.
    pub fn advance(&mut self, generations: &Int) -> Result<()> {
        let mut done = Int::ZERO;
        while done < *generations {
            self.budget.poll()?;
            self.cells =
                naive::step(&self.cells, &self.rule.phases()[usize::from(self.odd)], &self.grid);
            self.odd = !self.odd;
            done += Int::ONE;
        }
        Ok(())
    }

    pub fn cells(&mut self) -> Result<Cells> {
        Ok(self.cells.clone())
    }

    pub fn population(&mut self) -> Result<Int> {
        Ok(self.cells.population())
    }
}
