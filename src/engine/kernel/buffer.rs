//! Words that can be read as vectors of any width.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

/// Words that start on a cache line, padded with zeros to end on one.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Buffer(Vec<CacheLine>);

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

impl Buffer {
    pub fn new(words: usize) -> Self {
        Self(vec![CacheLine::zeroed(); words.div_ceil(8)])
    }

    /// As words or as vectors.
    #[inline(always)]
    pub fn view<T: Pod>(&self) -> &[T] {
        cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn view_mut<T: Pod>(&mut self) -> &mut [T] {
        cast_slice_mut(&mut self.0)
    }

    /// As at least `count` vectors of scratch space.
    #[inline(always)]
    pub fn scratch<T: Pod>(&mut self, count: usize) -> &mut [T] {
        if size_of_val(self.0.as_slice()) < count * size_of::<T>() {
            *self = Self::new(count * size_of::<T>() / size_of::<u64>());
        }
        &mut self.view_mut()[..count]
    }
}
