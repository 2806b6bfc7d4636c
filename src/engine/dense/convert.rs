//! Between tiles and bands. A word of a line is a column of 64 cells, so both ways transpose.

use std::ops::Range;

use super::band::Band;
use super::layout::Layout;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::pattern::{Bitmap, Cells, Plane, Point, TILE, transpose};

pub fn fill(bands: &mut [Band], layout: &Layout, cells: &Cells, budget: &Budget) -> Result<()> {
    let bitmap = cells.to_bitmap(&Point::ZERO, layout.width, layout.height);
    for band in bands {
        budget.poll()?;
        for block in blocks(band.columns.clone(), bitmap.planes(), layout) {
            let mut bits: Plane = [0; TILE];
            for (bits, y) in bits.iter_mut().zip(block.rows(layout)) {
                *bits = bitmap.row(block.plane, y)[block.word];
            }
            transpose(&mut bits);
            let words = band.words_mut(block.line, block.plane, layout);
            for (column, word) in block.places() {
                words[word] = bits[column];
            }
        }
    }
    Ok(())
}

pub fn cells(bands: &[Band], layout: &Layout, budget: &Budget) -> Result<Cells> {
    let mut bitmap = Bitmap::new(layout.width, layout.height, layout.planes);
    for band in bands {
        budget.poll()?;
        for block in blocks(band.columns.clone(), layout.planes, layout) {
            let mut bits: Plane = [0; TILE];
            let words = band.words(block.line, block.plane, layout);
            for (column, word) in block.places() {
                bits[column] = words[word];
            }
            transpose(&mut bits);
            for (bits, y) in bits.iter().zip(block.rows(layout)) {
                bitmap.row_mut(block.plane, y)[block.word] |= bits;
            }
        }
    }
    Ok(bitmap.to_cells())
}

/// Up to 64 columns of one lane of a line, which lie in one word of the bitmap's rows.
struct Block {
    plane: usize,
    line: usize,
    lane: usize,
    word: usize,
    /// The bits of that word that belong to the band.
    columns: Range<usize>,
    /// Where the first of them is in the line, and how far apart they are.
    first: usize,
    stride: usize,
}

impl Block {
    fn rows(&self, layout: &Layout) -> impl Iterator<Item = usize> {
        (self.lane * TILE..(self.lane + 1) * TILE)
            .map_while(|segment| layout.row(self.line, segment))
    }

    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        self.columns.clone().zip((self.first..).step_by(self.stride))
    }
}

fn blocks(band: Range<usize>, planes: usize, layout: &Layout) -> impl Iterator<Item = Block> {
    let Range { start, end } = band;
    let (lanes, words) = (layout.lanes, start / TILE..end.div_ceil(TILE));
    (0..planes * layout.lines * lanes).flat_map(move |index| {
        let (plane, line, lane) =
            (index / lanes / layout.lines, index / lanes % layout.lines, index % lanes);
        words.clone().map(move |word| {
            let (left, right) = (start.max(word * TILE), end.min((word + 1) * TILE));
            let first = (left - start + layout.halo) * lanes + lane;
            Block {
                plane,
                line,
                lane,
                word,
                columns: left - word * TILE..right - word * TILE,
                first,
                stride: lanes,
            }
        })
    })
}
