//! Life 1.05, which has blocks of drawn rows, and Life 1.06, which has a line for each cell.

use super::draft::Draft;
use super::output::Output;
use super::text::{Text, after, split_word, too_far};
use super::{Document, Format, listing, plaintext};
use crate::diagnostic::Result;
use crate::pattern::{Builder, Cells};

pub fn read(draft: &mut Draft, format: Format) -> Result<Cells> {
    let text = draft.text;
    let mut builder = Builder::default();
    let (mut x, mut y) = (0, 0);
    for line in text.filled_lines() {
        builder.check(draft.budget)?;
        let (tag, rest) = split_word(line);
        match tag {
            "#P" if rest.is_empty() => (x, y) = (0, 0),
            "#P" => (x, y) = pair(text, rest)?,
            "#R" | "#r" => draft.set_rule(rest)?,
            "#N" if rest.is_empty() => draft.set_life(line),
            _ if after(line, "#Life 1.0").is_some() => {}
            _ if line.starts_with('#') => draft.add_note(line)?,
            _ if format == Format::Life106 => {
                let (x, y) = pair(text, line)?;
                builder.add(x, y, 1, 1);
            }
            _ => {
                plaintext::add_row(draft, &mut builder, line, (x, y))?;
                y += 1;
            }
        }
    }
    if format == Format::Life105 {
        plaintext::refuse_spaces_as_cells(text)?;
    }
    builder.finish_within(draft.budget)
}

fn pair(text: Text, line: &str) -> Result<(i64, i64)> {
    let mut words = line.split_whitespace();
    let mut number = || {
        let offset = text.offset(words.next().unwrap_or(&line[line.len()..]));
        offset.map_err(|problem| match problem.hint {
            None => problem.hint("a position is two numbers, x and y, such as `-1 3`"),
            Some(_) => problem,
        })
    };
    let pair = (number()?, number()?);
    match words.next() {
        Some(extra) => Err(text.fault(extra, "a position has only two numbers")),
        None => Ok(pair),
    }
}

pub fn write(document: &Document, out: &mut Output) -> Result<()> {
    out.line("#Life 1.06")?;
    out.notes(&document.notes, ["#D Name: ", "#D Author: ", "#D "])?;
    let cells = document.live_cells();
    let corner = cells.bounds().corner();
    let (Ok(left), Ok(top)) = (i64::try_from(corner.x), i64::try_from(corner.y)) else {
        return Err(too_far());
    };
    listing::rows(&cells, out.budget, |row| {
        let y = (top + row.y).to_string();
        row.cells().try_for_each(|(x, _)| out.line(format_args!("{} {y}", left + x)))
    })
}
