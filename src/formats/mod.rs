//! Pattern files: bytes to cells, and cells to bytes.

pub mod apgcode;
mod comments;
mod detect;
mod document;
mod draft;
mod kind;
mod lif;
mod listing;
mod macrocell;
mod output;
mod plaintext;
mod rle;
#[cfg(test)]
mod tests;
mod text;
mod unpack;

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

pub use document::Document;
pub use kind::{FileKind, Format, script_extension};
pub use rle::one_line as rle_line;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Problem, Result};
use draft::Draft;
use output::Output;

/// A file that has been read.
pub struct Reading {
    pub document: Document,
    pub format: Format,
    pub warnings: Vec<Diagnostic>,
}

/// Reads a file of any format, telling which from its content. Diagnostics call it `name`.
///
/// A file that names no rule may use `states` states. Read at most
/// [`PATTERN_FILE_BYTES`](crate::limits::PATTERN_FILE_BYTES) and one more into `bytes`.
pub fn read(
    name: &str,
    bytes: Vec<u8>,
    states: u16,
    budget: &Budget,
) -> Result<Reading, Diagnostic> {
    let text =
        unpack::text(bytes, budget).map_err(|problem| Diagnostic::in_data(problem, name, &[]))?;
    let place = |problem| Diagnostic::in_data(problem, name, text.as_bytes());
    let format =
        detect::format(&text, FileKind::of(name).map(|kind| kind.format)).map_err(place)?;
    let mut draft = Draft::new(&text, states, budget);
    let cells = match format {
        Format::Rle => rle::read(&mut draft),
        Format::Plaintext => plaintext::read(&mut draft),
        Format::Life105 | Format::Life106 => lif::read(&mut draft, format),
        Format::Macrocell => macrocell::read(&mut draft),
    };
    let (document, warnings) = cells.and_then(|cells| draft.finish(cells)).map_err(place)?;
    let warnings = warnings.into_iter().map(|problem| place(problem).into_warning()).collect();
    Ok(Reading { document, format, warnings })
}

/// Reads RLE that is not a file. The ranges of an error and of the warnings are within `text`.
pub fn read_rle(text: &str, states: u16, budget: &Budget) -> Result<(Document, Vec<Problem>)> {
    let mut draft = Draft::new(text, states, budget);
    let cells = rle::read(&mut draft)?;
    draft.finish(cells)
}

/// Writes a file. [`Document::check`] says beforehand whether it can, and what will be lost.
pub fn write(
    document: &Document,
    kind: FileKind,
    out: &mut dyn Write,
    budget: &Budget,
) -> Result<()> {
    if kind.gzip {
        let mut packer = GzEncoder::new(out, Compression::default());
        write(document, FileKind { gzip: false, ..kind }, &mut packer, budget)?;
        return packer.try_finish().map_err(output::failure);
    }
    let mut out = Output::new(out, budget);
    match kind.format {
        Format::Rle => rle::write(document, &mut out),
        Format::Plaintext => plaintext::write(document, &mut out),
        Format::Life105 | Format::Life106 => lif::write(document, &mut out),
        Format::Macrocell => macrocell::write(document, &mut out),
    }?;
    out.flush()
}
