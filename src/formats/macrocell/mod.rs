//! Macrocell (`.mc`): a quadtree, one distinct node to a line, children first.
//!
//! A node of level `n` is 2^n cells a side. Two-state leaves are 8×8 pictures; with more states
//! they are level 1 and list four states. Nodes count from 1, and 0 is empty space.

mod reader;
mod writer;

pub use reader::read;
pub use writer::write;

use crate::pattern::{Int, Point};

/// The level of a picture.
const PICTURE_LEVEL: usize = 3;

/// The top-left cell of a root. That of its south-east quarter is (0,1).
fn root_corner(level: usize) -> Point {
    let half = Int::ONE << (level - 1);
    Point { x: -&half, y: Int::ONE - half }
}

/// The offsets of the quarters of a node of `level`: north-west, north-east, south-west, south-east.
fn quarters(level: usize) -> [(usize, usize); 4] {
    let half = 1 << (level - 1);
    [(0, 0), (half, 0), (0, half), (half, half)]
}
