//! Two printed boards laid over each other, with the cells that differ marked in place.

use std::fmt::Write;
use std::ops::Range;

use dashu_int::IBig;

use super::blocks::Grid;
use super::{Diff, Mark};

/// A board wider or taller than this is cut down to the part that changed,
const SHOWN_WHOLE: [i64; 2] = [120, 48];
/// with this many cells round it.
const MARGIN: i64 = 3;
/// Patterns further apart than this are clearer drawn one after the other.
const WIDEST_GAP: i64 = 16;

const DEAD: u8 = b'.';

pub struct Overlay<'a> {
    old: Placed<'a>,
    new: Placed<'a>,
    /// The columns and the rows that either board covers.
    extent: [Range<i64>; 2],
    /// Where (0, 0) of those is on an unbounded board.
    origin: Option<[IBig; 2]>,
}

struct Placed<'a> {
    grid: Grid<'a>,
    at: [i64; 2],
}

impl<'a> Overlay<'a> {
    /// `None` if the boards share too little for one drawing to help.
    pub fn new(old: Grid<'a>, new: Grid<'a>) -> Option<Self> {
        let mut at = [0; 2];
        if !old.rows.is_empty() && !new.rows.is_empty() {
            let [from, to] = [&new, &old].map(|grid| grid.corner.clone().unwrap_or_default());
            for axis in 0..2 {
                at[axis] = i32::try_from(&to[axis] - &from[axis]).ok()?.into();
            }
        }
        let origin = new.corner.clone().or_else(|| old.corner.clone().filter(|_| at == [0; 2]));
        let (old, new) = (Placed { grid: old, at }, Placed { grid: new, at: [0; 2] });
        let extent = [0, 1].map(|axis| {
            let (old, new) = (old.span(axis), new.span(axis));
            old.start.min(new.start)..old.end.max(new.end)
        });
        let [width, height] = extent.each_ref().map(|span| span.end - span.start);
        let padded = |board: &Placed| board.size().map(|side| side + WIDEST_GAP);
        let ([old_width, old_height], [new_width, new_height]) = (padded(&old), padded(&new));
        let is_compact =
            width.checked_mul(height)? <= 2 * (old_width * old_height + new_width * new_height);
        let is_near = width < old_width + new_width && height < old_height + new_height;
        (is_compact && is_near).then_some(Self { old, new, extent, origin })
    }

    pub fn draw(&self, diff: &mut Diff) {
        let (summary, changed) = self.survey();
        let shown = [0, 1].map(|axis| {
            let whole = self.extent[axis].clone();
            match &changed {
                _ if whole.end - whole.start <= SHOWN_WHOLE[axis] => whole,
                Some(changed) => {
                    let Range { start, end } = changed[axis];
                    whole.start.max(start - MARGIN)..whole.end.min(end + MARGIN)
                }
                None => whole.start..whole.start + MARGIN,
            }
        });
        let [columns, rows] = &shown;
        let edge = format!("~ +{}+", "-".repeat(columns.clone().count()));
        diff.push(Mark::Same, &edge);
        if self.origin.is_some() || shown != self.extent {
            let [x, y] = self.origin.clone().unwrap_or_default();
            diff.push(Mark::Same, &format!(" xy {} {}", x + columns.start, y + rows.start));
        }
        diff.end_line();
        for y in rows.clone() {
            diff.push(Mark::Same, "~ |");
            for x in columns.clone() {
                let (mark, symbol) = self.cell(x, y);
                diff.push(mark, char::from(symbol).encode_utf8(&mut [0; 4]));
            }
            diff.line(Mark::Same, "|");
        }
        diff.push(Mark::Same, &edge);
        diff.push(Mark::Note, &summary);
        let part = if shown == self.extent { "" } else { "; the rest is unchanged" };
        diff.line(Mark::Note, part);
    }

    /// What changed, in words, and the columns and rows in which it did.
    fn survey(&self) -> (String, Option<[Range<i64>; 2]>) {
        let mut counts = [
            (Mark::Born, "born (+)", 0_u64),
            (Mark::Died, "died (-)", 0),
            (Mark::Changed, "in another state (~)", 0),
        ];
        let mut changed: Option<[Range<i64>; 2]> = None;
        for y in self.extent[1].clone() {
            for x in self.extent[0].clone() {
                let (mark, _) = self.cell(x, y);
                let Some(entry) = counts.iter_mut().find(|entry| entry.0 == mark) else { continue };
                entry.2 += 1;
                let [columns, rows] = changed.get_or_insert([x..x, y..y]);
                *columns = columns.start.min(x)..columns.end.max(x + 1);
                rows.end = y + 1;
            }
        }
        let counts = counts.iter().filter(|(.., count)| *count > 0);
        let parts: Vec<_> = counts.map(|(_, what, count)| format!("{count} {what}")).collect();
        let mut summary = if parts.is_empty() {
            " the same cells".into()
        } else {
            format!(" {}", parts.join(", "))
        };
        let [old, new] = [&self.old, &self.new].map(Placed::frame);
        if old != new {
            write!(summary, "; was {old}, now {new}").ok();
        }
        (summary, changed)
    }

    fn cell(&self, x: i64, y: i64) -> (Mark, u8) {
        match (self.old.cell(x, y), self.new.cell(x, y)) {
            (old, new) if old == new => (Mark::Same, new),
            (DEAD, _) => (Mark::Born, b'+'),
            (_, DEAD) => (Mark::Died, b'-'),
            _ => (Mark::Changed, b'~'),
        }
    }
}

impl Placed<'_> {
    fn size(&self) -> [i64; 2] {
        [self.grid.width as i64, self.grid.rows.len() as i64]
    }

    fn span(&self, axis: usize) -> Range<i64> {
        self.at[axis]..self.at[axis] + self.size()[axis]
    }

    fn cell(&self, x: i64, y: i64) -> u8 {
        let index = |at: i64| usize::try_from(at).ok();
        let found = || self.grid.rows.get(index(y - self.at[1])?)?.get(index(x - self.at[0])?);
        found().copied().unwrap_or(DEAD)
    }

    /// The frame in words. That of an unbounded board only follows its cells, so it is left out.
    fn frame(&self) -> String {
        match self.size() {
            [width, height] if self.grid.corner.is_none() && height > 0 => {
                format!("{width}×{height}")
            }
            _ => "unbounded".to_owned(),
        }
    }
}
