//! `until stable`: the first generation from which every object just repeats.
//!
//! The board runs in strides. When its [`Pulse`] suggests it, a survey takes it apart into objects,
//! and their [`Traffic`] says whether they will ever meet. If not, they predict the board at any
//! time, and the lifespan is where that prediction, followed backwards, stops being true.
//!
//! Spaceships on a finite grid with joined edges come round again and again. There the board
//! is stable once the whole of it is in a cycle.

use super::Subject;
use super::object::{Ash, lcm};
use super::pulse::Pulse;
use super::survey::{Bestiary, Surveyor, WINDOWS};
use super::timeline::{EASY_STEP, Moment, Timeline};
use super::traffic::{self, Traffic};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::limits;
use crate::pattern::Cells;
use crate::rule::{Edges, Grid};

/// Generations past the limit in which a board that settled just before it can show as much.
const GRACE: u64 = 40 * EASY_STEP;
/// The same for each cell along a wrapping side: six laps of a glider.
const GRACE_PER_CELL: u64 = 24;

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
        timeline: Timeline::new(subject.run(budget)),
        pulse: Pulse::default(),
        grid: *subject.grid,
        landmark: None,
        near_limit: None,
        limit,
        budget,
    };
    let settled = search.run()?.filter(|moment| moment.time <= limit);
    let is_stable = settled.is_some();
    let mut moment = match settled {
        Some(moment) => moment,
        None => search.timeline.replay(limit, search.near_limit.as_ref())?,
    };
    Ok(Ending { generations: moment.time, cells: moment.run.cells()?, is_stable })
}

struct Search<'a> {
    surveyor: Surveyor<'a>,
    timeline: Timeline,
    pulse: Pulse,
    grid: Grid,
    /// A time and the cells then, to notice a cycle by. It moves up whenever the time has doubled.
    landmark: Option<(u64, Cells)>,
    /// The last sample before the limit.
    near_limit: Option<Moment>,
    limit: u64,
    budget: &'a Budget,
}

enum Verdict {
    SettledSince(Box<Moment>),
    /// Everything repeats, until a clash in so many generations.
    ClashIn(u64),
    /// Everything repeats, but only time will tell if a spaceship meets something.
    Circling,
    Restless,
}

impl Search<'_> {
    fn run(&mut self) -> Result<Option<Moment>> {
        let mut deadline = self.limit + GRACE;
        let mut laps = self.wrapping_side().map(|side| u64::from(side) * GRACE_PER_CELL);
        loop {
            self.budget.poll()?;
            let (time, population) = (self.timeline.now.time, self.timeline.now.population()?);
            self.budget.report((time as f64 / self.limit.max(1) as f64).min(1.0));
            if let Some(moment) = self.start_of_cycle(population)? {
                return Ok(Some(moment));
            }
            let suggested = self.pulse.sample(time, population);
            let mut stride = Pulse::stride(time);
            match self.examine(if time < deadline { suggested } else { &WINDOWS })? {
                Verdict::SettledSince(moment) => return Ok(Some(*moment)),
                Verdict::ClashIn(wait) if time + wait >= self.limit => return Ok(None),
                Verdict::ClashIn(wait) => stride += wait - wait % stride,
                Verdict::Circling if time >= deadline && laps.is_some() => {
                    deadline = time + laps.take().unwrap_or(0);
                    self.landmark = Some((time, self.timeline.now.run.cells()?));
                }
                _ if time >= deadline => return Ok(None),
                _ => {}
            }
            if (time..time + stride).contains(&self.limit) {
                self.near_limit = Some(self.timeline.now.clone());
            }
            self.timeline.advance(stride)?;
        }
    }

    fn examine(&mut self, windows: &[u64]) -> Result<Verdict> {
        for &window in windows {
            if let Some(ash) = self.surveyor.survey(&self.timeline.now.run, window)? {
                return match self.grid.edges {
                    _ if self.grid.is_unbounded() => self.judge_in_the_open(&ash),
                    Edges::Dead => self.judge_in_the_open(&ash),
                    Edges::Torus { .. } => self.judge_on_a_torus(&ash),
                    _ => Ok(Verdict::Circling),
                };
            }
        }
        Ok(Verdict::Restless)
    }

    fn judge_in_the_open(&self, ash: &Ash) -> Result<Verdict> {
        let Grid { width, height, .. } = self.grid;
        let mut periods = ash.objects.iter().map(|object| object.species.period);
        if periods.any(|by| by.dx != 0 && width.is_some() || by.dy != 0 && height.is_some()) {
            return Ok(Verdict::Restless);
        }
        let traffic = Traffic::new(ash, self.budget)?;
        if let Some(wait) = traffic.next_clash(self.budget)? {
            return Ok(Verdict::ClashIn(wait as u64));
        }
        // The prediction may have been true before a clash that left no trace.
        let now = self.timeline.now.time as i64;
        let moment = self.first_predicted(ash, 0)?;
        Ok(Verdict::SettledSince(Box::new(
            match traffic.last_clash(moment.time as i64 - now, self.budget)? {
                Some(clash) => self.first_predicted(ash, (now + clash + 1) as u64)?,
                None => moment,
            },
        )))
    }

    fn judge_on_a_torus(&self, ash: &Ash) -> Result<Verdict> {
        let periods = || ash.objects.iter().map(|object| object.species.period);
        if periods().any(|period| period.moves()) {
            let common = periods().map(|period| period.generations).fold(1, lcm);
            if common > limits::DEFAULT_PERIOD_SEARCH || !traffic::convoys_part(ash) {
                return Ok(Verdict::Circling);
            }
            let mut later = self.timeline.now.clone();
            later.advance(common)?;
            if !ash.predicts(common as i64, &later.run.cells()?, self.budget)? {
                return Ok(Verdict::Restless);
            }
        }
        self.first_predicted(ash, 0).map(|moment| Verdict::SettledSince(Box::new(moment)))
    }

    fn first_predicted(&self, ash: &Ash, earliest: u64) -> Result<Moment> {
        self.timeline.first(earliest, &self.pulse.last_change, |moment| {
            let time = moment.time as i64 - self.timeline.now.time as i64;
            Ok(moment.population()? == ash.population(time)
                && ash.predicts(time, &moment.run.cells()?, self.budget)?)
        })
    }

    /// If the whole board is back at the landmark, the moment when it entered that cycle.
    fn start_of_cycle(&mut self, population: u64) -> Result<Option<Moment>> {
        if self.wrapping_side().is_none() {
            return Ok(None);
        }
        let now = &mut self.timeline.now;
        if let Some((then, cells)) = &self.landmark
            && cells.root().population() == population
            && cells.equals(&now.run.cells()?, self.budget)?
        {
            let length = now.time - then;
            let is_in_cycle = |moment: &mut Moment| {
                let mut later = moment.clone();
                later.advance(length)?;
                later.run.cells()?.equals(&moment.run.cells()?, self.budget)
            };
            return self.timeline.first(0, &self.pulse.last_change, is_in_cycle).map(Some);
        }
        let is_stale = |then: u64| then < self.limit && now.time >= self.limit.min(2 * then);
        if self.landmark.as_ref().is_none_or(|(then, _)| is_stale(*then)) {
            self.landmark = Some((now.time, now.run.cells()?));
        }
        Ok(None)
    }

    /// The longer side of a finite grid whose edges join.
    fn wrapping_side(&self) -> Option<u32> {
        let (width, height) = self.grid.size().filter(|_| self.grid.edges != Edges::Dead)?;
        Some(width.max(height))
    }
}
