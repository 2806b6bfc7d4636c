//! Live cells at machine-sized coordinates, quick to look up and to take away.

use std::ops::{Add, Sub};

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::diagnostic::{Problem, Result};
use crate::limits;
use crate::pattern::{Cells, Int, PlacedTile, Plane, Point, TILE, TILE_BITS, ones};
use crate::rule::Grid;

/// A cell's position or an offset, which sorts in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub y: i64,
    pub x: i64,
}

/// One bit for each cell, in a hash table of tiles.
#[derive(Clone, Default)]
pub struct Sheet {
    /// Each tile with its top-left cell.
    tiles: Vec<(Spot, Plane)>,
    index: FxHashMap<Spot, usize>,
    /// Rows, counted through all the tiles, that [`Self::take_next`] has found empty.
    emptied: usize,
}

const LAST: i64 = TILE as i64 - 1;

impl Sheet {
    /// A point near the cells to count from, which leaves a finite side's coordinates alone.
    pub fn base_for(cells: &Cells, grid: &Grid) -> Point {
        let along = |side: Option<u32>, at: &Int| side.map_or_else(|| at.clone(), |_| Int::ZERO);
        Point { x: along(grid.width, &cells.origin().x), y: along(grid.height, &cells.origin().y) }
    }

    /// The live cells of a two-state pattern, counted from `base`.
    pub fn of(cells: &Cells, base: &Point, budget: &Budget) -> Result<Self> {
        let mut sheet = Self::default();
        sheet.add(cells, 0, base, budget)?;
        Ok(sheet)
    }

    /// ORs in one plane of a pattern, counted from `base`.
    pub fn add(
        &mut self,
        cells: &Cells,
        plane: usize,
        base: &Point,
        budget: &Budget,
    ) -> Result<()> {
        if cells.is_empty() {
            return Ok(());
        }
        let corner = Spot::near(cells.origin() - base).filter(|_| cells.level() <= SPAN_LEVEL);
        let corner = corner.ok_or_else(too_wide)?;
        let tiles = cells.tiles(limits::ANALYSIS_TILES).ok_or_else(too_many_tiles)?;
        budget.afford(self.tiles.len().max(tiles.len()) * 4 * size_of::<Plane>())?;
        self.emptied = 0;
        self.tiles.reserve(tiles.len().saturating_sub(self.tiles.len()));
        self.index.reserve(tiles.len().saturating_sub(self.tiles.len()));
        for PlacedTile { x, y, tile } in tiles {
            self.add_tile(corner + Spot { x, y }, tile.plane(plane));
        }
        Ok(())
    }

    fn add_tile(&mut self, corner: Spot, rows: &Plane) {
        if corner == corner.tile() {
            self.tile_mut(corner).iter_mut().zip(rows).for_each(|(row, bits)| *row |= bits);
            return;
        }
        for (y, &bits) in (corner.y..).zip(rows).filter(|(_, bits)| **bits != 0) {
            let spread = u128::from(bits) << (corner.x & LAST);
            for (x, bits) in [(corner.x, spread as u64), (corner.x + LAST, (spread >> TILE) as u64)]
            {
                if bits != 0 {
                    self.tile_mut(Spot { x, y }.tile())[(y & LAST) as usize] |= bits;
                }
            }
        }
    }

    fn tile_mut(&mut self, corner: Spot) -> &mut Plane {
        let index = *self.index.entry(corner).or_insert_with(|| {
            self.tiles.push((corner, [0; TILE]));
            self.tiles.len() - 1
        });
        &mut self.tiles[index].1
    }

    fn word(&self, at: Spot) -> u64 {
        self.index.get(&at.tile()).map_or(0, |&tile| self.tiles[tile].1[(at.y & LAST) as usize])
    }

    #[inline]
    pub fn has(&self, at: Spot) -> bool {
        self.word(at) >> (at.x & LAST) & 1 == 1
    }

    pub fn population(&self) -> u64 {
        self.words().map(|(_, bits)| u64::from(bits.count_ones())).sum()
    }

    /// Clears a cell, and says whether it was alive.
    #[inline]
    pub fn take(&mut self, at: Spot) -> bool {
        self.take_square::<1>(at) == 1
    }

    /// Clears a square of up to 8×8 cells, and returns them in reading order from bit 0.
    #[inline]
    pub fn take_square<const SIDE: usize>(&mut self, corner: Spot) -> u64 {
        let (x, y) = ((corner.x & LAST) as usize, (corner.y & LAST) as usize);
        if x.max(y) + SIDE <= TILE {
            return self.take_in_tile::<SIDE>(corner, SIDE, SIDE);
        }
        let (width, height) = (SIDE.min(TILE - x), SIDE.min(TILE - y));
        let mut taken = 0;
        for (y, height) in [(0, height), (height, SIDE - height)] {
            for (x, width) in [(0, width), (width, SIDE - width)] {
                if width > 0 && height > 0 {
                    let corner = corner + Spot { x: x as i64, y: y as i64 };
                    taken |= self.take_in_tile::<SIDE>(corner, width, height) << (y * SIDE + x);
                }
            }
        }
        taken
    }

    /// Clears a rectangle that lies in one tile, and returns its rows `SIDE` bits apart.
    #[inline(always)]
    fn take_in_tile<const SIDE: usize>(
        &mut self,
        corner: Spot,
        width: usize,
        height: usize,
    ) -> u64 {
        let Some(&tile) = self.index.get(&corner.tile()) else { return 0 };
        let (x, y) = (corner.x & LAST, (corner.y & LAST) as usize);
        let (mask, mut taken) = (((1 << width) - 1) << x, 0);
        for (line, row) in self.tiles[tile].1[y..y + height].iter_mut().enumerate() {
            taken |= (*row & mask) >> x << (line * SIDE);
            *row &= !mask;
        }
        taken
    }

    /// Clears and returns some live cell.
    pub fn take_next(&mut self) -> Option<Spot> {
        loop {
            let (tile, first) = (self.emptied / TILE, self.emptied % TILE);
            let (corner, rows) = self.tiles.get_mut(tile)?;
            let y = (first..TILE).find(|&y| rows[y] != 0);
            self.emptied = tile * TILE + y.unwrap_or(TILE);
            if let Some(y) = y {
                let x = rows[y].trailing_zeros();
                rows[y] &= rows[y] - 1;
                return Some(*corner + Spot { x: x.into(), y: y as i64 });
            }
        }
    }

    /// The 64 cells from `at` rightwards.
    pub fn bits(&self, at: Spot) -> u64 {
        let next = self.word(Spot { x: at.x + TILE as i64, ..at });
        ((u128::from(next) << TILE | u128::from(self.word(at))) >> (at.x & LAST)) as u64
    }

    /// Every word that has a live cell, with the position of its bit 0.
    pub fn words(&self) -> impl Iterator<Item = (Spot, u64)> {
        self.tiles.iter().flat_map(|(corner, rows)| {
            let placed = (corner.y..).zip(rows).map(|(y, &bits)| (Spot { x: corner.x, y }, bits));
            placed.filter(|(_, bits)| *bits != 0)
        })
    }

    /// The columns and the rows that have a live cell, in order.
    pub fn shadows(&self) -> [Vec<i64>; 2] {
        let mut masks = [FxHashMap::<i64, u64>::default(), FxHashMap::default()];
        for (corner, rows) in &self.tiles {
            *masks[0].entry(corner.x).or_default() |= rows.iter().fold(0, |all, row| all | row);
            *masks[1].entry(corner.y).or_default() |=
                rows.iter().rev().fold(0, |all, &row| all << 1 | u64::from(row != 0));
        }
        masks.map(|masks| {
            let places = |(start, bits)| ones(bits).map(move |bit| start + bit as i64);
            let mut places: Vec<i64> = masks.into_iter().flat_map(places).collect();
            places.sort_unstable();
            places
        })
    }
}

const SPAN: u64 = 1 << limits::ANALYSIS_SPAN_BITS;
const SPAN_LEVEL: usize = limits::ANALYSIS_SPAN_BITS - TILE_BITS;
const SMALLER: &str = "copy the part that matters to another board with `rect`";

fn too_wide() -> Problem {
    let limit = format_args!("2^{} cells from side to side", limits::ANALYSIS_SPAN_BITS);
    limits::exceeded("analysis span", limit).hint(SMALLER)
}

fn too_many_tiles() -> Problem {
    let limit = format_args!("{} occupied 64×64 squares", limits::ANALYSIS_TILES);
    limits::exceeded("analysis area", limit).hint(SMALLER)
}

impl Spot {
    /// An offset, if it is within the span that can be analysed.
    pub fn near(Point { x, y }: Point) -> Option<Self> {
        let near = |at: Int| i64::try_from(at).ok().filter(|at| at.unsigned_abs() <= SPAN);
        Some(Self { x: near(x)?, y: near(y)? })
    }

    /// The top-left and bottom-right corners of the box round some cells.
    pub fn bounds(spots: impl IntoIterator<Item = Self>) -> [Self; 2] {
        let grow = |[least, most]: [Self; 2], [spot, _]: [Self; 2]| {
            [
                Self { x: least.x.min(spot.x), y: least.y.min(spot.y) },
                Self { x: most.x.max(spot.x), y: most.y.max(spot.y) },
            ]
        };
        spots.into_iter().map(|spot| [spot; 2]).reduce(grow).unwrap_or_default()
    }

    /// How many steps, straight or diagonal, it lies outside a box.
    pub fn distance(self, [least, most]: [Self; 2]) -> i64 {
        let (before, beyond) = (least - self, self - most);
        before.x.max(before.y).max(beyond.x).max(beyond.y).max(0)
    }

    /// The top-left cell of its tile.
    fn tile(self) -> Self {
        Self { x: self.x & !LAST, y: self.y & !LAST }
    }

    /// The 3×3 block round it, in reading order.
    pub fn around(self) -> impl Iterator<Item = Self> {
        (0..9).map(move |place| self + Self { x: place % 3 - 1, y: place / 3 - 1 })
    }
}

impl Add for Spot {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Spot {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}
