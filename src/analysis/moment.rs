//! A run that counts its generations.

use crate::diagnostic::Result;
use crate::engine::Run;
use crate::pattern::Cells;

/// A run, so many generations from its start.
#[derive(Clone)]
pub struct Moment {
    time: u64,
    run: Run,
    /// Kept once asked for: fetching them from the engine costs as much as dozens of generations.
    cells: Option<Cells>,
}

impl Moment {
    pub fn new(run: Run) -> Self {
        Self { time: 0, run, cells: None }
    }

    pub fn time(&self) -> u64 {
        self.time
    }

    pub fn advance(&mut self, generations: u64) -> Result<()> {
        if generations == 0 {
            return Ok(());
        }
        (self.time, self.cells) = (self.time + generations, None);
        self.run.advance(&generations.into())
    }

    pub fn after(&self, generations: u64) -> Result<Self> {
        let mut later = self.clone();
        later.advance(generations)?;
        Ok(later)
    }

    /// Becomes a copy of `other`, in the memory that it already has.
    pub fn copy(&mut self, other: &Self) {
        (self.time, self.cells) = (other.time, other.cells.clone());
        self.run.clone_from(&other.run);
    }

    pub fn cells(&mut self) -> Result<&Cells> {
        let cells = self.cells.take().map_or_else(|| self.run.cells(), Ok)?;
        Ok(self.cells.insert(cells))
    }

    /// Stops at `u64::MAX`.
    pub fn population(&self) -> u64 {
        u64::try_from(self.run.population()).unwrap_or(u64::MAX)
    }
}
