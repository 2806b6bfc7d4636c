//! Flat coordinates on any grid.
//!
//! An object that lies across a join is described as if the plane went on past the edge, so that
//! it has the same shape as anywhere else. [`place`] finds the cell that such a position means.

use crate::analysis::Period;
use crate::analysis::period::gcd;
use crate::analysis::sheet::{Sheet, Spot};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::pattern::ones;
use crate::rule::{Edges, Grid};

/// Cells this close have a neighbour in common, so together they may cause or prevent a birth.
pub const REACH: i64 = 2;

/// The grid's own cell at a position, or `None` beyond a dead edge.
///
/// Past a twisted edge this holds for one crossing only.
#[inline]
pub fn place(grid: &Grid, spot: Spot) -> Option<Spot> {
    if is_inside(grid, spot, 0) { Some(spot) } else { place_outside(grid, spot) }
}

fn place_outside(grid: &Grid, Spot { x, y }: Spot) -> Option<Spot> {
    let (x, y) = match (grid.edges, grid.width.map(i64::from)) {
        (Edges::Sphere, Some(side)) => {
            let fold = |at: i64| (-1 - at).rem_euclid(side);
            match [x, y].map(|at| (0..side).contains(&at)) {
                [false, true] => (y, fold(x)),
                [true, false] => (fold(y), x),
                _ => (fold(x), fold(y)),
            }
        }
        _ => grid.resolve(x, y)?,
    };
    Some(Spot { x, y })
}

#[inline]
fn is_inside(grid: &Grid, spot: Spot, margin: i64) -> bool {
    let fits = |at: i64, side: Option<u32>| {
        side.is_none_or(|side| margin <= at && at < i64::from(side) - margin)
    };
    fits(spot.x, grid.width) && fits(spot.y, grid.height)
}

/// Whether cells that stay within these corners behave just as they would on the open plane.
pub fn is_clear_of_edges(grid: &Grid, [least, most]: [Spot; 2]) -> bool {
    let fits = |span: i64, side: Option<u32>| side.is_none_or(|side| span + REACH < side.into());
    match grid.edges {
        Edges::Torus { .. } => {
            fits(most.x - least.x, grid.width) && fits(most.y - least.y, grid.height)
        }
        _ => is_inside(grid, least, 1) && is_inside(grid, most, 1),
    }
}

/// Whether something that leaves the grid comes back into it.
pub fn has_joins(grid: &Grid) -> bool {
    grid.edges != Edges::Dead && !grid.is_unbounded()
}

/// On a grid with joins, a number of generations after which an object that nothing disturbs is
/// back where it was. `None` if it leaves along an infinite side.
pub fn lap(grid: &Grid, Period { generations, dx, dy }: Period) -> Option<u64> {
    let side = |side: Option<u32>, drift: i64| side.map(i64::from).or((drift == 0).then_some(1));
    let (width, height) = (side(grid.width, dx)?, side(grid.height, dy)?);
    // Crossing a twisted edge twice undoes the twist.
    let (width, height, shift_x, shift_y) = match grid.edges {
        Edges::Torus { shift_x, shift_y } => (width, height, shift_x.into(), shift_y.into()),
        _ => (2 * width, 2 * height, 0, 0),
    };
    // The trips round in each direction that one period makes, times the area.
    let trips = [dx * height + dy * shift_x, dy * width + dx * shift_y];
    let area = (width * height).unsigned_abs();
    Some(area / trips.map(i64::unsigned_abs).into_iter().fold(area, gcd) * generations)
}

/// Moves a group of cells that are within reach of one another from the sheet to `cluster`, in
/// reading order. False once the sheet is empty.
pub fn take_cluster(
    sheet: &mut Sheet,
    grid: &Grid,
    cluster: &mut Vec<Spot>,
    budget: &Budget,
) -> Result<bool> {
    cluster.clear();
    cluster.extend(sheet.take_next());
    let mut visited = 0;
    while let Some(&spot) = cluster.get(visited) {
        budget.poll()?;
        visited += 1;
        take_within_reach(sheet, grid, spot, cluster);
    }
    cluster.sort_unstable();
    Ok(!cluster.is_empty())
}

fn take_within_reach(sheet: &mut Sheet, grid: &Grid, spot: Spot, taken: &mut Vec<Spot>) {
    const SIDE: usize = 2 * REACH as usize + 1;
    let near = |cell: usize| {
        spot + Spot { x: (cell % SIDE) as i64 - REACH, y: (cell / SIDE) as i64 - REACH }
    };
    if is_inside(grid, spot, REACH) {
        taken.extend(ones(sheet.take_square::<SIDE>(near(0))).map(near));
    } else {
        let square = (0..SIDE * SIDE).map(near);
        taken.extend(square.filter(|&near| place(grid, near).is_some_and(|at| sheet.take(at))));
    }
}
