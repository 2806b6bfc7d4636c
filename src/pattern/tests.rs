//! Every operation on the quadtree against the same one on a plain map of cells.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;
use crate::budget::Budget;
use crate::testing::{CellMap, cell_map, cells_of, seeded};

/// Clumps of cells, moved so that tiles do not line up, and sometimes far apart.
fn pattern() -> impl Strategy<Value = (Cells, CellMap)> {
    let reach = prop_oneof![Just(6_i64), Just(150), Just(1 << 40)];
    let cells = reach.prop_flat_map(|reach| {
        prop::collection::btree_map(
            (-reach..reach, -reach..reach),
            prop_oneof![5 => Just(1_u8), 1 => 1..6_u8],
            0..60,
        )
    });
    (cells, -99..99_i64, -99..99_i64).prop_map(|(map, dx, dy)| {
        let moved = map.iter().map(|(&(x, y), &state)| ((x - dx, y - dy), state)).collect();
        (cells_of(&moved).shifted(&Point::new(dx, dy)), map)
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn measures((cells, map) in pattern()) {
        prop_assert_eq!(cell_map(&cells), map.clone());
        prop_assert_eq!(cells.population(), Int::from(map.len()));
        let expected = map.keys().fold(Rect::default(), |all, &(x, y)| all.union(&Rect::new(x, y, 1, 1)));
        prop_assert_eq!(cells.bounds(), expected);
        for &(x, y) in map.keys() {
            for at in [(x, y), (x + 1, y), (x, y - 64)] {
                prop_assert_eq!(cells.state(&Point::new(at.0, at.1)), map.get(&at).copied().unwrap_or(0));
            }
        }
    }

    #[test]
    fn combines((beneath, old) in pattern(), (top, new) in pattern()) {
        for mode in [Mode::Add, Mode::Erase, Mode::Toggle, Mode::Mask, Mode::Differ] {
            let state = |at| match (mode, old.get(at).copied(), new.get(at).copied()) {
                (Mode::Add, old, new) => new.or(old),
                (Mode::Erase, old, new) => old.filter(|_| new.is_none()),
                (Mode::Toggle, old, new) => old.xor(new),
                (Mode::Mask, old, new) => new.and(old),
                (Mode::Differ, old, new) => (old != new).then_some(1),
            };
            let expected: CellMap = old.keys().chain(new.keys()).filter_map(|at| Some((*at, state(at)?))).collect();
            prop_assert_eq!(cell_map(&beneath.combined(mode, &top, &Budget::default()).unwrap()), expected);
        }
    }

    #[test]
    fn crops((cells, map) in pattern(), left in -99..9_i64, top in -99..9_i64, width in 0..200_i64, height in 0..200_i64) {
        let (inside, outside): (CellMap, CellMap) =
            map.into_iter().partition(|((x, y), _)| (left..left + width).contains(x) && (top..top + height).contains(y));
        let rect = Rect::new(left, top, width, height);
        let window = cells.to_bitmap(&rect.corner(), width as usize, height as usize);
        prop_assert_eq!(cell_map(&window.to_cells().shifted(&rect.corner())), inside.clone());
        prop_assert_eq!(cell_map(&cells.cropped(&rect)), inside);
        prop_assert_eq!(cell_map(&cells.without(&rect, &Budget::default()).unwrap()), outside);
    }

    #[test]
    fn turns((cells, map) in pattern()) {
        for orientation in Orientation::ALL {
            let expected: CellMap = map.iter().map(|(&(x, y), &state)| (orientation.apply(x, y), state)).collect();
            prop_assert_eq!(cell_map(&cells.oriented(orientation)), expected);
        }
    }

    #[test]
    fn equality_and_digest_ignore_how_tiles_line_up((cells, map) in pattern()) {
        let budget = Budget::default();
        let twin = cells_of(&map);
        let far = twin.shifted(&Point::new(Int::from(3).pow(99), -7));
        prop_assert!(cells.equals(&twin, &budget).unwrap() && cells.matches(&far, &budget).unwrap());
        prop_assert_eq!(cells.equals(&far, &budget).unwrap(), map.is_empty());
        prop_assert_eq!(cells.digest(&budget).unwrap(), far.digest(&budget).unwrap());
        let changed = cells.combined(Mode::Toggle, &Cells::from_points([(1, 2)]), &budget).unwrap();
        prop_assert!(!cells.equals(&changed, &budget).unwrap());
        prop_assert_ne!(cells.digest(&budget).unwrap(), changed.digest(&budget).unwrap());
    }
}

#[test]
fn a_pattern_of_shared_nodes_is_handled_without_listing_it() {
    let budget = Budget::default();
    let mut cells = Cells::from_points([(0, 0), (1, 1)]);
    for doubling in 0..100 {
        let copy = cells.shifted(&Point::new(Int::from(3) << doubling, 0));
        cells = cells.combined(Mode::Add, &copy, &budget).unwrap();
    }
    assert_eq!(cells.population(), Int::ONE << 101);
    assert_eq!(cells.bounds(), Rect::new(0, 0, (Int::from(3) << 100) - Int::ONE, 2));
    assert!(cells.oriented(Orientation::ROTATE_180).matches(&cells, &budget).unwrap());
    assert!(cells.list(1 << 20).is_none());
    let window = cells.to_bitmap(&Point::new((Int::ONE << 100) - Int::from(4), 0), 9, 1);
    assert_eq!(window.row(0, 0), [0b001_001_001]);
}

#[test]
fn states_that_a_rule_lacks_are_dropped() {
    let cells = cells_of(&BTreeMap::from([((0, 0), 1), ((1, 0), 2), ((2, 0), 3)]));
    assert_eq!(cell_map(&cells.within_states(3)), BTreeMap::from([((0, 0), 1), ((1, 0), 2)]));
}
