//! From runs to cells.

use super::blocks::{self, BLOCK};
use crate::diagnostic::{Problem, Result};
use crate::formats::draft::Draft;
use crate::formats::listing::too_many_cells;
use crate::formats::text::{is_blank, split_line, too_far};
use crate::limits;
use crate::pattern::{Builder, Cells, TILE};

const SYMBOLS: &str =
    "RLE has `b` for dead cells, `o` for live ones, `$` after a row and `!` at the end";
/// States that one letter can spell. A first letter from `p` to `y` adds a multiple of this.
const LETTERS: u16 = 24;
/// Bytes between two looks at the budget.
const STRETCH: usize = 1 << 16;
const WORD: i64 = TILE as i64;

/// The cells of `body`, and the text after its `!`.
pub fn cells<'a>(draft: &mut Draft<'a>, body: &'a str) -> Result<(Cells, &'a str)> {
    let mut decoder =
        Decoder { draft, body, builder: Builder::default(), at: 0, x: 0, y: 0, listed: 0 };
    let is_closed = decoder.run()?;
    let Decoder { builder, at, .. } = decoder;
    if !is_closed {
        let warning = draft.text.fault(draft.text.end(), "the closing `!` is missing");
        draft.warnings.push(warning.hint("the pattern may have been cut short"));
    }
    Ok((builder.finish_within(draft.budget)?, &body[at..]))
}

struct Decoder<'a, 'b> {
    draft: &'b mut Draft<'a>,
    body: &'a str,
    builder: Builder,
    /// Always between two runs.
    at: usize,
    x: i64,
    y: i64,
    /// Live cells so far, less those of blocks, which cannot outgrow the file.
    listed: u64,
}

impl Decoder<'_, '_> {
    /// Returns whether it met the `!`.
    fn run(&mut self) -> Result<bool> {
        let mut patience = BLOCK;
        while self.at < self.body.len() {
            self.builder.check(self.draft.budget)?;
            let start = self.at;
            self.take_blocks();
            // A sparse file has long counts throughout, so blocks are tried ever less often.
            patience =
                if self.at - start < 2 * BLOCK { (2 * patience).min(256) } else { BLOCK / 2 };
            let end = self.body.len().min(self.at + patience);
            while self.at < end {
                if self.take_run()? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Decodes whole blocks for as long as they hold only short runs of dead and live cells.
    fn take_blocks(&mut self) {
        let bytes = self.body.as_bytes();
        let bytes = &bytes[..bytes.len().min(self.at + STRETCH)];
        let (mut at, mut filled) = (self.at, (self.x % WORD) as u32);
        let (mut left, mut word) = (self.x - i64::from(filled), 0);
        let block = |at: usize| blocks::decode(bytes.get(at.checked_sub(1)?..)?.first_chunk()?);
        while let Some((cells, length)) = block(at) {
            at += BLOCK;
            word |= cells << filled;
            filled += length;
            if filled >= u64::BITS {
                self.builder.add(left, self.y, word, 1);
                filled -= u64::BITS;
                (left, word) = (left + WORD, cells >> (length - filled));
            }
        }
        self.builder.add(left, self.y, word, 1);
        self.x = left + i64::from(filled);
        self.at = at - usize::from(at > self.at && bytes[at - 1].is_ascii_digit());
    }

    /// Decodes one count and its symbol. Returns whether that is the `!`.
    #[inline]
    fn take_run(&mut self) -> Result<bool> {
        let bytes = self.body.as_bytes();
        let (mut count, mut start) = (None, self.at);
        let symbol = loop {
            let Some(&byte) = bytes.get(self.at) else { return Ok(false) };
            match byte {
                b'0'..=b'9' => {
                    let digit = i64::from(byte - b'0');
                    count = Some(count.unwrap_or(0_i64).saturating_mul(10).saturating_add(digit));
                    self.at += 1;
                }
                b'#' | ..=b' ' | 0x80.. => {
                    self.skip_gap()?;
                    start = if count.is_none() { self.at } else { start };
                }
                _ => break byte,
            }
        };
        let first = self.at;
        self.at += 1;
        let state = match (symbol, bytes.get(self.at)) {
            (b'!', _) => return Ok(true),
            (b'b' | b'.' | b'$', _) => 0,
            (b'o', _) => 1,
            (b'A'..=b'X', _) => u16::from(symbol - b'A') + 1,
            (b'p'..=b'y', Some(&letter @ b'A'..=b'X'))
                if symbol < b'x' || self.draft.states() > LETTERS =>
            {
                self.at += 1;
                u16::from(symbol - b'o') * LETTERS + u16::from(letter - b'A') + 1
            }
            (b'x'..=b'z', _) => 1,
            _ => return Err(self.stray(first)),
        };
        let state = self.draft.state(state, &self.body[first..self.at])?;
        let placed = match count.unwrap_or(1) {
            0 => Err(self
                .draft
                .text
                .fault(self.body, "a count cannot be 0")
                .hint("leave the run out")),
            count if symbol == b'$' => self.end_rows(count),
            count => self.place(count, state),
        };
        placed
            .map(|()| false)
            .map_err(|problem| problem.at(self.draft.text.place(&self.body[start..self.at])))
    }

    /// Steps over a blank character or a comment line.
    fn skip_gap(&mut self) -> Result<()> {
        let rest = &self.body[self.at..];
        self.at += match rest.chars().next() {
            Some(blank) if is_blank(blank) => blank.len_utf8(),
            Some('#') if self.draft.text.indent(rest).is_some() => {
                let (comment, _) = split_line(rest);
                self.draft.add_note(comment.trim_end())?;
                comment.len()
            }
            _ => return Err(self.stray(self.at)),
        };
        Ok(())
    }

    #[cold]
    fn stray(&self, at: usize) -> Problem {
        self.draft.text.stray(&self.body[at..], "RLE cells").hint(SYMBOLS)
    }

    fn end_rows(&mut self, count: i64) -> Result<()> {
        let y = advanced(self.y, count)?;
        if y / WORD != self.y / WORD {
            self.builder.seal(self.draft.budget)?;
        }
        (self.x, self.y) = (0, y);
        Ok(())
    }

    #[inline]
    fn place(&mut self, count: i64, state: u8) -> Result<()> {
        let end = advanced(self.x, count)?;
        if state != 0 {
            self.listed += count as u64;
            if self.listed > limits::LISTED_CELLS {
                return Err(too_many_cells());
            }
            while end - self.x > WORD {
                self.builder.add(self.x, self.y, u64::MAX, state);
                self.builder.check(self.draft.budget)?;
                self.x += WORD;
            }
            self.builder.add(self.x, self.y, u64::MAX >> (WORD - (end - self.x)), state);
        }
        self.x = end;
        Ok(())
    }
}

#[inline]
fn advanced(offset: i64, count: i64) -> Result<i64> {
    Some(offset.saturating_add(count))
        .filter(|end| *end <= 1 << limits::LISTED_OFFSET_BITS)
        .ok_or_else(too_far)
}
