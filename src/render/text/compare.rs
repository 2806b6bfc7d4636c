//! Two patterns side by side, with their differences marked.

use super::{edge, symbol};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::pattern::{Bitmap, Cells, Int, Mode, Point, Rect};

/// The most that is shown of each pattern; two frames of this width fit in 80 columns.
const COLUMNS: usize = 36;
const ROWS: usize = 24;
/// Cells shown round the differences of patterns too large to show whole.
const CONTEXT: usize = 3;

/// Draws the same window on two titled patterns, then says how many cells differ.
///
/// A cell that differs is `@` where it is alive and `_` where it is dead.
pub fn side_by_side(
    left: (&str, &Cells),
    right: (&str, &Cells),
    budget: &Budget,
) -> Result<String> {
    let differing = left.1.combined(Mode::Differ, right.1, budget)?;
    let whole = left.1.bounds().union(&right.1.bounds());
    let shown = choose_window(&whole, &differing);
    let (width, height) = shown.size_within(u64::MAX).unwrap_or_default();
    let [ours, theirs] =
        [left.1, right.1].map(|cells| cells.to_bitmap(&shown.corner(), width, height));

    let edge = edge(width);
    let column = edge.len().max(left.0.chars().count());
    let line = |left: &str, right: &str| format!("{left:column$}  {right}\n");
    let mut text = line(left.0, right.0);
    text += &line(&edge, &edge);
    text.extend((0..height).map(|y| line(&row(&ours, &theirs, y), &row(&theirs, &ours, y))));
    text += &line(&edge, &edge);
    if !shown.is_empty() {
        let part = if shown == whole { "" } else { "part of each, " };
        text += &format!("{part}from xy {} {}\n", shown.left, shown.top);
    }
    Ok(text + &verdict([left.1, right.1], &differing, &shown))
}

fn row(this: &Bitmap, other: &Bitmap, y: usize) -> String {
    let cell = |x| match (this.state(x, y), other.state(x, y)) {
        (here, there) if here == there => symbol(here),
        (0, _) => '_',
        _ => '@',
    };
    format!("|{}|", (0..this.width()).map(cell).collect::<String>())
}

fn verdict(patterns: [&Cells; 2], differing: &Cells, shown: &Rect) -> String {
    if differing.is_empty() {
        return "no cell differs\n".into();
    }
    let (count, visible) = (differing.population(), differing.cropped(shown).population());
    let mut text =
        if count.is_one() { "1 cell differs".into() } else { format!("{count} cells differ") };
    if visible != count {
        text += &format!(", {visible} shown");
    }
    if patterns.iter().all(|cells| cells.root().planes() <= 1) {
        return text + ": @ is alive on that side only, _ is dead\n";
    }
    let first = first_cell(differing);
    let [left, right] = patterns.map(|cells| cells.state(&first));
    text + &format!(", marked @ or _: xy {} {} has states {left} and {right}\n", first.x, first.y)
}

/// Everything if it fits, or else the differences, or else the first of them.
fn choose_window(whole: &Rect, differing: &Cells) -> Rect {
    let fits = |rect: &Rect| rect.width <= COLUMNS.into() && rect.height <= ROWS.into();
    if fits(whole) {
        return whole.clone();
    }
    if differing.is_empty() {
        return Rect::new(whole.left.clone(), whole.top.clone(), COLUMNS, ROWS).intersection(whole);
    }
    let around = differing.bounds().grown(CONTEXT).intersection(whole);
    let centred = first_cell(differing).x - Int::from(COLUMNS / 2);
    let left = centred.min(around.right() - Int::from(COLUMNS)).max(around.left.clone());
    Rect::new(left, around.top.clone(), COLUMNS, ROWS).intersection(&around)
}

/// The first cell in reading order.
fn first_cell(cells: &Cells) -> Point {
    cells.cropped(&Rect { height: Int::ONE, ..cells.bounds() }).bounds().corner()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Cell;

    fn drawn(left: &Cells, right: &Cells) -> String {
        side_by_side(("left", left), ("right", right), &Budget::default()).unwrap()
    }

    #[test]
    fn differences_are_marked_on_both_sides() {
        let row = Cells::from_points([(0, 1), (1, 1), (2, 1)]);
        let column = Cells::from_points([(1, 0), (1, 1), (1, 2)]);
        let expected = "\
left   right
+---+  +---+
|._.|  |.@.|
|@x@|  |_x_|
|._.|  |.@.|
+---+  +---+
from xy 0 0
4 cells differ: @ is alive on that side only, _ is dead
";
        assert_eq!(drawn(&row, &column), expected);
    }

    #[test]
    fn large_patterns_are_cropped_to_their_differences() {
        let line = |gaps: &[i64]| {
            Cells::from_points((0..500).filter(|x| !gaps.contains(x)).map(|x| (x, 0)))
        };
        let text = drawn(&line(&[]), &line(&[200]));
        assert!(text.contains("|xxx@xxx|  |xxx_xxx|\n"), "{text}");
        assert!(text.contains("part of each, from xy 197 0\n1 cell differs:"), "{text}");
        assert!(drawn(&line(&[]), &line(&[200, 400])).contains("2 cells differ, 1 shown:"));
    }

    #[test]
    fn dying_states_are_named() {
        let [left, right] = [2, 3].map(|state| Cells::from_iter([Cell { x: 4, y: 5, state }]));
        assert!(drawn(&left, &right).ends_with("xy 4 5 has states 2 and 3\n"));
    }
}
