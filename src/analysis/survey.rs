//! Taking a board apart into objects, by watching it.
//!
//! Every cell that lives at any time during a window of generations is marked. Clusters of marks
//! that are out of each other's reach cannot have affected one another, so a cluster whose cells
//! come back within the window repeats by itself. The board is an [`Ash`] if all of them do.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::object::{Ash, Object, Species};
use super::sheet::{Sheet, Spot};
use super::{Period, Subject, chart};
use crate::budget::Budget;
use crate::diagnostic::{Code, Problem, Result};
use crate::engine::Run;
use crate::limits;
use crate::pattern::{Int, Point};
use crate::rule::{Grid, Rule};

/// Windows, from one that fits nearly all of Life's ash to one that fits every object we promise.
pub const WINDOWS: [u64; 3] = [4, 32, limits::OBJECT_PERIOD];

/// The species met so far, so that a search works out each one once. It never changes an answer.
#[derive(Default)]
pub struct Bestiary {
    rules: Option<[Rule; 2]>,
    by_first_phase: FxHashMap<Vec<Spot>, Arc<Species>>,
    cells: usize,
}

/// A bestiary that holds more cells than this starts afresh.
const BESTIARY_CELLS: usize = 1 << 21;

/// Surveys one subject, at an even number of generations from its start.
pub struct Surveyor<'a> {
    bestiary: &'a mut Bestiary,
    rules: [Rule; 2],
    grid: Grid,
    beat: u64,
    budget: &'a Budget,
}

/// A cluster of a species that is not in the bestiary.
struct Stranger {
    marks: Vec<Spot>,
    /// Its cells at time 0.
    cells: Vec<Spot>,
    period: Option<Period>,
}

impl<'a> Surveyor<'a> {
    pub fn new(subject: Subject, bestiary: &'a mut Bestiary, budget: &'a Budget) -> Result<Self> {
        require_two_states(subject.rule)?;
        let rules = subject.rules();
        if bestiary.rules != Some(rules) || bestiary.cells > BESTIARY_CELLS {
            *bestiary = Bestiary { rules: Some(rules), ..Bestiary::default() };
        }
        Ok(Self { bestiary, rules, grid: *subject.grid, beat: subject.beat(), budget })
    }

    /// The objects on the board, if each repeats undisturbed within `window` generations.
    pub fn survey(&mut self, run: &Run, window: u64) -> Result<Option<Ash>> {
        let mut ahead = run.clone();
        let cells = ahead.cells()?;
        let base = Sheet::base_for(&cells, &self.grid);
        let first = Sheet::of(&cells, &base, self.budget)?;
        let mut marks = first.clone();
        for _ in 0..window {
            ahead.advance(&Int::ONE)?;
            marks.add(&ahead.cells()?, 0, &base, self.budget)?;
        }
        self.budget.afford(marks.population().saturating_mul(4 * size_of::<Spot>()))?;

        let (mut objects, mut strangers, mut shape) = (Vec::new(), Vec::new(), Vec::new());
        chart::clusters(marks, &self.grid, self.budget, |marks| {
            shape.clear();
            shape.extend(self.alive(marks, &first));
            let Some(&anchor) = shape.first() else { return };
            shape.iter_mut().for_each(|spot| *spot = *spot - anchor);
            let known = self.bestiary.by_first_phase.get(&shape);
            match known.filter(|known| known.period.generations <= window && self.is_free(marks)) {
                Some(species) => objects.push(Object { species: species.clone(), anchor }),
                None => {
                    let cells = self.alive(marks, &first).collect();
                    strangers.push(Stranger { marks: marks.to_vec(), cells, period: None });
                }
            }
        })?;
        if !strangers.is_empty() {
            if !self.time(&mut strangers, run.clone(), &base, window)? {
                return Ok(None);
            }
            objects.extend(self.record(&strangers, run.clone(), &base)?);
        }
        Ok(Some(Ash { objects, base, grid: self.grid, rules: self.rules }))
    }

    /// Gives each stranger its period, and says whether all have one.
    fn time(
        &self,
        strangers: &mut [Stranger],
        mut run: Run,
        base: &Point,
        window: u64,
    ) -> Result<bool> {
        let mut waiting: Vec<_> = strangers.iter_mut().collect();
        for generations in (self.beat..=window).step_by(self.beat as usize) {
            run.advance(&self.beat.into())?;
            let sheet = Sheet::of(&run.cells()?, base, self.budget)?;
            waiting.retain_mut(|stranger| {
                stranger.period = self.recurrence(stranger, &sheet, generations);
                stranger.period.is_none()
            });
            if waiting.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn recurrence(&self, stranger: &Stranger, sheet: &Sheet, generations: u64) -> Option<Period> {
        let mut now = self.alive(&stranger.marks, sheet).peekable();
        let shift = *now.peek()? - stranger.cells[0];
        let is_back = shift.x.abs().max(shift.y.abs()) as u64 <= generations
            && now.eq(stranger.cells.iter().map(|&spot| spot + shift));
        is_back.then_some(Period { generations, dx: shift.x, dy: shift.y })
    }

    /// Notes every phase of each stranger. Most surveys fail before this, so it is a pass apart.
    fn record(
        &mut self,
        strangers: &[Stranger],
        mut run: Run,
        base: &Point,
    ) -> Result<Vec<Object>> {
        let mut waiting: Vec<_> =
            strangers.iter().filter_map(|found| Some((found, found.period?, Vec::new()))).collect();
        let (mut objects, mut cells) = (Vec::new(), 0);
        while !waiting.is_empty() {
            let sheet = Sheet::of(&run.cells()?, base, self.budget)?;
            run.advance(&Int::ONE)?;
            for (stranger, _, phases) in &mut waiting {
                let alive = self.alive(&stranger.marks, &sheet);
                let phase: Vec<_> = alive.map(|spot| spot - stranger.cells[0]).collect();
                cells += phase.capacity();
                phases.push(phase);
            }
            self.budget.afford(cells * size_of::<Spot>())?;
            let done = waiting
                .extract_if(.., |(_, period, phases)| phases.len() as u64 == period.generations);
            for (stranger, period, phases) in done {
                let species = Species::new(period, phases, !self.is_free(&stranger.marks));
                objects.push(Object {
                    species: self.bestiary.admit(species),
                    anchor: stranger.cells[0],
                });
            }
        }
        Ok(objects)
    }

    fn alive<'s>(&'s self, marks: &'s [Spot], sheet: &'s Sheet) -> impl Iterator<Item = Spot> {
        let is_alive =
            |spot: &Spot| chart::place(&self.grid, *spot).is_some_and(|at| sheet.has(at));
        marks.iter().copied().filter(is_alive)
    }

    fn is_free(&self, marks: &[Spot]) -> bool {
        self.grid.is_unbounded()
            || chart::is_clear_of_edges(&self.grid, Spot::bounds(marks.iter().copied()))
    }
}

impl Bestiary {
    fn admit(&mut self, species: Species) -> Arc<Species> {
        if species.feels_edges {
            return Arc::new(species);
        }
        let entry = self.by_first_phase.entry(species.phases[0].clone()).or_insert_with(|| {
            self.cells += species.phases.iter().map(Vec::len).sum::<usize>();
            Arc::new(species)
        });
        entry.clone()
    }
}

pub fn require_two_states(rule: &Rule) -> Result<()> {
    if rule.states() == 2 {
        return Ok(());
    }
    let message = format!("objects need a rule with two states, and {rule} has {}", rule.states());
    Err(Problem::new(Code::Rule, message)
        .hint("`period`, `dx`, `dy` and `identify` work in every rule"))
}
