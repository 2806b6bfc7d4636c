//! Colour for diffs and verdicts. `anstream` removes it wherever it is not wanted.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use crate::diagnostic::printable_lines;
use crate::golden::{Diff, Mark};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const FAINT: Style = Style::new().dimmed();

/// The diff in colour, with nothing in it that could steer a terminal.
pub fn diff(diff: &Diff) -> String {
    let mut painted = String::new();
    for (mark, text) in diff.spans() {
        let style = match mark {
            Mark::Same => Style::new(),
            Mark::Note => AnsiColor::Cyan.on_default(),
            Mark::Removed => AnsiColor::Red.on_default(),
            Mark::Added => AnsiColor::Green.on_default(),
            Mark::RemovedDetail | Mark::Died => BAD.invert(),
            Mark::AddedDetail | Mark::Born => GOOD.invert(),
            Mark::Changed => CAUTION.invert(),
        };
        write!(painted, "{style}{}{style:#}", printable_lines(text)).ok();
    }
    painted
}
