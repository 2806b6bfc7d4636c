//! A run that can be wound back, to find the generation at which something became true.

use std::collections::VecDeque;

use crate::analysis::moment::Moment;
use crate::diagnostic::Result;

/// The engines are quickest over multiples of this many generations.
pub const EASY_STEP: u64 = 12;
/// Generations between checkpoints, at the least. Closer ones cost more than the replays they save.
const SPACING: u64 = 8 * EASY_STEP;
/// An older run is larger and has longer to go, so the spacing grows to this share of its age.
const SPACINGS_IN_AGE: u64 = 16;
const RECENT_CHECKPOINTS: usize = 3;

pub struct Timeline {
    pub now: Moment,
    start: Moment,
    recent: VecDeque<Moment>,
}

/// Where and how to look for the first moment at which something holds.
pub struct Quest<'a> {
    pub earliest: u64,
    /// Times to try first.
    pub guesses: &'a [u64],
    /// So few generations are tried in turn, which needs no copy of the run and no replay.
    pub walk: u64,
}

impl Timeline {
    pub fn new(now: Moment) -> Self {
        Self { start: now.clone(), now, recent: VecDeque::new() }
    }

    pub fn advance(&mut self, generations: u64) -> Result<()> {
        let latest = self.recent.back().map_or(0, Moment::time);
        if self.now.time() - latest >= SPACING.max(latest / SPACINGS_IN_AGE) {
            if self.recent.len() < RECENT_CHECKPOINTS {
                self.recent.push_back(self.now.clone());
            } else {
                self.recent[0].copy(&self.now);
                self.recent.rotate_left(1);
            }
        }
        self.now.advance(generations)
    }

    /// Replays to `time` from the nearest checkpoint, or from `also` if that is nearer.
    pub fn replay(&self, time: u64, also: Option<&Moment>) -> Result<Moment> {
        let known = self.recent.iter().chain(also).chain([&self.now]);
        let earlier = known.filter(|moment| moment.time() <= time);
        let nearest = earlier.max_by_key(|moment| moment.time()).unwrap_or(&self.start);
        nearest.after(time - nearest.time())
    }

    /// Bisects for the first moment at which `holds`, given that it does from then until now.
    pub fn first(
        &self,
        Quest { earliest, guesses, walk }: Quest,
        mut holds: impl FnMut(&mut Moment) -> Result<bool>,
    ) -> Result<Moment> {
        let (mut before, mut after) = (None::<Moment>, None::<Moment>);
        let mut unknown = earliest..self.now.time();
        let mut guesses = guesses.iter().copied().chain([earliest]);
        while !unknown.is_empty() {
            let mut moment = match before.take_if(|_| unknown.end - unknown.start <= walk) {
                Some(mut moment) => moment.advance(1).map(|()| moment)?,
                None => {
                    let middle = unknown.start.midpoint(unknown.end);
                    let mut choices = guesses.by_ref().chain([middle - middle % EASY_STEP]);
                    let time = choices.find(|time| unknown.contains(time)).unwrap_or(middle);
                    self.replay(time, before.as_ref())?
                }
            };
            if holds(&mut moment)? {
                (unknown.end, after) = (moment.time(), Some(moment));
            } else {
                (unknown.start, before) = (moment.time() + 1, Some(moment));
            }
        }
        Ok(after.unwrap_or_else(|| self.now.clone()))
    }
}
