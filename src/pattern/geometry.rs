//! Points and rectangles, exact at any size.

use std::ops::{Add, Neg, Sub};

use dashu_int::ops::BitTest;

use crate::diagnostic::Result;
use crate::limits;

/// An integer of any size. Up to 128 bits it needs no allocation.
pub type Int = dashu_int::IBig;

/// A cell's position, or an offset. x grows to the right and y downwards.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: Int,
    pub y: Int,
}

/// A rectangle of cells. Its sides are never negative.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    pub left: Int,
    pub top: Int,
    pub width: Int,
    pub height: Int,
}

impl Point {
    pub const ZERO: Self = Self { x: Int::ZERO, y: Int::ZERO };

    pub fn new(x: impl Into<Int>, y: impl Into<Int>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// Refuses a position or offset that would make a quadtree too deep.
    pub fn check(&self) -> Result<()> {
        if self.x.bit_len().max(self.y.bit_len()) > limits::COORDINATE_BITS {
            return Err(limits::exceeded(
                "coordinate",
                format_args!("2^{}", limits::COORDINATE_BITS),
            )
            .hint("keep the pattern nearer to 0 0"));
        }
        Ok(())
    }
}

impl Add for &Point {
    type Output = Point;
    fn add(self, other: Self) -> Point {
        Point { x: &self.x + &other.x, y: &self.y + &other.y }
    }
}

impl Sub for &Point {
    type Output = Point;
    fn sub(self, other: Self) -> Point {
        Point { x: &self.x - &other.x, y: &self.y - &other.y }
    }
}

impl Neg for &Point {
    type Output = Point;
    fn neg(self) -> Point {
        Point { x: -&self.x, y: -&self.y }
    }
}

impl Rect {
    pub fn new(
        left: impl Into<Int>,
        top: impl Into<Int>,
        width: impl Into<Int>,
        height: impl Into<Int>,
    ) -> Self {
        Self { left: left.into(), top: top.into(), width: width.into(), height: height.into() }
    }

    /// From the first column and row inside to the first ones past the end.
    fn between(left: Int, top: Int, right: Int, bottom: Int) -> Self {
        let (width, height) = ((right - &left).max(Int::ZERO), (bottom - &top).max(Int::ZERO));
        Self { left, top, width, height }
    }

    /// The top-left cell.
    pub fn corner(&self) -> Point {
        Point { x: self.left.clone(), y: self.top.clone() }
    }

    /// The first column past the rectangle.
    pub fn right(&self) -> Int {
        &self.left + &self.width
    }

    /// The first row past the rectangle.
    pub fn bottom(&self) -> Int {
        &self.top + &self.height
    }

    pub fn is_empty(&self) -> bool {
        self.width.is_zero() || self.height.is_zero()
    }

    /// Width and height as machine integers, if the area is at most `most` cells.
    pub fn size_within(&self, most: u64) -> Option<(usize, usize)> {
        let (width, height) = (u64::try_from(&self.width).ok()?, u64::try_from(&self.height).ok()?);
        let fits = width.max(1).checked_mul(height.max(1))? <= most;
        usize::try_from(width).ok().zip(usize::try_from(height).ok()).filter(|_| fits)
    }

    pub fn shifted(&self, by: &Point) -> Self {
        Self::new(&self.left + &by.x, &self.top + &by.y, self.width.clone(), self.height.clone())
    }

    /// With `margin` more cells on every side.
    pub fn grown(&self, margin: impl Into<Int>) -> Self {
        let margin = margin.into();
        Self::between(
            &self.left - &margin,
            &self.top - &margin,
            self.right() + &margin,
            self.bottom() + &margin,
        )
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.left <= other.left
            && self.top <= other.top
            && other.right() <= self.right()
            && other.bottom() <= self.bottom()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self::between(
            (&self.left).max(&other.left).clone(),
            (&self.top).max(&other.top).clone(),
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        )
    }

    /// The smallest rectangle round both. An empty one takes no room.
    pub fn union(&self, other: &Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other.clone() } else { self.clone() };
        }
        Self::between(
            (&self.left).min(&other.left).clone(),
            (&self.top).min(&other.top).clone(),
            self.right().max(other.right()),
            self.bottom().max(other.bottom()),
        )
    }
}
