//! What the objects on a board say about its future.

use super::timeline::{EASY_STEP, Quest, Timeline};
use crate::analysis::ash::{Ash, Traffic, chart, convoys_part};
use crate::analysis::moment::Moment;
use crate::analysis::period::lcm;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::limits;
use crate::rule::{Edges, Grid};

/// A wrong prediction mostly shows in the population, so trying a generation is cheap.
const WALK: u64 = 10 * EASY_STEP;

pub enum Verdict {
    SettledSince(Box<Moment>),
    /// Everything repeats, until a clash in so many generations.
    ClashIn(u64),
    /// Everything repeats, but only time will tell if a spaceship meets something. If none does,
    /// the whole board is back after so many generations.
    Circling(u64),
    Restless,
}

/// The objects that a board has now, and the way that it came.
pub struct Case<'a> {
    pub ash: &'a Ash,
    pub timeline: &'a Timeline,
    /// Times that the lifespan is likely to lie between.
    pub guesses: &'a [u64],
    pub budget: &'a Budget,
}

impl Case<'_> {
    pub fn judge(&self) -> Result<Verdict> {
        match self.ash.grid.edges {
            _ if !chart::has_joins(&self.ash.grid) => self.judge_in_the_open(),
            Edges::Torus { .. } => self.judge_on_a_torus(),
            _ => Ok(self.circling()),
        }
    }

    fn judge_in_the_open(&self) -> Result<Verdict> {
        let Grid { width, height, .. } = self.ash.grid;
        let mut periods = self.ash.periods();
        if periods.any(|by| by.dx != 0 && width.is_some() || by.dy != 0 && height.is_some()) {
            return Ok(Verdict::Restless);
        }
        let traffic = Traffic::new(self.ash, self.budget)?;
        if let Some(wait) = traffic.next_clash(self.budget)? {
            return Ok(Verdict::ClashIn(wait));
        }
        // The prediction may have been true before a clash that left no trace.
        let now = self.timeline.now.time() as i64;
        let mut moment = self.first_predicted(0)?;
        if let Some(clash) = traffic.last_clash(moment.time() as i64 - now, self.budget)? {
            moment = self.first_predicted((now + clash + 1) as u64)?;
        }
        Ok(Verdict::SettledSince(Box::new(moment)))
    }

    fn judge_on_a_torus(&self) -> Result<Verdict> {
        if self.ash.periods().any(|period| period.moves()) {
            let common = self.ash.periods().map(|period| period.generations).fold(1, lcm);
            if common > limits::DEFAULT_PERIOD_SEARCH || !convoys_part(self.ash) {
                return Ok(self.circling());
            }
            let mut later = self.timeline.now.after(common)?;
            if !self.ash.predicts(common as i64, later.cells()?, self.budget)? {
                return Ok(Verdict::Restless);
            }
        }
        Ok(Verdict::SettledSince(Box::new(self.first_predicted(0)?)))
    }

    fn circling(&self) -> Verdict {
        let mut laps = self.ash.periods().map(|period| chart::lap(&self.ash.grid, period));
        laps.try_fold(1, |all, lap| Some(lcm(all, lap?)))
            .map_or(Verdict::Restless, Verdict::Circling)
    }

    fn first_predicted(&self, earliest: u64) -> Result<Moment> {
        self.timeline.first(Quest { earliest, guesses: self.guesses, walk: WALK }, |moment| {
            let time = moment.time() as i64 - self.timeline.now.time() as i64;
            Ok(moment.population() == self.ash.population(time)
                && self.ash.predicts(time, moment.cells()?, self.budget)?)
        })
    }
}
