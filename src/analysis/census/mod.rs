//! Counting the objects on a settled board.

mod sets;
mod split;
mod tangle;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::split::{History, split};
use super::apgcode::Speller;
use super::ash::{Ash, Bestiary, LONG, MEDIUM, Object, SHORT, Surveyor, Traffic, chart};
use super::{Period, Subject, torus};
use crate::budget::Budget;
use crate::diagnostic::{Code, Problem, Result};
use crate::pattern::Cells;

/// How many of each apgcode: commonest first, and ties by code.
pub type Census = Vec<(Arc<str>, u64)>;

/// Generations to wait, and the window to survey then. A spaceship that is passing something
/// cannot be told from it until it has gone by.
const ATTEMPTS: [(u64, u64); 9] = [
    (0, SHORT),
    (48, SHORT),
    (0, MEDIUM),
    (48, MEDIUM),
    (240, MEDIUM),
    (1008, MEDIUM),
    (0, LONG),
    (240, LONG),
    (4032, MEDIUM),
];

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
    if let Some(ash) = surveyor.recall(subject.cells)? {
        return Ok(ash);
    }
    // A glider that is about to hit something may be shuttling inside one object of a long period.
    let mut colliding = None;
    let start = subject.start(budget);
    for (wait, window) in ATTEMPTS {
        if colliding.is_some() && window < LONG {
            continue;
        }
        let Some(ash) = surveyor.survey(&mut start.after(wait)?, window)? else { continue };
        if wait == 0 || ash.predicts(-(wait as i64), subject.cells, budget)? {
            if !clashes_soon(&ash, budget)? {
                return Ok(ash);
            }
            colliding.get_or_insert(ash);
        }
    }
    colliding.ok_or_else(|| {
        let message = format!(
            "this board has not settled: part of it does not repeat within {LONG} generations"
        );
        Problem::new(Code::Unsettled, message).hint("step it `until stable` first")
    })
}

fn clashes_soon(ash: &Ash, budget: &Budget) -> Result<bool> {
    Ok(Traffic::new(ash, budget)?.next_clash(budget)?.is_some_and(|wait| wait < LONG))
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
