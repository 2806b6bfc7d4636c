//! Collecting cells, in any order, into a quadtree.

use rustc_hash::FxHashMap;

use super::{Cells, Int, Node, Point, TILE, TILE_BITS, Tile, ones};

/// Cells on their way into [`Cells`]. Adding to a cell twice ORs its states.
#[derive(Default)]
pub struct Builder {
    tiles: Vec<((i64, i64), Tile)>,
    index: FxHashMap<(i64, i64), usize>,
    /// Cells mostly come in reading order, so the next one is likely in the same tile.
    latest: usize,
    planes: usize,
}

impl Builder {
    /// Gives `state` to the cells under `bits`, whose bit 0 is at (x, y).
    pub fn add(&mut self, x: i64, y: i64, bits: u64, state: u8) {
        for plane in ones(state.into()) {
            self.add_to_plane(x, y, bits, plane);
        }
    }

    /// Sets `bits`, whose bit 0 is at (x, y), in one plane.
    #[inline]
    pub fn add_to_plane(&mut self, x: i64, y: i64, bits: u64, plane: usize) {
        self.planes = self.planes.max(plane + 1);
        let spread = u128::from(bits) << x.rem_euclid(TILE as i64);
        for (next, bits) in [(0, spread as u64), (1, (spread >> TILE) as u64)] {
            if bits != 0 {
                let tile = self.tile_mut((x >> TILE_BITS) + next, y >> TILE_BITS);
                tile.plane_mut(plane)[y.rem_euclid(TILE as i64) as usize] |= bits;
            }
        }
    }

    /// The tile whose top-left cell is (64 × column, 64 × row).
    #[inline]
    pub fn tile_mut(&mut self, column: i64, row: i64) -> &mut Tile {
        if self.tiles.get(self.latest).is_none_or(|(place, _)| *place != (column, row)) {
            self.latest = *self.index.entry((column, row)).or_insert_with(|| {
                self.tiles.push(((column, row), Tile::default()));
                self.tiles.len() - 1
            });
        }
        &mut self.tiles[self.latest].1
    }

    /// Roughly the most memory that finishing will hold.
    pub fn bytes(&self) -> usize {
        self.tiles.len() * Node::LEAF_BYTES * (2 + self.planes)
    }

    pub fn finish(self) -> Cells {
        Cells::from_leaves(
            self.tiles.into_iter().map(|(place, tile)| (place, Node::leaf(tile))).collect(),
        )
    }
}

impl Cells {
    /// Assembles leaves, each at its own (column, row) counted in tiles.
    pub fn from_leaves(mut leaves: Vec<((i64, i64), Node)>) -> Self {
        leaves.retain(|(_, leaf)| !leaf.is_empty());
        let left = leaves.iter().map(|((column, _), _)| *column).min().unwrap_or(0);
        let top = leaves.iter().map(|((_, row), _)| *row).min().unwrap_or(0);
        let mut leaves: Vec<_> = leaves
            .into_iter()
            .map(|((column, row), leaf)| ([column.abs_diff(left), row.abs_diff(top)], leaf))
            .collect();
        let spread = leaves.iter().fold(0, |bits, ([column, row], _)| bits | column | row);
        let level = (u64::BITS - spread.leading_zeros()) as usize;
        let origin = Point::new(Int::from(left) << TILE_BITS, Int::from(top) << TILE_BITS);
        Self::from_root(assemble(&mut leaves, level), level, origin)
    }
}

fn assemble(leaves: &mut [([u64; 2], Node)], level: usize) -> Node {
    let Some(below) = level.checked_sub(1).filter(|_| !leaves.is_empty()) else {
        return leaves.first_mut().map(|(_, leaf)| std::mem::take(leaf)).unwrap_or_default();
    };
    let quarter = |[column, row]: &[u64; 2]| (row >> below & 1) * 2 + (column >> below & 1);
    leaves.sort_unstable_by_key(|(place, _)| quarter(place));
    let mut children: [Node; 4] = Default::default();
    for group in leaves.chunk_by_mut(|a, b| quarter(&a.0) == quarter(&b.0)) {
        let index = quarter(&group[0].0) as usize;
        children[index] = assemble(group, below);
    }
    Node::branch(children)
}
