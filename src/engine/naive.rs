//! The rules as their definitions state them, cell by cell: the oracle for every other stepper.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::pattern::{Cell, Cells};
use crate::rule::{Grid, Rule};

/// One generation of a rule that is free of B0.
pub fn step(cells: &Cells, rule: &Rule, grid: &Grid) -> Cells {
    let bounds = cells.bounds();
    let [left, top] = [&bounds.left, &bounds.top].map(|at| i64::try_from(at).unwrap());
    let states: FxHashMap<_, _> = cells
        .list(usize::MAX)
        .unwrap()
        .iter()
        .map(|cell| ((left + cell.x, top + cell.y), cell.state))
        .collect();
    let around = |(x, y): (i64, i64)| {
        (-1..=1).flat_map(move |dy| (-1..=1).map(move |dx| grid.resolve(x + dx, y + dy)))
    };
    let state = |at: Option<(i64, i64)>| at.and_then(|at| states.get(&at).copied()).unwrap_or(0);
    let candidates: FxHashSet<_> = states.keys().flat_map(|&at| around(at)).flatten().collect();
    let next = |at: (i64, i64)| {
        let lives =
            rule.lives(around(at).fold(0, |bits, at| bits << 1 | u16::from(state(at) == 1)));
        match state(Some(at)) {
            0 | 1 if lives => 1,
            0 => 0,
            aging => ((u16::from(aging) + 1) % rule.states()) as u8,
        }
    };
    candidates.into_iter().map(|(x, y)| Cell { x, y, state: next((x, y)) }).collect()
}
