//! `until stable`: the first generation from which every object just repeats.
//!
//! The board runs in strides. When its [`Pulse`] suggests it, a survey takes it apart into objects,
//! and a [`Verdict`] says whether they will ever meet. If not, they predict the board at any
//! time, and the lifespan is where that prediction, followed backwards, stops being true.
//!
//! Spaceships on a grid with joined edges come round again and again. There the board
//! is stable once the whole of it is in a cycle.

mod pulse;
mod timeline;
mod verdict;

use self::pulse::{Pulse, WINDOWS};
use self::timeline::{EASY_STEP, Quest, Timeline};
use self::verdict::{Case, Verdict};
use super::Subject;
use super::ash::{Bestiary, GLANCE, LONG, SHORT, Surveyor, chart};
use super::moment::Moment;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::limits;
use crate::pattern::Cells;

/// Generations past the limit in which a board that settled just before it can show as much.
const GRACE: u64 = 40 * EASY_STEP;

/// Where `until stable` stopped: at the lifespan, or else at the limit.
#[derive(Clone, Debug)]
pub struct Ending {
    pub generations: u64,
    pub cells: Cells,
    pub is_stable: bool,
}

/// Runs the subject to the end of its lifespan, or for `limit` generations if that is longer.
pub fn until_stable(
    subject: Subject,
    limit: u64,
    bestiary: &mut Bestiary,
    budget: &Budget,
) -> Result<Ending> {
    if limit > limits::LIFESPAN_SEARCH {
        return Err(limits::exceeded("lifespan search", "2^48 generations")
            .hint("give a smaller `limit`, or step that far first"));
    }
    let mut search = Search {
        surveyor: Surveyor::new(subject, bestiary, budget)?,
        timeline: Timeline::new(subject.start(budget)),
        pulse: Pulse::default(),
        has_joins: chart::has_joins(subject.grid),
        landmark: None,
        near_limit: None,
        limit,
        budget,
    };
    let settled = search.run()?.filter(|moment| moment.time() <= limit);
    let is_stable = settled.is_some();
    let mut moment = match settled {
        Some(moment) => moment,
        None => search.timeline.replay(limit, search.near_limit.as_ref())?,
    };
    Ok(Ending { generations: moment.time(), cells: moment.cells()?.clone(), is_stable })
}

struct Search<'a> {
    surveyor: Surveyor<'a>,
    timeline: Timeline,
    pulse: Pulse,
    has_joins: bool,
    /// A time and the cells then, to notice a cycle by. It moves up whenever the time has doubled.
    landmark: Option<(u64, Cells)>,
    /// The last sample before the limit.
    near_limit: Option<Moment>,
    limit: u64,
    budget: &'a Budget,
}

impl Search<'_> {
    fn run(&mut self) -> Result<Option<Moment>> {
        let mut lap = None;
        loop {
            self.budget.poll()?;
            let (time, population) = (self.timeline.now.time(), self.timeline.now.population());
            self.budget.report((time as f64 / self.limit.max(1) as f64).min(1.0));
            if let Some(length) = self.cycle(population)? {
                return self.start_of_cycle(length).map(Some);
            }
            let is_last_chance = time >= self.limit + GRACE;
            let windows = match self.pulse.sample(time, population) {
                _ if is_last_chance => &WINDOWS,
                // A spaceship that is passing something now may be in the clear next time.
                [] if time >= self.limit && self.pulse.is_steady() => &[GLANCE, SHORT][..],
                suggested => suggested,
            };
            let mut stride = Pulse::stride(time);
            match self.examine(windows)? {
                Verdict::SettledSince(moment) => return Ok(Some(*moment)),
                Verdict::ClashIn(wait) if wait >= LONG && time + wait >= self.limit => {
                    return Ok(None);
                }
                Verdict::ClashIn(wait) if !is_last_chance => stride += wait - wait % stride,
                Verdict::Circling(length) if time >= self.limit => lap = Some(length),
                _ => {}
            }
            if is_last_chance {
                return self.follow_lap(lap);
            }
            if (time..time + stride).contains(&self.limit) {
                self.near_limit = Some(self.timeline.now.clone());
            }
            self.timeline.advance(stride)?;
        }
    }

    /// Tries wider windows until one settles the matter. What is a collision to a narrow one may be
    /// part of an object to a wider one, as when a glider shuttles between two reflectors.
    fn examine(&mut self, windows: &[u64]) -> Result<Verdict> {
        let mut verdict = Verdict::Restless;
        for &window in windows {
            match verdict {
                Verdict::ClashIn(wait) if wait >= window => continue,
                Verdict::Circling(_) if self.timeline.now.time() < self.limit => break,
                _ => {}
            }
            let Some(ash) = self.surveyor.survey(&mut self.timeline.now, window)? else { continue };
            let (timeline, guesses) = (&self.timeline, &self.pulse.last_change);
            verdict = Case { ash: &ash, timeline, guesses, budget: self.budget }.judge()?;
            if let Verdict::SettledSince(moment) = &mut verdict {
                self.surveyor.remember(moment, ash)?;
                break;
            }
        }
        Ok(verdict)
    }

    /// If the whole board is back at the landmark, the generations that it took.
    fn cycle(&mut self, population: u64) -> Result<Option<u64>> {
        if !self.has_joins {
            return Ok(None);
        }
        let now = &mut self.timeline.now;
        if let Some((then, cells)) = &self.landmark
            && cells.root().population() == population
            && cells.equals(now.cells()?, self.budget)?
        {
            return Ok(Some(now.time() - then));
        }
        let is_stale = |then: u64| then < self.limit && now.time() >= self.limit.min(2 * then);
        if self.landmark.as_ref().is_none_or(|(then, _)| is_stale(*then)) {
            self.landmark = Some((now.time(), now.cells()?.clone()));
        }
        Ok(None)
    }

    /// The start of the cycle, if the board is back after a lap that is short enough to wait for.
    fn follow_lap(&mut self, lap: Option<u64>) -> Result<Option<Moment>> {
        match lap.filter(|&lap| lap <= self.limit.max(limits::LAP)) {
            Some(lap) if repeats(&mut self.timeline.now, lap, self.budget)? => {
                self.start_of_cycle(lap).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn start_of_cycle(&self, length: u64) -> Result<Moment> {
        let quest = Quest { earliest: 0, guesses: &self.pulse.last_change, walk: 0 };
        self.timeline.first(quest, |moment| repeats(moment, length, self.budget))
    }
}

fn repeats(moment: &mut Moment, generations: u64, budget: &Budget) -> Result<bool> {
    moment.after(generations)?.cells()?.equals(moment.cells()?, budget)
}
