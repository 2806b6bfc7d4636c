//! Counting cells by the square, which is how a pattern too large to list is drawn.

use dashu_int::ops::BitTest;

use super::{Cells, Int, Node, Point, Rect, TILE, TILE_BITS, Tile};
use crate::budget::Budget;
use crate::diagnostic::Result;

impl Cells {
    /// The population of each of `columns` × `rows` squares, in reading order.
    ///
    /// A square is `2^shift` cells a side, and the first starts at `corner`. Counts stop at
    /// `u64::MAX`. The work follows the number of squares and of distinct nodes, not of cells.
    pub fn density(
        &self,
        corner: &Point,
        shift: usize,
        (columns, rows): (usize, usize),
        budget: &Budget,
    ) -> Result<Vec<u64>> {
        let window =
            Rect::new(0, 0, Int::from(columns) << shift, Int::from(rows) << shift).shifted(corner);
        let depth = columns.max(rows).saturating_sub(1).bit_len();
        let level = (depth + shift).saturating_sub(TILE_BITS);
        let root = self.cropped(&window).square(corner, level, budget)?;
        let mut counter = Counter { counts: vec![0; columns * rows], columns, shift };
        counter.count(&root, level, 0, 0);
        Ok(counter.counts)
    }
}

/// Walks a tree that lines up with the squares and has no cell outside them.
struct Counter {
    counts: Vec<u64>,
    columns: usize,
    shift: usize,
}

impl Counter {
    /// Counts a node whose top-left square is at (`column`, `row`).
    fn count(&mut self, node: &Node, level: usize, column: usize, row: usize) {
        if node.is_empty() {
            return;
        }
        if level + TILE_BITS == self.shift {
            self.counts[row * self.columns + column] = node.population();
        } else if let Some(tile) = node.tile() {
            self.count_tile(tile, column, row);
        } else {
            let half = 1 << (level + TILE_BITS - 1 - self.shift);
            for (quarter, child) in node.children().iter().enumerate() {
                self.count(child, level - 1, column + quarter % 2 * half, row + quarter / 2 * half);
            }
        }
    }

    fn count_tile(&mut self, tile: &Tile, column: usize, row: usize) {
        let square = u64::MAX >> (TILE - (1 << self.shift));
        for (y, mut bits) in tile.occupied().into_iter().enumerate() {
            let start = (row + (y >> self.shift)) * self.columns + column;
            while bits != 0 {
                let across = bits.trailing_zeros() as usize >> self.shift;
                let inside = bits & square << (across << self.shift);
                self.counts[start + across] += u64::from(inside.count_ones());
                bits ^= inside;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_map;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{cells_of, seeded};

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn counts_agree_with_the_listed_cells(
            map in btree_map((-400_i64..400, -400_i64..400), 1_u8..4, 0..600),
            (left, top) in (-500_i64..100, -500_i64..100),
            shift in 0_usize..10,
            (columns, rows) in (1_i64..90, 1_i64..90),
        ) {
            let mut expected = vec![0; (columns * rows) as usize];
            for (x, y) in map.keys().map(|(x, y)| ((x - left) >> shift, (y - top) >> shift)) {
                if (0..columns).contains(&x) && (0..rows).contains(&y) {
                    expected[(y * columns + x) as usize] += 1;
                }
            }
            let size = (columns as usize, rows as usize);
            let counts = cells_of(&map).density(&Point::new(left, top), shift, size, &Budget::default());
            prop_assert_eq!(counts.unwrap(), expected);
        }
    }

    #[test]
    fn a_trillion_cells_are_counted_without_listing_them() {
        let tile = Node::leaf(Tile::from([u64::MAX; TILE]));
        let root = (0..14).fold(tile, |node, _| Node::branch([(); 4].map(|()| node.clone())));
        let full = Cells::from_root(root, 14, Point::new(1, 0));
        let counts = full.density(&Point::ZERO, 20, (2, 1), &Budget::default()).unwrap();
        assert_eq!(counts, [(1 << 40) - (1 << 20), 1 << 20]);
    }
}
