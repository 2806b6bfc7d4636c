//! Cells that stand on a line with no statement to take them.

use super::grammar::Rule;
use super::literal::{Mark, QUOTES};
use super::mistakes::Site;
use crate::diagnostic::Diagnostic;

impl Site<'_> {
    /// A row of a literal, or RLE pasted from a file.
    pub(super) fn stray_cells(&self) -> Option<Diagnostic> {
        let line = self.text.trim();
        let (message, hint) = if is_row(line) {
            (
                "this row of cells is outside a literal",
                "rows go between a line with `board B \"\"\"` and a line with `\"\"\"`",
            )
        } else if is_rle(line) {
            (
                "this is RLE, not a statement",
                "it goes between a line with `board B add rle \"\"\"` and a line with `\"\"\"`",
            )
        } else {
            return None;
        };
        Some(self.error_at_start(line, message).hint(hint))
    }

    /// `board 0 rotate 90`: a source that nothing is done with.
    pub(super) fn stray_source(&self) -> Option<Diagnostic> {
        let source = self.text[..self.found.start].trim();
        let only_a_query_fits =
            self.expected.has(Rule::POPULATION) && !self.expected.has_any(&[Rule::plus, Rule::EOI]);
        if !only_a_query_fits || !self.found.is_empty() {
            return None;
        }
        let (culprit, message, hint) = if source.starts_with(QUOTES) {
            (QUOTES, "this literal belongs to no board", "open it on one line: `board B \"\"\"`")
        } else {
            (
                source,
                "nothing is done with these cells",
                "put `board NEW add` before them, or a query such as `population` after",
            )
        };
        Some(self.error_at_start(culprit, message).hint(hint))
    }

    fn error_at_start(&self, culprit: &str, message: &str) -> Diagnostic {
        let start = self.text.len() - self.text.trim_start().len();
        self.error(start..start + culprit.len(), message)
    }
}

/// Whether a broken line is only the rest of the mistake on the broken line `above` it.
pub fn is_remnant(line: &str, above: &str) -> bool {
    let (line, above) = (line.trim(), above.trim());
    let is_drawing = |line: &str| is_row(line) || is_rle(line);
    match line {
        "{" => !above.contains('{'),
        "\"" | "'''" => is_drawing(above),
        _ => is_drawing(line) && (is_drawing(above) || above.ends_with(['"', '\''])),
    }
}

fn is_row(line: &str) -> bool {
    line.len() > 1 && line.chars().all(|c| Mark::of(c).is_some())
}

fn is_rle(line: &str) -> bool {
    let is_header = line.starts_with('x') && line.replace(' ', "").contains(",y=");
    let is_runs = line.chars().all(|c| c.is_ascii_digit() || "bo$!".contains(c))
        && line.contains(['b', 'o'])
        && line.contains(['$', '!']);
    is_header || is_runs
}
