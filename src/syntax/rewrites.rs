//! Lines that say a sensible thing in a way that the language does not.
//!
//! Each guess rewrites a part of the line, and speaks only if the grammar accepts the result.

use std::ops::Range;

use super::expected::{Expected, Slot};
use super::grammar::{self, Rule};
use super::mistakes::Site;
use super::phrasebook::SOURCES;
use crate::diagnostic::{Diagnostic, quoted};

/// A longer line is not rewritten, since the hint repeats it.
const LINE_BYTES: usize = 120;

impl Site<'_> {
    /// `board 0 step 4`, `board 0 torus`
    pub(super) fn borrowed_action(&self) -> Option<Diagnostic> {
        if !self.expected.has(Rule::CLONE) {
            return None;
        }
        let (statement, word) = (self.statement(), self.word().to_lowercase());
        let board = self.text[statement.start..self.found.start].trim_end();
        let rest = &self.text[self.found.end..statement.end];
        let message = format!("a board has no setting or query {}", quoted(self.word()));
        let reword = |meant| self.rewrite(self.found.clone(), meant, &message);
        let reorder = |meant: String| self.rewrite(statement.clone(), &meant, &message);
        match &*word {
            "step" | "run" | "next" | "advance" | "evolve" => {
                reorder(format!("step {board}{rest}"))
            }
            "rewind" | "identify" => reorder(format!("{word} {board}{rest}")),
            "print" | "show" | "display" | "draw" => reorder(format!("{board}{rest}")),
            "paste" | "put" | "place" | "insert" => reword("add"),
            "wrap" | "torus" => reword("edges wrap"),
            "copy" if rest.starts_with(" from ") => {
                reorder(format!("{board} copy_{}", rest.trim_start()))
            }
            "copy" | "=" => reword("clone").or_else(|| reword("copy_from")),
            _ => None,
        }
    }

    /// `board 0 pattern glider`
    pub(super) fn missing_mode(&self) -> Option<Diagnostic> {
        [&self.found, &self.previous].into_iter().find_map(|range| {
            let source = SOURCES.iter().find(|source| **source == &self.text[range.clone()])?;
            let message = format!("expected `add` or `copy_from` before `{source}`");
            self.rewrite(range.clone(), &format!("add {source}"), &message)
        })
    }

    /// `board 0 add pattern glider at 3 4`
    pub(super) fn late_position(&self) -> Option<Diagnostic> {
        if !["xy", "at"].contains(&self.word()) || !self.expected.has(Rule::ROTATE) {
            return None;
        }
        let modes = [" add ", " copy_from ", " erase ", " toggle ", " mask "];
        let before = self.text[..self.found.start].trim_end();
        let mode = modes.iter().filter_map(|mode| before.rfind(mode)).max()? + 1;
        let end = self.statement().end;
        let meant = format!("xy{} {}", &self.text[self.found.end..end], &before[mode..]);
        self.rewrite(mode..end, &meant, "the position comes before the cells")
    }

    /// `load glider.rle`, `print 'a b'`
    pub(super) fn unquoted_text(&self) -> Option<Diagnostic> {
        let (before, after) = self.text.split_at(self.found.start);
        let range = if let Some(inside) = after.strip_prefix('\'') {
            before.len()..before.len() + inside.find('\'')? + 2
        } else {
            let start = before.trim_end_matches(|c: char| !c.is_whitespace()).len();
            let wanted = Expected::after(&before[..start]);
            let is_text = wanted.has(Rule::string)
                || wanted.allows(Slot::Path)
                || wanted.allows(Slot::Script);
            if !is_text || self.found.is_empty() {
                return None;
            }
            start..before.len() + after.find(char::is_whitespace).unwrap_or(after.len())
        };
        let meant = format!("\"{}\"", self.text[range.clone()].trim_matches('\''));
        self.rewrite(range, &meant, "text goes in double quotes")
    }

    /// `size 10x10`
    pub(super) fn joined_sides(&self) -> Option<Diagnostic> {
        let (width, height) = self.word().split_once(['x', 'X'])?;
        let meant = format!("{} {}", width.parse::<u64>().ok()?, height.parse::<u64>().ok()?);
        self.rewrite(self.found.clone(), &meant, "a size is two numbers")
    }

    /// `} elif n > 0 {`
    pub(super) fn joined_else_if(&self) -> Option<Diagnostic> {
        let word = ["elif", "elsif", "elseif"].into_iter().find(|it| *it == self.word())?;
        self.rewrite(self.found.clone(), "else if", &format!("unknown word `{word}`"))
    }

    /// The statement that went wrong, less any block round it and any comment.
    fn statement(&self) -> Range<usize> {
        let before = &self.text[..self.found.start];
        let start = before.rsplit('{').next().unwrap_or(before).trim_start();
        let end = self.text[self.found.end..].split(['#', '}']).next().unwrap_or_default();
        before.len() - start.len()..self.found.end + end.trim_end().len()
    }

    fn rewrite(&self, range: Range<usize>, meant: &str, message: &str) -> Option<Diagnostic> {
        let line = [&self.text[..range.start], meant, &self.text[range.end..]].concat();
        let is_sound = line.len() <= LINE_BYTES && grammar::tokenize(&line).is_ok();
        let shown = line.lines().next().filter(|_| is_sound)?.trim();
        Some(self.error(range, message).hint(format!("write `{shown}`")).fix(meant))
    }
}
