//! Things that repeat by themselves, and where they stand at any time.
//!
//! A [`Surveyor`] takes a board apart into an [`Ash`], and its [`Traffic`] says whether the objects
//! will ever disturb one another.

mod bestiary;
pub mod chart;
mod survey;
mod traffic;

pub use bestiary::Bestiary;
pub use survey::{GLANCE, LONG, MEDIUM, SHORT, Surveyor};
pub use traffic::{Traffic, convoys_part};

use std::sync::{Arc, OnceLock};

use super::Period;
use super::sheet::{Sheet, Spot};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::pattern::{Cells, Point};
use crate::rule::{Grid, Rule};

/// A board taken apart into objects, at a moment that is time 0 for all of them.
pub struct Ash {
    pub objects: Vec<Object>,
    /// The cell that positions count from.
    pub base: Point,
    pub grid: Grid,
    /// The rules that lead on from even and from odd times.
    pub rules: [Rule; 2],
    /// Whether the objects were seen to keep apart for a whole period. If not, an oscillator may
    /// reach its neighbour in another phase.
    pub was_watched: bool,
}

/// A cluster of cells that would repeat for ever if nothing came near. It may be several
/// objects to a census.
pub struct Object {
    pub species: Arc<Species>,
    /// Its first cell at time 0.
    pub anchor: Spot,
}

/// All that an object has in common with its copies elsewhere.
pub struct Species {
    pub period: Period,
    /// The cells at each time in one period, in reading order, counted from the anchor.
    pub phases: Vec<Vec<Spot>>,
    /// The corners of a box that holds every phase, if it glides along at the object's speed.
    pub hull: [Spot; 2],
    /// Whether it may owe its behaviour to the edges of its grid.
    pub feels_edges: bool,
    /// The apgcodes of its parts, once a census has asked.
    pub codes: OnceLock<Vec<Arc<str>>>,
}

impl Ash {
    /// Whether the objects, each left to itself, make exactly these cells at `time`.
    pub fn predicts(&self, time: i64, cells: &Cells, budget: &Budget) -> Result<bool> {
        if cells.root().population() != self.population(time) {
            return Ok(false);
        }
        // Counting from the cells' own corner spares the sheet from cutting up their tiles.
        let base = Sheet::base_for(cells, &self.grid);
        let mut rest = Sheet::of(cells, &base, budget)?;
        let Some(offset) = Spot::near(&self.base - &base) else { return Ok(cells.is_empty()) };
        let mut take = |at| chart::place(&self.grid, at + offset).is_some_and(|at| rest.take(at));
        Ok(self.objects.iter().all(|object| object.cells(time).all(&mut take)))
    }

    pub fn periods(&self) -> impl Iterator<Item = Period> {
        self.objects.iter().map(|object| object.species.period)
    }

    pub fn population(&self, time: i64) -> u64 {
        self.objects.iter().map(|object| object.cells(time).len() as u64).sum()
    }

    pub fn rule(&self, time: i64) -> &Rule {
        &self.rules[(time & 1) as usize]
    }
}

impl Object {
    pub fn cells(&self, time: i64) -> impl ExactSizeIterator<Item = Spot> {
        self.species.cells(time).map(|spot| spot + self.anchor)
    }

    pub fn hull(&self) -> [Spot; 2] {
        self.species.hull.map(|corner| corner + self.anchor)
    }
}

impl Species {
    pub fn new(period: Period, phases: Vec<Vec<Spot>>, feels_edges: bool) -> Self {
        let length = phases.len() as i64;
        let corners = (0..).zip(&phases).flat_map(|(time, phase)| {
            let [least, most] = Spot::bounds(phase.iter().copied());
            let down = |by: i64| (by * time).div_euclid(length);
            [
                least + Spot { x: down(-period.dx), y: down(-period.dy) },
                most - Spot { x: down(period.dx), y: down(period.dy) },
            ]
        });
        Self { period, hull: Spot::bounds(corners), phases, feels_edges, codes: OnceLock::new() }
    }

    pub fn cells(&self, time: i64) -> impl ExactSizeIterator<Item = Spot> {
        let (cycles, phase) = match self.phases.len() as i64 {
            1 => (time, 0),
            length => (time.div_euclid(length), time.rem_euclid(length)),
        };
        let drift = Spot { x: cycles * self.period.dx, y: cycles * self.period.dy };
        self.phases[phase as usize].iter().map(move |&spot| spot + drift)
    }
}
