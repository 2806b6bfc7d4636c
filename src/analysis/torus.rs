//! Moving whole patterns round a torus.

use super::sheet::Sheet;
use crate::board::{Torus, on_grid};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::pattern::{Cells, Point};
use crate::rule::{Edges, Grid};

/// Whether the edges join with no shift or twist.
pub fn is_plain(grid: &Grid) -> bool {
    grid.edges == Edges::WRAP && !grid.is_unbounded()
}

/// The pattern in one piece: cut along its widest gaps, so that it may reach past the edges.
pub fn unwrapped(cells: &Cells, grid: &Grid, budget: &Budget) -> Result<Cells> {
    if !is_plain(grid) || cells.is_empty() {
        return Ok(cells.clone());
    }
    let base = Sheet::base_for(cells, grid);
    let [columns, rows] = Sheet::of(cells, &base, budget)?.shadows();
    let cut =
        Point::new(after_widest_gap(&columns, grid.width), after_widest_gap(&rows, grid.height));
    Ok(moved(cells, &-&cut, grid, budget)?.shifted(&cut))
}

/// Where the widest empty stretch of a ring ends; 0 if it already lies across the join.
fn after_widest_gap(occupied: &[i64], side: Option<u32>) -> i64 {
    let (Some(side), Some(first), Some(last)) = (side, occupied.first(), occupied.last()) else {
        return 0;
    };
    let inner = occupied.windows(2).map(|pair| (pair[1] - pair[0], pair[1])).max();
    inner.filter(|(gap, _)| *gap > first + i64::from(side) - last).map_or(0, |(_, end)| end)
}

/// The pattern shifted within its grid. What leaves wraps round a torus, or else is lost.
pub fn moved(cells: &Cells, by: &Point, grid: &Grid, budget: &Budget) -> Result<Cells> {
    let shifted = cells.shifted(by);
    match Torus::of(grid) {
        Some(torus) => torus.wind(&shifted, budget),
        None => Ok(shifted.cropped(&on_grid(grid, shifted.extent()))),
    }
}

/// The same shift, taken the short way round.
pub fn shortest((dx, dy): (i64, i64), grid: &Grid) -> (i64, i64) {
    let reduce = |by: i64, side: Option<u32>| match side.filter(|_| is_plain(grid)) {
        Some(side) => {
            let side = i64::from(side);
            (by + side / 2).rem_euclid(side) - side / 2
        }
        None => by,
    };
    (reduce(dx, grid.width), reduce(dy, grid.height))
}
