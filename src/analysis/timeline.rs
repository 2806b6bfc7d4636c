//! A run that can be wound back, to find the generation at which something became true.

use std::collections::VecDeque;

use crate::diagnostic::Result;
use crate::engine::Run;

/// The engines are quickest over multiples of this many generations.
pub const EASY_STEP: u64 = 12;
/// Generations between checkpoints, at the least. Closer ones cost more than the replays they save.
const SPACING: u64 = 8 * EASY_STEP;
const RECENT_CHECKPOINTS: usize = 3;

/// A run, so many generations from its start.
#[derive(Clone)]
pub struct Moment {
    pub time: u64,
    pub run: Run,
}

pub struct Timeline {
    pub now: Moment,
    start: Moment,
    recent: VecDeque<Moment>,
}

impl Timeline {
    pub fn new(run: Run) -> Self {
        let now = Moment { time: 0, run };
        Self { start: now.clone(), now, recent: VecDeque::new() }
    }

    pub fn advance(&mut self, generations: u64) -> Result<()> {
        if self.now.time >= self.recent.back().map_or(0, |latest| latest.time) + SPACING {
            if self.recent.len() == RECENT_CHECKPOINTS {
                self.recent.pop_front();
            }
            self.recent.push_back(self.now.clone());
        }
        self.now.advance(generations)
    }

    /// Replays to `time` from the nearest checkpoint, or from `also` if that is nearer.
    pub fn replay(&self, time: u64, also: Option<&Moment>) -> Result<Moment> {
        let known = self.recent.iter().chain(also).chain([&self.now]);
        let nearest = known.filter(|moment| moment.time <= time).max_by_key(|moment| moment.time);
        let mut moment = nearest.unwrap_or(&self.start).clone();
        moment.advance(time - moment.time)?;
        Ok(moment)
    }

    /// Bisects for the first moment, from `earliest` on, at which `holds`, given that it does now.
    /// The `guesses` are tried first.
    pub fn first(
        &self,
        earliest: u64,
        guesses: &[u64],
        mut holds: impl FnMut(&mut Moment) -> Result<bool>,
    ) -> Result<Moment> {
        let (mut before, mut after) = (None::<Moment>, None::<Moment>);
        let mut guesses = guesses.iter().copied().chain([earliest]);
        loop {
            let low = before.as_ref().map_or(earliest, |before| before.time + 1);
            let high = after.as_ref().unwrap_or(&self.now).time;
            if low >= high {
                return Ok(after.unwrap_or_else(|| self.now.clone()));
            }
            let middle = low.midpoint(high);
            let mut choices = guesses.by_ref().chain([middle - middle % EASY_STEP]);
            let time = choices.find(|time| (low..high).contains(time)).unwrap_or(middle);
            let mut moment = self.replay(time, before.as_ref())?;
            let side = if holds(&mut moment)? { &mut after } else { &mut before };
            *side = Some(moment);
        }
    }
}

impl Moment {
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.time += generations;
        if generations == 0 { Ok(()) } else { self.run.advance(&generations.into()) }
    }

    /// Stops at `u64::MAX`.
    pub fn population(&mut self) -> Result<u64> {
        Ok(u64::try_from(self.run.population()?).unwrap_or(u64::MAX))
    }
}
