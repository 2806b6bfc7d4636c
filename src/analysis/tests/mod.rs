mod lifespans;
mod objects;
mod wholes;

use super::library;
use crate::board::Board;
use crate::budget::Budget;
use crate::formats;
use crate::pattern::{Cells, Mode, Point};
use crate::rule::RuleSpec;

fn rle(text: &str) -> Cells {
    formats::read_rle(text, 256, &Budget::default()).unwrap().0.cells
}

fn pattern(name: &str) -> Cells {
    library::find(name).unwrap().cells()
}

/// Parts, each with the corner of its box at some x and y.
fn scene(parts: impl IntoIterator<Item = (Cells, i64, i64)>) -> Cells {
    parts.into_iter().fold(Cells::default(), |all, (part, x, y)| {
        let part = part.at_origin().shifted(&Point::new(x, y));
        all.combined(Mode::Add, &part, &Budget::default()).unwrap()
    })
}

/// The rule may have a grid suffix.
fn board(rule: &str, cells: Cells) -> Board {
    let spec = RuleSpec::parse(rule).unwrap();
    Board { rule: spec.rule, grid: spec.grid.unwrap_or_default(), ..Board::new(cells) }
}

fn after(board: &Board, generations: u64) -> Board {
    board.after(&generations.into(), &Budget::default()).unwrap()
}
