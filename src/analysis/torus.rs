//! Moving whole patterns round a torus.

use super::sheet::Sheet;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::pattern::{Cells, Int, Mode, Point, Rect};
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

/// The pattern shifted within its grid. What leaves wraps round a plain torus, or else is lost.
pub fn moved(cells: &Cells, by: &Point, grid: &Grid, budget: &Budget) -> Result<Cells> {
    let offsets = |by: &Int, side: Option<u32>| match side.filter(|_| is_plain(grid)) {
        Some(side) => {
            let within = (by % Int::from(side) + side) % Int::from(side);
            vec![&within - side, within]
        }
        None => vec![by.clone()],
    };
    let mut whole = Cells::default();
    for x in offsets(&by.x, grid.width) {
        for y in offsets(&by.y, grid.height) {
            let part = cells.shifted(&Point { x: x.clone(), y });
            let inside = part.cropped(&area(grid, &part.extent()));
            if whole.is_empty() {
                whole = inside;
            } else if !inside.is_empty() {
                whole = whole.combined(Mode::Add, &inside, budget)?;
            }
        }
    }
    Ok(whole)
}

/// The grid's own rectangle, with `around` standing in along an infinite side.
pub fn area(grid: &Grid, around: &Rect) -> Rect {
    let span = |side: Option<u32>, start: &Int, length: &Int| match side {
        Some(side) => (Int::ZERO, side.into()),
        None => (start.clone(), length.clone()),
    };
    let (left, width) = span(grid.width, &around.left, &around.width);
    let (top, height) = span(grid.height, &around.top, &around.height);
    Rect { left, top, width, height }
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
