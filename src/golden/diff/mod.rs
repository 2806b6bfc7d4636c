//! How one output differs from another: text line by line, boards cell by cell.

mod align;
mod blocks;
mod overlay;
#[cfg(test)]
mod tests;

use std::fmt;

use similar::{Algorithm, DiffTag, capture_diff_slices, diff_ratio, group_diff_ops};

use crate::limits;
use align::align;
use blocks::{Block, blocks};
use overlay::Overlay;

/// Unchanged lines or boards shown on each side of a change.
const CONTEXT: usize = 2;
/// Longer lines are not compared character by character.
const LONGEST_REFINED_LINE: usize = 300;

/// Lines of text in marked spans. The text alone says everything; the marks are for colour.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    text: String,
    /// Each span's mark, and where it ends.
    ends: Vec<(Mark, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Same,
    /// Words of our own, such as a line number or a count of cells.
    Note,
    Removed,
    Added,
    /// The characters that differ, within a removed line.
    RemovedDetail,
    /// The characters that differ, within an added line.
    AddedDetail,
    Born,
    Died,
    /// A cell that went from one live state to another.
    Changed,
}

impl Diff {
    /// Empty if the texts have the same lines.
    pub fn between(old: &str, new: &str) -> Self {
        let mut diff = Self::default();
        if old == new {
            return diff;
        }
        let is_long = |text| line_end(text, limits::DIFF_LINES).is_some();
        if !is_long(old) && !is_long(new) {
            diff.compare(old, new, 1);
            return diff;
        }
        let pairs = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
        let skipped = pairs.take_while(|(old, new)| old == new).count();
        let [old, new] = [old, new].map(|text| {
            let rest = &text[line_end(text, skipped).unwrap_or(text.len())..];
            &rest[..line_end(rest, limits::DIFF_LINES).unwrap_or(rest.len())]
        });
        diff.compare(old, new, skipped + 1);
        let note =
            format!("@@ only {} lines from the first change are compared", limits::DIFF_LINES);
        diff.line(Mark::Note, &note);
        diff
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The text in order. Line ends are in [`Mark::Same`] spans. It comes from scripts, so clean
    /// or escape it for wherever it is shown.
    pub fn spans(&self) -> impl Iterator<Item = (Mark, &str)> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&(mark, end)| (mark, &self.text[std::mem::replace(&mut start, end)..end]))
    }

    /// `line` is the number of the first line of `new`.
    fn compare(&mut self, old: &str, new: &str, mut line: usize) {
        let (old, new) = (blocks(old), blocks(new));
        let mut counted = 0;
        for hunk in group_diff_ops(align(&old, &new), CONTEXT) {
            let start = hunk[0].new_range().start.clamp(counted, new.len());
            line += new[counted..start].iter().flat_map(|block| block.lines()).count();
            counted = start;
            self.line(Mark::Note, &format!("@@ line {line}"));
            for operation in hunk {
                match operation.as_tag_tuple() {
                    (DiffTag::Equal, kept, _) => old[kept].iter().for_each(|&it| self.context(it)),
                    (DiffTag::Delete, removed, _) => self.replace(&old[removed], &[]),
                    (DiffTag::Insert, _, added) => self.replace(&[], &new[added]),
                    (DiffTag::Replace, removed, added) => self.replace(&old[removed], &new[added]),
                }
            }
        }
    }

    fn context(&mut self, block: Block) {
        if block.is_board() {
            self.line(Mark::Note, "  (an unchanged board)");
        } else {
            self.push(Mark::Same, "  ");
            self.line(Mark::Same, block.0);
        }
    }

    /// Pairs the boards on the two sides in order, and the lines between them likewise.
    fn replace(&mut self, mut old: &[Block], mut new: &[Block]) {
        let first_board = |blocks: &[Block]| blocks.iter().position(|block| block.is_board());
        while let (Some(in_old), Some(in_new)) = (first_board(old), first_board(new)) {
            self.replace_lines(&old[..in_old], &new[..in_new]);
            let grids = old[in_old].grid().zip(new[in_new].grid());
            match grids.and_then(|(old, new)| Overlay::new(old, new)) {
                Some(overlay) => overlay.draw(self),
                None => self.replace_lines(&old[in_old..=in_old], &new[in_new..=in_new]),
            }
            (old, new) = (&old[in_old + 1..], &new[in_new + 1..]);
        }
        self.replace_lines(old, new);
    }

    fn replace_lines(&mut self, old: &[Block], new: &[Block]) {
        let [old, new] = [old, new]
            .map(|blocks| blocks.iter().flat_map(|block| block.lines()).collect::<Vec<_>>());
        let mut added = Self::default();
        for index in 0..old.len().max(new.len()) {
            let (old, new) = (old.get(index), new.get(index));
            let details = old.zip(new).and_then(|(old, new)| differing_characters(old, new));
            let [in_old, in_new] = details.unwrap_or_default();
            if let Some(line) = old {
                self.changed_line("- ", [Mark::Removed, Mark::RemovedDetail], line, &in_old);
            }
            if let Some(line) = new {
                added.changed_line("+ ", [Mark::Added, Mark::AddedDetail], line, &in_new);
            }
        }
        added.spans().for_each(|(mark, text)| self.push(mark, text));
    }

    fn changed_line(&mut self, sign: &str, marks: [Mark; 2], line: &str, differs: &[bool]) {
        self.push(marks[0], sign);
        for (index, character) in line.chars().enumerate() {
            let mark = marks[usize::from(differs.get(index) == Some(&true))];
            self.push(mark, character.encode_utf8(&mut [0; 4]));
        }
        self.end_line();
    }

    fn push(&mut self, mark: Mark, text: &str) {
        self.text.push_str(text);
        match self.ends.last_mut() {
            Some((last, end)) if *last == mark => *end = self.text.len(),
            _ if text.is_empty() => {}
            _ => self.ends.push((mark, self.text.len())),
        }
    }

    fn line(&mut self, mark: Mark, text: &str) {
        self.push(mark, text);
        self.end_line();
    }

    fn end_line(&mut self) {
        self.push(Mark::Same, "\n");
    }
}

/// Where the first `count` lines end, if there are that many.
fn line_end(text: &str, count: usize) -> Option<usize> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    std::iter::once(0).chain(ends).nth(count)
}

/// For each character of two lines, whether it differs; `None` if the lines are hardly alike.
fn differing_characters(old: &str, new: &str) -> Option<[Vec<bool>; 2]> {
    if old.len().max(new.len()) > LONGEST_REFINED_LINE {
        return None;
    }
    let [old, new] = [old, new].map(|line| line.chars().collect::<Vec<_>>());
    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let mut differs = [vec![true; old.len()], vec![true; new.len()]];
    for kept in operations.iter().filter(|operation| operation.tag() == DiffTag::Equal) {
        differs[0][kept.old_range()].fill(false);
        differs[1][kept.new_range()].fill(false);
    }
    (diff_ratio(&operations, old.len(), new.len()) >= 0.5).then_some(differs)
}

impl fmt::Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}
