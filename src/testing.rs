//! Shared by the unit tests: seeded property tests, and cells in the plainest form there is.

use std::collections::BTreeMap;

use proptest::test_runner::{Config, RngSeed};

use crate::pattern::{Cell, Cells};

/// States by (x, y).
pub type CellMap = BTreeMap<(i64, i64), u8>;

/// The same cases on every run. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` ask for others.
pub fn seeded(cases: u32) -> Config {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(0x11FE),
        failure_persistence: None,
        ..Config::default()
    };
    proptest::test_runner::contextualize_config(config)
}

pub fn cells_of(map: &CellMap) -> Cells {
    map.iter().map(|(&(x, y), &state)| Cell { x, y, state }).collect()
}

pub fn cell_map(cells: &Cells) -> CellMap {
    let bounds = cells.bounds();
    let [left, top] = [&bounds.left, &bounds.top].map(|at| i64::try_from(at).unwrap());
    cells
        .list(usize::MAX)
        .unwrap()
        .iter()
        .map(|cell| ((left + cell.x, top + cell.y), cell.state))
        .collect()
}
