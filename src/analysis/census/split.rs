//! Splitting a cluster into the objects that Catagolue counts.
//!
//! Cells that touch, within a generation or from one to the next, form an *island*. Islands can
//! still need each other, but in one way only: by crowding a dead cell that some of them alone
//! would bring to life. A cluster is split if its islands can be shared out among groups so that
//! no group causes such a birth; each group is then split in turn.

use rustc_hash::FxHashSet;

use super::sets::Sets;
use super::tangle::{Crowd, Labels, Tangle};
use crate::analysis::ash::{Ash, Object, chart};
use crate::analysis::sheet::Spot;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::rule::Grid;

/// One object's cells at each time from 0 to its cluster's period, both included.
pub type History = Vec<Vec<Spot>>;

pub fn split(object: &Object, ash: &Ash, budget: &Budget) -> Result<Vec<History>> {
    let grid = if object.species.feels_edges { &ash.grid } else { &Grid::UNBOUNDED };
    let times = 0..=object.species.phases.len() as i64;
    let history: History = times.map(|time| object.cells(time).collect()).collect();
    budget.afford(history.iter().map(Vec::len).sum::<usize>() * 128)?;
    let (islands, count) = islands(&history, grid, budget)?;

    let mut crowds = Vec::new();
    for (time, pair) in (0..).zip(islands.windows(2)) {
        budget.poll()?;
        let around = pair[0].keys().flat_map(|spot| spot.around());
        let empty: FxHashSet<_> = around.filter_map(|spot| chart::place(grid, spot)).collect();
        let dead = empty.into_iter().filter(|spot| !pair[1].contains_key(spot));
        let round = |spot| Crowd::round(spot, &pair[0], grid, ash.rule(time));
        crowds.extend(dead.map(round).filter(Crowd::matters));
    }

    let mut part_of = vec![0; count];
    let (mut pending, mut parts) = (vec![Tangle { islands: (0..count).collect(), crowds }], 0);
    while let Some(tangle) = pending.pop() {
        if let Some(groups) = tangle.grouping(budget)? {
            pending.extend(tangle.divided(&groups));
        } else {
            tangle.islands.iter().for_each(|&island| part_of[island] = parts);
            parts += 1;
        }
    }
    let mut histories = vec![vec![Vec::new(); history.len()]; parts];
    for (time, (cells, islands)) in history.iter().zip(&islands).enumerate() {
        for &spot in cells {
            if let Some(&island) = chart::place(grid, spot).and_then(|at| islands.get(&at)) {
                histories[part_of[island]][time].push(spot);
            }
        }
    }
    Ok(histories)
}

/// For each time, the island of each cell; and how many islands there are.
fn islands(history: &History, grid: &Grid, budget: &Budget) -> Result<(Vec<Labels>, usize)> {
    let mut numbers = 0..;
    let mut labels: Vec<Labels> = history
        .iter()
        .map(|cells| cells.iter().filter_map(|&spot| chart::place(grid, spot)))
        .map(|cells| cells.zip(&mut numbers).collect())
        .collect();
    let mut sets = Sets::new(numbers.start);
    for pair in labels.windows(2) {
        budget.poll()?;
        for (spot, &cell) in &pair[0] {
            for near in spot.around().filter_map(|near| chart::place(grid, near)) {
                pair.iter().filter_map(|at| at.get(&near)).for_each(|&near| sets.join(cell, near));
            }
        }
    }
    // The last phase is the first again, cell for cell.
    let first = history[0].len();
    (0..first).for_each(|cell| sets.join(cell, numbers.start - first + cell));
    let (islands, count) = sets.numbered();
    labels.iter_mut().flat_map(Labels::values_mut).for_each(|cell| *cell = islands[*cell]);
    Ok((labels, count))
}
