//! Random cells. Golden files store them, so every detail here is frozen.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;
use xxhash_rust::xxh3::xxh3_128;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::pattern::{Cells, Int, Node, TILE, Tile};

/// What decides a random fill.
pub enum Seed {
    Given(Int),
    /// The draw with this index, from 0, among those of a run that name no seed.
    Drawn {
        run: u64,
        index: u64,
    },
}

/// The default stream of the PCG reference implementation.
const STREAM: u128 = 0x0a02_bdbf_7bb3_c0a7_ac28_fa16_a64a_bf96;
/// Binary places to which the density is rounded.
const PLACES: u32 = 16;

/// A rectangle at (0,0) in which each cell is alive with a chance of `percent` in 100.
///
/// The generator is PCG64, started from the XXH3-128 of the seed as text. Rows are filled from
/// the top, 64 cells at a time from the left.
pub fn random(
    (width, height): (u32, u32),
    percent: u8,
    seed: &Seed,
    budget: &Budget,
) -> Result<Cells> {
    let seed = match seed {
        Seed::Given(seed) => seed.to_string(),
        Seed::Drawn { run, index } => format!("{run}:{index}"),
    };
    let mut generator = Pcg64::new(xxh3_128(seed.as_bytes()), STREAM);
    let chance = ((u32::from(percent) << PLACES) + 50) / 100;

    let (width, height) = (width as usize, height as usize);
    let (columns, rows) = (width.div_ceil(TILE), height.div_ceil(TILE));
    budget.afford(columns.saturating_mul(rows + 1).saturating_mul(Node::LEAF_BYTES))?;
    let mut leaves = Vec::with_capacity(columns * rows);
    for row in 0..rows {
        let mut band = vec![[0; TILE]; columns];
        for y in 0..TILE.min(height - row * TILE) {
            budget.poll()?;
            for (column, tile) in band.iter_mut().enumerate() {
                let beyond = ((column + 1) * TILE).saturating_sub(width);
                tile[y] = word(chance, &mut generator) & u64::MAX >> beyond;
            }
        }
        let leaf = |(column, tile)| ((column, row as i64), Node::leaf(Tile::from(tile)));
        leaves.extend((0..).zip(band).map(leaf));
    }
    Ok(Cells::from_leaves(leaves))
}

/// 64 bits, each set with a chance of `chance / 2^PLACES`.
///
/// AND with a fair word halves a chance, and OR halves it and adds a half, so one word for each
/// binary digit, from the lowest 1 up, builds any chance.
fn word(chance: u32, generator: &mut Pcg64) -> u64 {
    if chance >> PLACES != 0 {
        return u64::MAX;
    }
    (chance.trailing_zeros()..PLACES).fold(0, |bits, digit| {
        let fair = generator.next_u64();
        if chance >> digit & 1 == 1 { bits | fair } else { bits & fair }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::{Point, Rect};

    fn fill(size: (u32, u32), percent: u8, seed: &Seed) -> Cells {
        random(size, percent, seed, &Budget::default()).unwrap()
    }

    /// The words come from NumPy's PCG64 and the reference xxHash.
    #[test]
    fn the_words_are_pinned() {
        let rows = |percent, seed| {
            let bitmap = fill((70, 2), percent, &seed).to_bitmap(&Point::ZERO, 70, 2);
            [bitmap.row(0, 0), bitmap.row(0, 1)].concat()
        };
        assert_eq!(
            rows(50, Seed::Given(1.into())),
            [0x9af7dabeea75fcd2, 0x28, 0x659b8c6096f8a433, 0x13]
        );
        assert_eq!(
            rows(37, Seed::Given((-5).into())),
            [0xbd8a0f4084624942, 0x20, 0x216734060dbb277a, 0x8]
        );
        assert_eq!(
            rows(50, Seed::Drawn { run: 0, index: 0 }),
            [0xc32ebd8d73bef3ac, 0xe, 0xe9dc20fa3df8c988, 0x2f]
        );
    }

    #[test]
    fn the_density_is_as_asked() {
        for percent in [0, 1, 25, 37, 50, 99, 100] {
            let cells = fill((1000, 500), percent, &Seed::Given(7.into()));
            let alive = cells.root().population() as f64 / 5000.0;
            assert!((alive - f64::from(percent)).abs() < 0.25, "{percent}: {alive}");
            assert!(Rect::new(0, 0, 1000, 500).contains(&cells.bounds()));
        }
    }
}
