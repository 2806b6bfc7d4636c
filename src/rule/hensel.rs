//! Alan Hensel's letters for the ways to arrange a number of neighbours, up to symmetry.

use std::sync::LazyLock;

use super::{CENTRE, Neighbours};

/// Every letter, in the order in which rules list them.
pub const LETTERS: &str = "aceijknqrtwyz";

/// One arrangement for each letter of 1 to 4 neighbours. Those of 5 to 7 are their complements.
#[rustfmt::skip]
const EXAMPLES: [(char, u16); 31] = [
    ('c', 0b100_000_000), ('e', 0b010_000_000),

    ('a', 0b110_000_000), ('c', 0b101_000_000), ('e', 0b010_100_000), ('i', 0b010_000_010),
    ('k', 0b100_001_000), ('n', 0b100_000_001),

    ('a', 0b110_100_000), ('c', 0b101_000_100), ('e', 0b010_101_000), ('i', 0b111_000_000),
    ('j', 0b011_100_000), ('k', 0b010_001_100), ('n', 0b101_100_000), ('q', 0b011_000_100),
    ('r', 0b100_101_000), ('y', 0b100_001_100),

    ('a', 0b111_100_000), ('c', 0b101_000_101), ('e', 0b010_101_010), ('i', 0b101_101_000),
    ('j', 0b010_101_100), ('k', 0b110_001_100), ('n', 0b111_000_100), ('q', 0b011_001_100),
    ('r', 0b110_101_000), ('t', 0b100_101_100), ('w', 0b011_100_100), ('y', 0b101_001_100),
    ('z', 0b001_101_100),
];

/// A set of letters: bit `n` stands for the `n`th of [`LETTERS`].
pub type Letters = u16;

/// The set of just this letter; empty for any other character.
pub fn letter(letter: char) -> Letters {
    LETTERS.find(letter).map_or(0, |index| 1 << index)
}

pub fn spell(letters: Letters) -> String {
    LETTERS.chars().filter(|&one| letters & letter(one) != 0).collect()
}

/// The letters that may follow this count.
pub fn letters_of(count: usize) -> Letters {
    let examples =
        EXAMPLES.iter().filter(|(_, cells)| cells.count_ones() as usize == count.min(8 - count));
    examples.map(|&(name, _)| letter(name)).sum()
}

/// The letter of a neighbourhood. One with 0 or 8 neighbours has a bit of its own, past the letters.
pub fn letter_of(cells: u16) -> Letters {
    static TABLE: LazyLock<[Letters; 512]> = LazyLock::new(|| {
        let mut table = [1 << LETTERS.len(); 512];
        for (name, example) in EXAMPLES {
            for cells in symmetries(example) {
                table[usize::from(cells)] = letter(name);
                if cells.count_ones() < 4 {
                    table[usize::from(cells ^ Neighbours::Moore.mask())] = letter(name);
                }
            }
        }
        table
    });
    TABLE[usize::from(cells & !CENTRE)]
}

/// Mirroring and transposing by turns passes through all eight orientations.
fn symmetries(cells: u16) -> impl Iterator<Item = u16> {
    const MOVES: [[u8; 9]; 2] = [[2, 1, 0, 5, 4, 3, 8, 7, 6], [0, 3, 6, 1, 4, 7, 2, 5, 8]];
    MOVES.iter().cycle().take(8).scan(cells, |cells, places| {
        *cells = (0..).zip(places).map(|(to, from)| (*cells >> from & 1) << to).sum();
        Some(*cells)
    })
}
