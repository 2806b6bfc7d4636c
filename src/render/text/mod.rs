//! Boards as the transcript prints them. Golden files store these forms, so they are frozen.
//!
//! Every function returns whole lines, each ending in a newline.

mod compare;

pub use compare::side_by_side;

use crate::board::on_grid;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::limits;
use crate::pattern::{Cells, Rect};
use crate::rule::Grid;

/// The longest side of an unbounded board that is drawn rather than summed up in a line.
const LONGEST_DRAWN: u32 = 1024;

/// What `board B` prints: all of a sized board, or else the box round its live cells,
/// which spans the whole of any finite side.
pub fn board(cells: &Cells, grid: &Grid, budget: &Budget) -> Result<String> {
    if let Some((width, height)) = grid.size() {
        return window(cells, &Rect::new(0, 0, width, height), budget);
    }
    let bounds = on_grid(grid, cells.bounds());
    if cells.is_empty() {
        window(cells, &Rect::default(), budget)
    } else if *(&bounds.width).max(&bounds.height) > LONGEST_DRAWN.into() {
        summary(cells, &bounds, budget)
    } else {
        framed(cells, &bounds, &format!(" xy {} {}", bounds.left, bounds.top), budget)
    }
}

/// What `board B rect X Y W H` prints.
pub fn window(cells: &Cells, rect: &Rect, budget: &Budget) -> Result<String> {
    framed(cells, rect, "", budget)
}

/// The character for a state: `.` and `x`, then digits for dying cells, and letters after 9.
pub fn symbol(state: u8) -> char {
    match state {
        0 => '.',
        1 => 'x',
        _ => char::from_digit(state.into(), 36).map_or('#', |digit| digit.to_ascii_uppercase()),
    }
}

fn summary(cells: &Cells, bounds: &Rect, budget: &Budget) -> Result<String> {
    let Rect { left, top, width, height } = bounds;
    let (population, digest) = (cells.population(), cells.digest(budget)?);
    Ok(format!(
        "xy {left} {top} size {width} {height} population {population} digest {digest:016x}\n"
    ))
}

fn framed(cells: &Cells, rect: &Rect, caption: &str, budget: &Budget) -> Result<String> {
    let (width, height) = rect.size_within(limits::PRINTED_AREA).ok_or_else(|| {
        limits::exceeded("printed area", format_args!("2^{} cells", limits::PRINTED_AREA.ilog2()))
            .hint("print a part with `rect X Y W H`, or save the board to a file")
    })?;
    let bitmap = cells.to_bitmap(&rect.corner(), width, height);
    let edge = edge(width);
    let mut text = String::with_capacity((width + 3) * (height + 2) + caption.len());
    text.extend([&edge, caption, "\n"]);
    for y in 0..height {
        budget.poll()?;
        text.push('|');
        text.extend((0..width).map(|x| symbol(bitmap.state(x, y))));
        text.push_str("|\n");
    }
    text.extend([&edge, "\n"]);
    Ok(text)
}

fn edge(width: usize) -> String {
    format!("+{}+", "-".repeat(width))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Code;
    use crate::pattern::{Cell, Point};
    use crate::rule::Edges;

    fn printed(cells: &Cells, grid: Grid) -> String {
        board(cells, &grid, &Budget::default()).unwrap()
    }

    #[test]
    fn a_sized_board_prints_whole() {
        let cells = Cells::from_points([(1, 0), (2, 1)]);
        assert_eq!(
            printed(&cells, Grid::sized(4, 2, Edges::WRAP)),
            "+----+\n|.x..|\n|..x.|\n+----+\n"
        );
    }

    #[test]
    fn an_infinite_side_prints_the_box_and_its_corner() {
        let cells = Cells::from_points([(1, -3), (2, -2)]);
        let strip = Grid { width: Some(4), ..Grid::UNBOUNDED };
        assert_eq!(printed(&cells, Grid::UNBOUNDED), "+--+ xy 1 -3\n|x.|\n|.x|\n+--+\n");
        assert_eq!(printed(&cells, strip), "+----+ xy 0 -3\n|.x..|\n|..x.|\n+----+\n");
        for grid in [Grid::UNBOUNDED, strip] {
            assert_eq!(printed(&Cells::default(), grid), "++\n++\n");
        }
    }

    #[test]
    fn a_long_board_prints_one_line_that_notices_any_change() {
        let line = |middle, end| {
            printed(&Cells::from_points([(-1, 7), (middle, 7), (end, 7)]), Grid::UNBOUNDED)
        };
        assert_eq!(line(5, 1022).lines().count(), 3);
        assert!(line(5, 1023).starts_with("xy -1 7 size 1025 1 population 3 digest "));
        assert_ne!(line(5, 1023), line(6, 1023));
    }

    #[test]
    fn dying_states_print_as_digits() {
        let cells: Cells =
            (0..).zip([1, 2, 9, 10, 35, 36]).map(|(x, state)| Cell { x, y: 0, state }).collect();
        assert!(printed(&cells, Grid::UNBOUNDED).contains("|x29AZ#|"));
    }

    #[test]
    fn a_window_may_be_anywhere_but_not_of_any_size() {
        let (far, budget) = (Point::new(1_u128 << 100, -4), Budget::default());
        let cells = Cells::from_points([(1, 0)]).shifted(&far);
        let text = window(&cells, &Rect::new(0, 0, 2, 1).shifted(&far), &budget);
        assert_eq!(text.unwrap(), "+--+\n|.x|\n+--+\n");
        let refusal = window(&cells, &Rect::new(0, 0, 10_000, 10_000), &budget).unwrap_err();
        assert_eq!(refusal.code, Code::Limit);
    }
}
