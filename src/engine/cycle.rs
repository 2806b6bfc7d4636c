//! Noticing that a board has come back to an earlier state, by Brent's method.

use crate::pattern::Int;

/// Keeps one earlier state, and replaces it after twice as many looks each time.
pub struct Cycle<T> {
    /// The state, and the generations that were left then.
    earlier: Option<(T, Int)>,
    looks: u64,
}

impl<T: Clone> Cycle<T> {
    pub fn new() -> Self {
        Self { earlier: None, looks: 0 }
    }

    /// The earlier state, and how many generations ago it was.
    pub fn earlier(&self, left: &Int) -> Option<(&T, Int)> {
        self.earlier.as_ref().map(|(state, then)| (state, then - left))
    }

    pub fn note(&mut self, state: &T, left: &Int) {
        self.looks += 1;
        if self.looks.is_power_of_two() {
            // Frees the old state before the new one is made.
            self.earlier = None;
            self.earlier = Some((state.clone(), left.clone()));
        }
    }
}
