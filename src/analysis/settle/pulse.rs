//! Guessing from the population alone when a board is worth a survey. A wrong guess costs only time.

use std::collections::VecDeque;

use super::timeline::EASY_STEP;
use crate::analysis::ash::{GLANCE, LONG, MEDIUM, SHORT};

/// Every window of a survey, cheapest first.
pub const WINDOWS: [u64; 4] = [GLANCE, SHORT, MEDIUM, LONG];

/// Soups are mostly over by then, and rarer periods are worth a longer stride.
const YOUTH: u64 = 8192;
/// From then on strides grow with age, and a full survey is cheap beside the work already done.
const OLD_AGE: u64 = 1 << 17;
/// Samples between searches for a rhythm in the population, and the longest rhythm that they find.
const SLOW_RHYTHM: usize = 64;
/// The same during youth, for the periods such as 5 and 7 that some rules are full of.
const QUICK_RHYTHM: usize = 8;

/// The population, sampled stride by stride.
#[derive(Default)]
pub struct Pulse {
    samples: VecDeque<u64>,
    count: usize,
    /// How many samples in a row have equalled the one before.
    steady: u64,
    /// The times of the two samples between which the population last changed.
    pub last_change: [u64; 2],
    time: u64,
}

impl Pulse {
    /// Generations until the next sample: a multiple of the commonest periods.
    pub fn stride(time: u64) -> u64 {
        match time {
            ..YOUTH => 2 * EASY_STEP,
            _ => 10 * EASY_STEP * (time / OLD_AGE + 1).next_power_of_two(),
        }
    }

    /// Takes a sample, and returns the windows that are now worth a survey.
    pub fn sample(&mut self, time: u64, population: u64) -> &'static [u64] {
        if self.samples.back() == Some(&population) {
            self.steady += 1;
        } else {
            (self.steady, self.last_change) = (0, [self.time, time]);
        }
        if self.samples.len() == 2 * SLOW_RHYTHM {
            self.samples.pop_front();
        }
        self.samples.push_back(population);
        self.count += 1;
        let has_doubled = time >= OLD_AGE && time.ilog2() > self.time.max(1).ilog2();
        self.time = time;
        match self.steady {
            2 => &[GLANCE],
            3 => &[GLANCE, SHORT],
            5 | 8 => &[GLANCE, SHORT, MEDIUM],
            steady @ 16.. if steady.is_power_of_two() => &WINDOWS,
            _ if has_doubled || self.has_rhythm(SLOW_RHYTHM) => &WINDOWS,
            _ if time < YOUTH && self.has_rhythm(QUICK_RHYTHM) => &[GLANCE, SHORT, MEDIUM],
            _ => &[],
        }
    }

    pub fn is_steady(&self) -> bool {
        self.steady > 0
    }

    fn has_rhythm(&self, span: usize) -> bool {
        let newest = || self.samples.iter().rev();
        self.count.is_multiple_of(span)
            && self.samples.len() >= 2 * span
            && self.steady < span as u64
            && (2..=span).any(|lag| newest().take(span).eq(newest().skip(lag).take(span)))
    }
}
