//! The bottom of the tree, where cells are stepped for real.

use std::mem::swap;

use crate::engine::kernel::{Buffer, Job, Lanes};
use crate::engine::stepper::{Column, Stepper};
use crate::pattern::{Plane, TILE};

const SIDE: usize = TILE / 2;

/// One plane of a leaf: a row to a word.
pub type Leaf = [u32; SIDE];

/// One plane of four leaves, as one square.
#[inline(always)]
pub fn join(leaves: [&[Leaf]; 4], plane: usize) -> Plane {
    let mut rows = [0; TILE];
    for (half, rows) in rows.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
        let (west, east) = (&leaves[2 * half][plane], &leaves[2 * half + 1][plane]);
        for row in 0..SIDE {
            rows[row] = u64::from(west[row]) | u64::from(east[row]) << SIDE;
        }
    }
    rows
}

/// The leaf whose top-left cell is at (x, y) in a square.
#[inline(always)]
pub fn cut(rows: &Plane, x: usize, y: usize) -> Leaf {
    let mut leaf = Leaf::default();
    for (row, bits) in leaf.iter_mut().zip(&rows[y..]) {
        *row = (bits >> x) as u32;
    }
    leaf
}

#[inline(always)]
pub fn middle(rows: &Plane) -> Leaf {
    cut(rows, SIDE / 2, SIDE / 2)
}

/// Steps four leaves by up to 16 generations, and keeps the middle.
///
/// Each lane takes a strip of the square's rows. The row above a strip is the last one of the lane
/// before, so one rotation at each end is all that crosses lanes. The wrong rows that this brings
/// in at the top and bottom never reach the middle.
pub struct LeafStep<'a> {
    pub leaves: [&'a [Leaf]; 4],
    pub result: &'a mut [Leaf],
    pub generations: usize,
    pub odd: bool,
    pub stepper: &'a Stepper,
    pub scratch: &'a mut [Buffer; 2],
}

impl Job for LeafStep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { leaves, result, generations, odd, stepper, scratch: [vectors, logic] } = self;
        let strip = TILE / V::COUNT;
        let (mut alive, rest) =
            vectors.scratch::<V>((result.len() + 1) * (strip + 2)).split_at_mut(strip + 2);
        let (mut next, ages) = rest.split_at_mut(strip + 2);

        for plane in 0..result.len() {
            let square = join(leaves, plane);
            let rows = if plane == 0 { &mut alive[1..] } else { &mut ages[(plane - 1) * strip..] };
            for (four, rows) in rows[..strip].as_chunks_mut().0.iter_mut().enumerate() {
                *rows = V::gather(&square[4 * four..], strip);
            }
        }
        for done in 0..generations {
            (alive[0], alive[strip + 1]) = (alive[strip].rotate_up(), alive[1].rotate_down());
            let column = Column {
                alive: &alive[1..=strip],
                next: &mut next[1..=strip],
                ages,
                stride: strip,
            };
            stepper.step(odd ^ (done % 2 == 1), &*alive, column, logic);
            swap(&mut alive, &mut next);
        }
        for (plane, leaf) in result.iter_mut().enumerate() {
            let mut square = [0; TILE];
            let rows = if plane == 0 { &alive[1..] } else { &ages[(plane - 1) * strip..] };
            for (four, rows) in rows[..strip].as_chunks().0.iter().enumerate() {
                V::scatter(*rows, &mut square[4 * four..], strip);
            }
            *leaf = middle(&square);
        }
    }
}
