//! A rectangle of cells as plain rows of bits.

use super::{Cells, Node, PlacedTile, Point, Rect, TILE, Tile};

/// Every cell of a rectangle, live or dead. Bits past the width are always 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bitmap {
    width: usize,
    height: usize,
    planes: usize,
    /// Plane by plane, then row by row.
    words: Vec<u64>,
}

impl Bitmap {
    pub fn new(width: usize, height: usize, planes: usize) -> Self {
        Self { width, height, planes, words: vec![0; width.div_ceil(TILE) * height * planes] }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    pub fn row(&self, plane: usize, y: usize) -> &[u64] {
        let stride = self.width.div_ceil(TILE);
        &self.words[(plane * self.height + y) * stride..][..stride]
    }

    pub fn row_mut(&mut self, plane: usize, y: usize) -> &mut [u64] {
        let stride = self.width.div_ceil(TILE);
        &mut self.words[(plane * self.height + y) * stride..][..stride]
    }

    pub fn state(&self, x: usize, y: usize) -> u8 {
        let bit = |plane| (self.row(plane, y)[x / TILE] >> (x % TILE) & 1) as u8;
        (0..self.planes).map(|plane| bit(plane) << plane).sum()
    }

    /// The same cells, with the top-left one at (0,0).
    pub fn to_cells(&self) -> Cells {
        let leaf = |column: usize, row: usize| {
            let word = |plane, y| {
                if y < self.height && plane < self.planes { self.row(plane, y)[column] } else { 0 }
            };
            Node::leaf(Tile::from_fn(self.planes, |plane| {
                std::array::from_fn(|y| word(plane, row * TILE + y))
            }))
        };
        let columns = self.width.div_ceil(TILE);
        let places = (0..self.height.div_ceil(TILE))
            .flat_map(|row| (0..columns).map(move |column| (column, row)));
        Cells::from_leaves(
            places.map(|(column, row)| ((column as i64, row as i64), leaf(column, row))).collect(),
        )
    }

    /// ORs in a tile that has no live cell outside the bitmap.
    fn add_tile(&mut self, left: i64, top: i64, tile: &Tile) {
        let (column, shift) = (left.div_euclid(TILE as i64), left.rem_euclid(TILE as i64));
        for (plane, rows) in tile.planes().iter().enumerate() {
            for (y, &bits) in (top..).zip(rows).filter(|(_, bits)| **bits != 0) {
                let spread = u128::from(bits) << shift;
                let row = self.row_mut(plane, y as usize);
                for (column, bits) in
                    [(column, spread as u64), (column + 1, (spread >> TILE) as u64)]
                {
                    if bits != 0 {
                        row[column as usize] |= bits;
                    }
                }
            }
        }
    }
}

impl Cells {
    /// The window of this size whose top-left cell is `corner`, with at least one plane.
    pub fn to_bitmap(&self, corner: &Point, width: usize, height: usize) -> Bitmap {
        let inside = self.cropped(&Rect::new(corner.x.clone(), corner.y.clone(), width, height));
        let mut bitmap = Bitmap::new(width, height, inside.root().planes().max(1));
        let mut pending = if inside.is_empty() { Vec::new() } else { vec![inside] };
        // A small window can straddle the middle of a vast root, which is then split until it lists.
        while let Some(part) = pending.pop() {
            let offset = part.origin() - corner;
            match (part.tiles(usize::MAX), i64::try_from(&offset.x), i64::try_from(&offset.y)) {
                (Some(tiles), Ok(left), Ok(top)) => {
                    tiles.iter().for_each(|&PlacedTile { x, y, tile }| {
                        bitmap.add_tile(left + x, top + y, tile)
                    });
                }
                _ => pending.extend(part.quarters().filter(|quarter| !quarter.is_empty())),
            }
        }
        bitmap
    }
}
