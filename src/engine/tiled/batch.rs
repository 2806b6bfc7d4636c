//! Stepping a queue of tiles, one to each lane.

use std::mem::swap;

use super::mesh::{Changes, Mesh};
use super::{HEIGHT, OVERLAP, Rows, STRIDE, WIDTH};
use crate::engine::kernel::{Buffer, Job, Lanes};
use crate::engine::stepper::{Column, Stepper};

/// Rows of a tile together with those that it borrows.
const WINDOW: usize = HEIGHT + OVERLAP;

#[derive(Default)]
pub struct Scratch {
    vectors: Buffer,
    logic: Buffer,
}

/// A copy of a run needs its own, but not what is in it.
impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub struct Batch<'a> {
    pub queue: &'a [u32],
    pub changes: &'a mut [Changes],
    pub from: &'a [Rows],
    /// The other phase, from tile `first` on.
    pub to: &'a mut [Rows],
    pub first: usize,
    pub mesh: &'a Mesh,
    pub phase: usize,
    pub stride: usize,
    pub odd: bool,
    pub stepper: &'a Stepper,
    pub scratch: &'a mut Scratch,
}

impl Job for Batch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { queue, changes, from, to, first, mesh, phase, stride, odd, stepper, scratch } =
            self;
        let planes = stepper.planes();
        let (windows, ages) =
            scratch.vectors.scratch::<V>((2 + planes) * WINDOW).split_at_mut(3 * WINDOW);
        let [staging, alive, next] = windows.as_chunks_mut::<WINDOW>().0 else { return };
        let (mut alive, mut next) = (alive, next);
        // The same rows tile by tile, on their way into and out of the lanes.
        let staging = &mut bytemuck::cast_slice_mut::<V, u64>(staging)[..V::COUNT * WINDOW];

        for (tiles, changes) in queue.chunks(V::COUNT).zip(changes.chunks_mut(V::COUNT)) {
            for plane in 0..planes {
                for (&tile, window) in tiles.iter().zip(staging.as_chunks_mut().0) {
                    let [a, b, c, d] = mesh.block(tile, phase);
                    let at = |tile: u32| &from[tile as usize * planes + plane];
                    match phase {
                        0 => read_window::<0>([at(a), at(b), at(c), at(d)], window),
                        _ => read_window::<1>([at(a), at(b), at(c), at(d)], window),
                    }
                }
                let rows = if plane == 0 {
                    &mut alive[..]
                } else {
                    &mut ages[(plane - 1) * WINDOW..][..WINDOW]
                };
                for (four, rows) in rows.as_chunks_mut().0.iter_mut().enumerate() {
                    *rows = V::gather(&staging[4 * four..], WINDOW);
                }
            }

            for done in 0..stride {
                let start = STRIDE + 1 + done - stride;
                let column = Column {
                    alive: &alive[start..WINDOW - start],
                    next: &mut next[start..WINDOW - start],
                    ages: ages.get_mut(start..).unwrap_or_default(),
                    stride: WINDOW,
                };
                stepper.step(
                    odd ^ (done % 2 == 1),
                    &alive[start - 1..],
                    column,
                    &mut scratch.logic,
                );
                swap(&mut alive, &mut next);
            }

            changes.fill(0);
            for plane in 0..planes {
                let rows = if plane == 0 { &alive[..] } else { &ages[(plane - 1) * WINDOW..] };
                for (four, rows) in rows[STRIDE..][..HEIGHT].as_chunks().0.iter().enumerate() {
                    V::scatter(*rows, &mut staging[4 * four..], WINDOW);
                }
                for ((&tile, changes), window) in
                    tiles.iter().zip(&mut *changes).zip(staging.as_chunks().0)
                {
                    *changes |= write_tile(
                        window,
                        &mut to[(tile as usize - first) * planes + plane],
                        1 - phase,
                    );
                }
            }
        }
    }
}

/// From phase 0 a window starts with its block; from phase 1 it ends with it.
#[inline(always)]
fn read_window<const PHASE: usize>([a, b, c, d]: [&Rows; 4], window: &mut [u64; WINDOW]) {
    let (skipped_columns, skipped_rows) = (PHASE * (WIDTH - OVERLAP), PHASE * (HEIGHT - OVERLAP));
    let join = |west: u64, east: u64| west >> skipped_columns | east << (WIDTH - skipped_columns);
    let mut rows = [0; WINDOW];
    for row in skipped_rows..HEIGHT {
        rows[row - skipped_rows] = join(a.0[row], b.0[row]);
    }
    for row in 0..OVERLAP + skipped_rows {
        rows[HEIGHT - skipped_rows + row] = join(c.0[row], d.0[row]);
    }
    *window = rows;
}

#[inline(always)]
fn write_tile(window: &[u64; WINDOW], tile: &mut Rows, phase: usize) -> Changes {
    let mut differing = *tile;
    for (row, (old, differing)) in tile.0.iter_mut().zip(&mut differing.0).enumerate() {
        *old = window[row] >> STRIDE & ((1 << WIDTH) - 1);
        *differing ^= *old;
    }
    changes(&differing, phase)
}

/// Who reads these cells of a tile's `phase`. Phase 0 lends its first rows and columns, and
/// phase 1 its last.
#[inline(always)]
pub fn changes(cells: &Rows, phase: usize) -> Changes {
    let union = |rows: &[u64]| rows.iter().fold(0, |all, row| all | row);
    let (top, bottom) = (union(&cells.0[..OVERLAP]), union(&cells.0[HEIGHT - OVERLAP..]));
    let (all, lent_rows) = (union(&cells.0), if phase == 0 { top } else { bottom });
    let lent_columns = ((1 << OVERLAP) - 1) << (phase * (WIDTH - OVERLAP));
    let bit = |cells: u64| u8::from(cells != 0);
    bit(all)
        | bit(all & lent_columns) << 1
        | bit(lent_rows) << 2
        | bit(lent_rows & lent_columns) << 3
}
