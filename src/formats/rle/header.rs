//! All that comes before the runs: comments, `#CXRLE` and `x = 3, y = 3, rule = B3/S23`.

use crate::diagnostic::Result;
use crate::formats::document::golly_corner;
use crate::formats::draft::Draft;
use crate::formats::text::{after, is_blank, split_word};
use crate::pattern::{Int, Point};

const EXAMPLE: &str = "a header looks like `x = 3, y = 3, rule = B3/S23`, on a line of its own";

pub fn is_header(line: &str) -> bool {
    after(line, "x").is_some_and(|rest| rest.trim_start().starts_with('='))
}

/// Returns where Golly would put the first cell, and the text from the first run on.
pub fn read<'a>(draft: &mut Draft<'a>) -> Result<(Point, &'a str)> {
    let text = draft.text;
    let (mut position, mut size, mut body) = (None, None, &text.0[text.0.len()..]);
    for line in text.filled_lines() {
        if let Some(fields) = line.strip_prefix("#CXRLE") {
            extension(draft, fields, &mut position)?;
        } else if let ("#r", rule) = split_word(line) {
            draft.set_rule(rule)?;
        } else if line.starts_with('#') {
            draft.add_note(line)?;
        } else if size.is_none() && is_header(line) {
            size = Some(header(draft, line)?);
        } else {
            body = &text.0[text.place(line).start..];
            break;
        }
    }
    if body.is_empty() && size != Some(Point::ZERO) {
        let hint = "the file may have been cut short; an empty pattern is written `!`";
        return Err(text.fault(text.end(), "the cells are missing").hint(hint));
    }
    Ok((position.unwrap_or_else(|| default_corner(draft, size.unwrap_or_default())), body))
}

/// On a grid, Golly centres the header's box if it fits.
fn default_corner(draft: &Draft, size: Point) -> Point {
    let Some(grid) = draft.grid().filter(|grid| !grid.is_unbounded()) else { return Point::ZERO };
    let fits = |length: &Int, side: Option<u32>| {
        *length > Int::ZERO && side.is_none_or(|side| *length <= side.into())
    };
    if fits(&size.x, grid.width) && fits(&size.y, grid.height) {
        return Point::new(-(size.x >> 1), -(size.y >> 1));
    }
    golly_corner(&grid)
}

fn extension(draft: &mut Draft, fields: &str, position: &mut Option<Point>) -> Result<()> {
    let text = draft.text;
    let mut rest = fields;
    while let Some((key, value)) = field(&mut rest) {
        if key.eq_ignore_ascii_case("Gen") {
            draft.set_generation(value)?;
        } else if key.eq_ignore_ascii_case("Pos") {
            let (x, mut y) = value.split_once(',').unwrap_or((value, &value[value.len()..]));
            if y.is_empty() {
                y = word(&mut rest);
            }
            let point = Point::new(text.integer(x)?, text.integer(y)?);
            point.check().map_err(|problem| problem.at(text.place(value)))?;
            *position = Some(point);
        }
    }
    Ok(())
}

/// Returns the stated size, which is only a hint.
fn header(draft: &mut Draft, line: &str) -> Result<Point> {
    let text = draft.text;
    let (mut size, mut rest) = (Point::ZERO, line);
    while !rest.is_empty() {
        let Some((key, values)) = rest.split_once('=') else {
            return Err(text.stray(rest, "the header").hint(EXAMPLE));
        };
        let values = values.trim_start();
        // A rule may hold commas, so it comes last.
        if key.trim_end().eq_ignore_ascii_case("rule") {
            if let Some(runs) = values.split(is_blank).skip(1).find(|it| it.contains(['$', '!'])) {
                return Err(text.fault(runs, "the cells must start on a new line").hint(EXAMPLE));
            }
            draft.set_rule(values.trim_end_matches(','))?;
            break;
        }
        let value;
        (value, rest) = values.split_at(values.find(is_separator).unwrap_or(values.len()));
        rest = rest.trim_start_matches(is_separator);
        let number = || text.integer(value).map_err(|problem| problem.hint(EXAMPLE));
        match key.trim_end() {
            "x" | "X" => size.x = number()?,
            "y" | "Y" => size.y = number()?,
            // LifeViewer's offsets, which Golly ignores too.
            "h" | "v" => {}
            key => {
                return Err(text.fault(key, "a header has only `x`, `y` and `rule`").hint(EXAMPLE));
            }
        }
    }
    Ok(size)
}

fn is_separator(character: char) -> bool {
    character == ',' || is_blank(character)
}

/// Takes the next `key=value` from `rest`.
fn field<'a>(rest: &mut &'a str) -> Option<(&'a str, &'a str)> {
    let key;
    (key, *rest) = rest.split_once('=')?;
    Some((key.split_whitespace().next_back().unwrap_or_default(), word(rest)))
}

fn word<'a>(rest: &mut &'a str) -> &'a str {
    let word;
    (word, *rest) = split_word(rest.trim_start());
    word
}
