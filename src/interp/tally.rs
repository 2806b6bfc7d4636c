//! Named counts of texts.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{Machine, Result};
use crate::analysis::library::Labelled;
use crate::diagnostic::{Code, Problem};
use crate::pattern::Int;
use crate::syntax::{Expr, Name, Symbol};

#[derive(Default)]
pub struct Tallies {
    tallies: FxHashMap<Symbol, FxHashMap<Box<str>, Row>>,
    bytes: usize,
}

struct Row {
    count: Int,
    /// Whether a census added to it, so that it prints with the object's common name.
    is_object: bool,
}

/// What a row costs beyond its text, in a table that has just doubled.
const ROW_BYTES: usize = 3 * size_of::<(Box<str>, Row)>();

impl Tallies {
    pub fn names(&self) -> impl Iterator<Item = &Symbol> {
        self.tallies.keys()
    }
}

impl Machine<'_> {
    pub fn tally(&mut self, tally: &Name, text: &Expr) -> Result<()> {
        let text = self.eval(text)?.to_string();
        self.add_to_tally(tally, &text, 1, false)
    }

    pub fn add_to_tally(
        &mut self,
        tally: &Name,
        text: &str,
        count: u64,
        is_object: bool,
    ) -> Result<()> {
        let Tallies { tallies, bytes } = &mut self.session.tallies;
        let rows = tallies.entry(tally.symbol.clone()).or_default();
        if let Some(row) = rows.get_mut(text) {
            row.count += count;
            row.is_object |= is_object;
            return Ok(());
        }
        if *bytes + text.len() > self.budget.max_memory / 2 {
            return Err(Problem::new(Code::Memory, "the tallies do not fit in memory")
                .hint("allow more with `--max-memory`, or `print` each text in place of `tally`")
                .into());
        }
        *bytes += text.len() + ROW_BYTES;
        rows.insert(text.into(), Row { count: count.into(), is_object });
        Ok(())
    }

    /// Prints `COUNT TEXT [name]` for each row, commonest first and then by text.
    pub fn print_tally(&mut self, tally: &Name) -> Result<()> {
        let mut rows: Vec<_> =
            self.session.tallies.tallies.get(&tally.symbol).into_iter().flatten().collect();
        rows.sort_unstable_by(|(a, first), (b, second)| {
            second.count.cmp(&first.count).then(a.cmp(b))
        });
        let mut lines = String::new();
        for (text, Row { count, is_object }) in rows {
            let _ = match is_object {
                true => writeln!(lines, "{count} {}", Labelled(text)),
                false => writeln!(lines, "{count} {text}"),
            };
        }
        self.print_lines(&lines)
    }
}
