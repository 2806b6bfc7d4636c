//! A raster as characters, several pixels to each.

use super::{Raster, Shade};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyphs {
    /// One pixel across and two down, each in its own colour.
    Blocks,
    /// Two across and four down, in one colour.
    Braille,
}

/// A character with its colours. Its shape alone shows which pixels have cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Glyph {
    pub symbol: char,
    pub ink: Shade,
    pub paper: Shade,
}

/// The (x, y) of each bit of a braille character.
const DOTS: [(usize, usize); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];

impl Glyphs {
    /// The pixels in so many columns and rows of characters.
    pub fn pixels(self, columns: usize, rows: usize) -> (usize, usize) {
        match self {
            Self::Blocks => (columns, 2 * rows),
            Self::Braille => (2 * columns, 4 * rows),
        }
    }

    /// One row of characters, from a raster whose size [`Self::pixels`] gave.
    pub fn row(self, raster: &Raster, row: usize) -> impl Iterator<Item = Glyph> {
        let (across, down) = self.pixels(1, 1);
        (0..raster.width / across).map(move |column| {
            let pixel = |(x, y)| raster.shade(column * across + x, row * down + y);
            match self {
                Self::Blocks => half_blocks(pixel((0, 0)), pixel((0, 1))),
                Self::Braille => braille(DOTS.map(pixel)),
            }
        })
    }
}

fn half_blocks(top: Shade, bottom: Shade) -> Glyph {
    let (symbol, ink, paper) = match (top.has_cells(), bottom.has_cells()) {
        (true, true) if top == bottom => ('█', top, top),
        (true, _) => ('▀', top, bottom),
        (false, true) => ('▄', bottom, top),
        (false, false) => (' ', Shade::ALIVE, top.min(bottom)),
    };
    Glyph { symbol, ink, paper }
}

fn braille(dots: [Shade; 8]) -> Glyph {
    let bits = dots.iter().rev().fold(0, |bits, dot| bits << 1 | u32::from(dot.has_cells()));
    let lit = dots.into_iter().filter(|dot| dot.has_cells());
    Glyph {
        symbol: char::from_u32(0x2800 + bits).filter(|_| bits != 0).unwrap_or(' '),
        ink: lit.max_by_key(|&dot| (dot == Shade::ALIVE, dot)).unwrap_or(Shade::ALIVE),
        paper: if dots == [Shade::OUTSIDE; 8] { Shade::OUTSIDE } else { Shade::DEAD },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glider_reads_without_colour() {
        let pixels = vec![0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 0, 0, 0, 0, 0];
        let raster = Raster { width: 4, height: 4, pixels };
        let row =
            |glyphs: Glyphs, row| glyphs.row(&raster, row).map(|it| it.symbol).collect::<String>();
        assert_eq!([row(Glyphs::Blocks, 0), row(Glyphs::Blocks, 1)], [" ▀▄ ", "▀▀▀ "]);
        assert_eq!(row(Glyphs::Braille, 0), "⠬⠆");
    }
}
