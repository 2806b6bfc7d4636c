//! Colours.

use std::fmt;

use crate::diagnostic::{Code, Problem, Result, one_of, quoted};

/// A set of colours that go together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub name: &'static str,
    pub dead: Colour,
    pub alive: Colour,
    /// A cell that has just begun to die. Older ones fade towards `dead`.
    pub dying: Colour,
    /// Labels and axes.
    pub ink: Colour,
}

/// Red, green and blue. It displays as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 3]);

/// What a pixel shows, as an index into any theme's palette.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shade(pub u8);

/// Shades in each of the two ramps: one for age, one for density.
const RAMP: u8 = 30;
const FIRST_DYING: u8 = 4;
const FIRST_DENSE: u8 = FIRST_DYING + RAMP;

impl Theme {
    pub const DARK: Self = Self::new("dark", [0x0f172a, 0x7dd3fc, 0xa855f7, 0xa8b5c8]);
    pub const LIGHT: Self = Self::new("light", [0xffffff, 0x111827, 0x3b82f6, 0x4b5563]);
    pub const GREEN: Self = Self::new("green", [0x000000, 0x33ff66, 0x0f9d8a, 0x8fcf9f]);
    pub const AMBER: Self = Self::new("amber", [0x1a1008, 0xffc233, 0xe2401c, 0xd1b28a]);
    pub const ALL: [Self; 4] = [Self::DARK, Self::LIGHT, Self::GREEN, Self::AMBER];

    const fn new(name: &'static str, [dead, alive, dying, ink]: [u32; 4]) -> Self {
        const fn colour(hex: u32) -> Colour {
            Colour([(hex >> 16) as u8, (hex >> 8) as u8, hex as u8])
        }
        Self {
            name,
            dead: colour(dead),
            alive: colour(alive),
            dying: colour(dying),
            ink: colour(ink),
        }
    }

    pub fn named(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|theme| theme.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = one_of(&Self::ALL.map(|theme| theme.name));
            Problem::new(Code::Name, format!("there is no theme called {}", quoted(name)))
                .hint(format!("choose {names}"))
        })
    }

    pub fn colour(&self, shade: Shade) -> Colour {
        let along = |first: u8| f32::from(shade.0 - first) / f32::from(RAMP - 1);
        match shade {
            Shade::DEAD => self.dead,
            Shade::ALIVE => self.alive,
            Shade::GRID => self.dead.mixed(self.ink, 0.14),
            Shade::OUTSIDE => self.dead.mixed(self.ink, 0.09),
            Shade(..FIRST_DENSE) => self.dying.mixed(self.dead, 0.8 * along(FIRST_DYING)),
            // Even the faintest shade stands out, so that one glider in a vast square is seen.
            _ => self.dead.mixed(self.alive, 0.4 + 0.6 * along(FIRST_DENSE)),
        }
    }

    /// The colour of every shade, as the red, green and blue bytes that PNG and GIF take.
    pub fn palette(&self) -> Vec<u8> {
        (0..FIRST_DENSE + RAMP).flat_map(|shade| self.colour(Shade(shade)).0).collect()
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self::DARK
    }
}

impl Shade {
    pub const DEAD: Self = Self(0);
    pub const ALIVE: Self = Self(1);
    pub const GRID: Self = Self(2);
    /// Beyond the edge of a sized board.
    pub const OUTSIDE: Self = Self(3);

    /// One cell, under a rule with `states` states.
    pub fn of_state(state: u8, states: u16) -> Self {
        match state {
            0 | 1 => Self(state),
            _ => Self::along(FIRST_DYING, f32::from(state - 2) / f32::from(states.max(3) - 2)),
        }
    }

    /// A square of `2^shift` cells a side. The scale is logarithmic, since large patterns are
    /// mostly empty, and the same for every frame, so that nothing flickers.
    pub fn of_density(count: u64, shift: usize) -> Self {
        if count == 0 {
            return Self::DEAD;
        }
        let half_full = 2_f32.powi(2 * shift.min(32) as i32 - 1);
        Self::along(FIRST_DENSE, (count as f32).ln_1p() / half_full.ln_1p())
    }

    fn along(first: u8, fraction: f32) -> Self {
        Self(first + (fraction.min(1.0) * f32::from(RAMP - 1)).round() as u8)
    }

    pub fn has_cells(self) -> bool {
        !matches!(self, Self::DEAD | Self::GRID | Self::OUTSIDE)
    }
}

impl Colour {
    /// This colour, `amount` of the way to another.
    pub fn mixed(self, other: Self, amount: f32) -> Self {
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f32::from(self.0[channel]), f32::from(other.0[channel]));
            (from + (to - from) * amount).round() as u8
        }))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
