//! Counting the objects on a settled board.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::apgcode::Speller;
use super::object::{Ash, Object};
use super::split::{History, split};
use super::survey::{Bestiary, Surveyor, WINDOWS};
use super::timeline::Moment;
use super::{Period, Subject, chart, torus};
use crate::budget::Budget;
use crate::diagnostic::{Code, Problem, Result};
use crate::limits;
use crate::pattern::Cells;

/// How many of each apgcode: commonest first, and ties by code.
pub type Census = Vec<(Arc<str>, u64)>;

/// Generations to wait, and the window to survey then. A spaceship that is passing something
/// cannot be told from it until it has gone by.
const ATTEMPTS: [(u64, u64); 9] = {
    let [short, medium, long] = WINDOWS;
    [
        (0, short),
        (48, short),
        (0, medium),
        (48, medium),
        (240, medium),
        (1008, medium),
        (0, long),
        (240, long),
        (4032, medium),
    ]
};

/// Every object must be repeating already, but a spaceship may yet run into something.
pub fn census(subject: Subject, bestiary: &mut Bestiary, budget: &Budget) -> Result<Census> {
    let ash = ash_of(subject, bestiary, budget)?;
    let mut counts = FxHashMap::<&Arc<str>, u64>::default();
    for object in &ash.objects {
        let codes = match object.species.codes.get() {
            Some(codes) => codes,
            None => {
                let codes = codes_of(object, &ash, subject, budget)?;
                object.species.codes.get_or_init(|| codes)
            }
        };
        codes.iter().for_each(|code| *counts.entry(code).or_default() += 1);
    }
    let mut census: Census =
        counts.into_iter().map(|(code, count)| (code.clone(), count)).collect();
    census.sort_unstable_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    Ok(census)
}

fn ash_of(subject: Subject, bestiary: &mut Bestiary, budget: &Budget) -> Result<Ash> {
    let mut surveyor = Surveyor::new(subject, bestiary, budget)?;
    for (wait, window) in ATTEMPTS {
        let mut moment = Moment { time: 0, run: subject.run(budget) };
        moment.advance(wait)?;
        match surveyor.survey(&moment.run, window)? {
            Some(ash) if wait == 0 || ash.predicts(-(wait as i64), subject.cells, budget)? => {
                return Ok(ash);
            }
            _ => {}
        }
    }
    let message = format!(
        "this board has not settled: part of it does not repeat within {} generations",
        limits::OBJECT_PERIOD
    );
    Err(Problem::new(Code::Unsettled, message).hint("step it `until stable` first"))
}

fn codes_of(
    object: &Object,
    ash: &Ash,
    subject: Subject,
    budget: &Budget,
) -> Result<Vec<Arc<str>>> {
    let is_cut = object.species.feels_edges && torus::is_plain(&ash.grid);
    let code = |history: &History| {
        let phases = history.iter().map(|spots| {
            let placed = |&spot| if is_cut { chart::place(&ash.grid, spot) } else { Some(spot) };
            let cells = Cells::from_points(spots.iter().filter_map(placed).map(|at| (at.x, at.y)));
            if is_cut { torus::unwrapped(&cells, &ash.grid, budget) } else { Ok(cells) }
        });
        let phases = phases.collect::<Result<Vec<_>>>()?;
        let period = own_period(&phases, subject, budget)?.unwrap_or(object.species.period);
        let mut speller = Speller::new(subject.rule);
        for (time, phase) in (0..period.generations).zip(&phases) {
            budget.poll()?;
            if subject.shows_true_colours(time) {
                speller.consider(phase);
            }
        }
        Ok(speller.finish(period, phases[0].population()).into())
    };
    split(object, ash, budget)?.iter().map(code).collect()
}

/// A part may come back sooner than its cluster does.
fn own_period(phases: &[Cells], subject: Subject, budget: &Budget) -> Result<Option<Period>> {
    for (generations, phase) in (0..).zip(phases).step_by(subject.beat() as usize).skip(1) {
        if let Some(period) = Period::between(&phases[0], phase, generations, subject.grid, budget)?
        {
            return Ok(Some(period));
        }
    }
    Ok(None)
}
