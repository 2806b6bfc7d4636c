//! The dying states of Generations rules.
//!
//! Inside the engines, plane 0 holds the live cells alone, so that it can be stepped like any
//! two-state pattern. The planes after it count how long a cell has been dying, in binary.

use super::Lanes;
use crate::pattern::{Cells, Plane, TILE, Tile};

#[derive(Clone, Copy)]
pub struct Ageing {
    /// The age after which a cell is dead; 0 under a two-state rule.
    oldest: u16,
}

impl Ageing {
    pub fn new(states: u16) -> Self {
        Self { oldest: states - 2 }
    }

    /// Planes that hold ages.
    #[inline(always)]
    pub fn planes(self) -> usize {
        (u16::BITS - self.oldest.leading_zeros()) as usize
    }

    /// Ages the cells of some rows, and takes back births where a cell is still dying.
    ///
    /// `ages` starts at the same row as `alive` and `next`, and its planes are `stride` apart.
    #[inline(always)]
    pub fn apply<V: Lanes>(self, alive: &[V], next: &mut [V], ages: &mut [V], stride: usize) {
        for (row, (&alive, next)) in alive.iter().zip(next).enumerate() {
            let (mut dying, mut younger) = (V::zeroed(), V::zeroed());
            for plane in 0..self.planes() {
                let bit = ages[plane * stride + row];
                dying = dying | bit;
                younger = younger | bit ^ V::splat(u64::MAX * u64::from(self.oldest >> plane & 1));
            }
            *next = *next & !dying;
            let mut carry = dying | alive & !*next;
            for plane in 0..self.planes() {
                let bit = &mut ages[plane * stride + row];
                (*bit, carry) = ((*bit ^ carry) & younger, *bit & carry);
            }
        }
    }

    /// From states to the engines' planes.
    pub fn encode(self, cells: &Cells) -> Cells {
        if self.oldest == 0 {
            return cells.clone();
        }
        cells.map_tiles(|tile| {
            let mut ages = Tile::from_fn(1 + self.planes(), |_| [0; TILE]);
            for (row, occupied) in tile.occupied().into_iter().enumerate() {
                let (mut borrow, mut dying) = (occupied, 0);
                for plane in 0..self.planes() {
                    let bit = tile.plane(plane)[row];
                    ages.plane_mut(1 + plane)[row] = bit ^ borrow;
                    dying |= bit ^ borrow;
                    borrow &= !bit;
                }
                ages.plane_mut(0)[row] = occupied & !dying;
            }
            ages
        })
    }

    /// From the engines' planes to states.
    pub fn decode(self, cells: Cells) -> Cells {
        if self.oldest == 0 {
            return cells;
        }
        cells.map_tiles(|tile| {
            let mut carry = tile.occupied();
            Tile::from_fn(1 + self.planes(), |plane| -> Plane {
                std::array::from_fn(|row| {
                    let bit = tile.plane(1 + plane)[row];
                    let sum = bit ^ carry[row];
                    carry[row] &= bit;
                    sum
                })
            })
        })
    }
}
