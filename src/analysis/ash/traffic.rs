//! Whether objects run into one another, worked out without running the board.
//!
//! Each object stays inside a box that glides at a steady velocity, so two boxes are within reach
//! of each other for one span of time at most. Only then need their cells be looked at.

use std::iter::once;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::chart::{self, REACH};
use super::{Ash, Object};
use crate::analysis::period::{gcd, lcm};
use crate::analysis::sheet::Spot;
use crate::budget::Budget;
use crate::diagnostic::Result;

/// Stands for "always" at either end of a span, and leaves room for arithmetic.
const FOR_EVER: i64 = 1 << 61;

/// Every close pass between a spaceship and another object, past or future. An oscillator that was
/// not watched counts as a ship with no speed.
pub struct Traffic<'a> {
    ash: &'a Ash,
    /// Sorted by ship.
    passes: Vec<Pass>,
}

struct Pass {
    ship: usize,
    other: usize,
    during: Range<i64>,
}

/// The objects that share a velocity.
struct Convoy {
    velocity: Velocity,
    members: Vec<usize>,
}

/// Cells along x and y per so many generations, in lowest terms.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Velocity {
    by: [i64; 2],
    per: i64,
}

impl<'a> Traffic<'a> {
    /// It knows nothing of what happens across a join.
    pub fn new(ash: &'a Ash, budget: &Budget) -> Result<Self> {
        let convoys = convoys(ash);
        let mut passes = Vec::new();
        for convoy in &convoys {
            let is_ship = |&member: &usize| {
                let period = ash.objects[member].species.period;
                period.moves() || period.generations > 1 && !ash.was_watched
            };
            let members = convoy.members.iter().copied().filter(is_ship).collect();
            let ships = Convoy { members, ..*convoy };
            for others in convoys.iter().filter(|_| !ships.members.is_empty()) {
                find_passes(ash, &ships, others, &mut passes, budget)?;
            }
        }
        passes.sort_by_key(|pass| pass.ship);
        Ok(Self { ash, passes })
    }

    /// The first time from 0 on at which objects do something that they would not do alone.
    pub fn next_clash(&self, budget: &Budget) -> Result<Option<u64>> {
        let mut first = FOR_EVER;
        for company in self.companies() {
            // Among the companions that never leave, everything repeats with their common period.
            let companions = company.iter().filter(|pass| pass.is_endless());
            let periods = companions.flat_map(|pass| [pass.ship, pass.other]);
            let common = periods.map(|at| self.ash.objects[at].species.period.generations);
            let common = common.reduce(lcm).map_or(0, |common| common.min(FOR_EVER as u64) as i64);
            let passing = company.iter().filter(|pass| !pass.is_endless());
            for during in passing.map(|pass| pass.during.clone()).chain(once(0..common)) {
                let times = during.start.max(0)..during.end.min(first);
                first = self.clash_among(times, company, budget)?.unwrap_or(first);
            }
        }
        Ok((first < FOR_EVER).then_some(first as u64))
    }

    /// The last such time before 0, going back as far as `since`.
    pub fn last_clash(&self, since: i64, budget: &Budget) -> Result<Option<i64>> {
        let mut last = None;
        for company in self.companies() {
            for Pass { during, .. } in company.iter().filter(|pass| !pass.is_endless()) {
                let times = during.start.max(last.unwrap_or(since))..during.end.min(0);
                last = self.clash_among(times.rev(), company, budget)?.or(last);
            }
        }
        Ok(last)
    }

    /// The passes of each ship.
    fn companies(&self) -> impl Iterator<Item = &[Pass]> {
        self.passes.chunk_by(|a, b| a.ship == b.ship)
    }

    fn clash_among(
        &self,
        times: impl Iterator<Item = i64>,
        company: &[Pass],
        budget: &Budget,
    ) -> Result<Option<i64>> {
        for time in times {
            budget.poll()?;
            let near = company.iter().filter(|pass| pass.during.contains(&time));
            let others = near.map(|pass| &self.ash.objects[pass.other]);
            if self.clashes(&self.ash.objects[company[0].ship], others, time) {
                return Ok(Some(time));
            }
        }
        Ok(None)
    }

    /// Whether any cell next to the ship has another fate than the objects would each give it.
    fn clashes(&self, ship: &Object, others: impl Iterator<Item = &'a Object>, time: i64) -> bool {
        let body = Spot::bounds(ship.cells(time));
        let is_near = |spot: &Spot| spot.distance(body) <= REACH;
        let others: Vec<_> = others
            .map(|other| neighbourhoods(other.cells(time).filter(is_near)))
            .filter(|seen| !seen.is_empty())
            .collect();
        let rule = self.ash.rule(time);
        !others.is_empty()
            && neighbourhoods(ship.cells(time)).into_iter().any(|(spot, own)| {
                let (mut all, mut causes) = (own, u8::from(rule.lives(own)));
                for &theirs in others.iter().filter_map(|seen| seen.get(&spot)) {
                    if all & theirs != 0 {
                        return true;
                    }
                    all |= theirs;
                    causes += u8::from(rule.lives(theirs));
                }
                u8::from(rule.lives(all)) != causes && chart::place(&self.ash.grid, spot).is_some()
            })
    }
}

impl Pass {
    fn is_endless(&self) -> bool {
        self.during.end == FOR_EVER
    }
}

/// What each cell sees of these cells, as a rule takes it.
fn neighbourhoods(cells: impl Iterator<Item = Spot>) -> FxHashMap<Spot, u16> {
    let mut seen = FxHashMap::default();
    for (bit, spot) in cells.flat_map(|cell| cell.around().enumerate()) {
        *seen.entry(spot).or_default() |= 1 << bit;
    }
    seen
}

/// On a grid whose edges join: whether objects of different velocities are parting for good along
/// an infinite side.
pub fn convoys_part(ash: &Ash) -> bool {
    let convoys = convoys(ash);
    let hull = |convoy: &Convoy| {
        Spot::bounds(convoy.members.iter().flat_map(|&member| ash.objects[member].hull()))
    };
    let hulls: Vec<_> = convoys.iter().map(hull).collect();
    let open = [ash.grid.width, ash.grid.height].iter().position(Option::is_none);
    (0..convoys.len()).flat_map(|a| (0..a).map(move |b| (a, b))).all(|(a, b)| {
        let closing = convoys[a].velocity.minus(convoys[b].velocity);
        open.is_some_and(|axis| overlap(hulls[a], hulls[b], closing, axis).end <= 0)
    })
}

fn convoys(ash: &Ash) -> Vec<Convoy> {
    let mut convoys: Vec<Convoy> = Vec::new();
    for (member, object) in ash.objects.iter().enumerate() {
        let period = object.species.period;
        let velocity = Velocity::new([period.dx, period.dy], period.generations as i64);
        match convoys.iter_mut().find(|convoy| convoy.velocity == velocity) {
            Some(convoy) => convoy.members.push(member),
            None => convoys.push(Convoy { velocity, members: vec![member] }),
        }
    }
    convoys
}

/// Sorts the ships into lanes across their course, so that each object meets only those in its own.
fn find_passes(
    ash: &Ash,
    ships: &Convoy,
    others: &Convoy,
    passes: &mut Vec<Pass>,
    budget: &Budget,
) -> Result<()> {
    let closing = ships.velocity.minus(others.velocity);
    // Ships that keep their distance have no course; any slant that streams seldom take will do.
    let [dx, dy] = if closing.by == [0, 0] { [3, 7] } else { closing.by }.map(i128::from);
    let lanes = |object: usize| {
        let [least, most] = ash.objects[object].hull();
        let [left, right] = [least.x - 1, most.x + 1].map(|x| i128::from(x) * dy);
        let [top, bottom] = [least.y - 1, most.y + 1].map(|y| i128::from(y) * -dx);
        (left.min(right) + top.min(bottom), left.max(right) + top.max(bottom))
    };
    let mut sorted: Vec<_> = ships.members.iter().map(|&ship| (lanes(ship), ship)).collect();
    sorted.sort_unstable();
    let widest = sorted.iter().map(|((low, high), _)| high - low).max().unwrap_or(0);
    for &other in &others.members {
        budget.poll()?;
        let (low, high) = lanes(other);
        let start = sorted.partition_point(|((at, _), _)| *at < low - widest);
        for &(_, ship) in sorted[start..].iter().take_while(|((at, _), _)| *at <= high) {
            let [a, b] = [ship, other].map(|object| ash.objects[object].hull());
            let [across, down] = [0, 1].map(|axis| overlap(a, b, closing, axis));
            let during = across.start.max(down.start)..across.end.min(down.end);
            if ship != other && !during.is_empty() {
                passes.push(Pass { ship, other, during });
            }
        }
        budget.afford(passes.len() * size_of::<Pass>())?;
    }
    Ok(())
}

/// When, along one axis, the moving box `a` is within reach of the box `b`.
fn overlap(a: [Spot; 2], b: [Spot; 2], velocity: Velocity, axis: usize) -> Range<i64> {
    let along = |spot: Spot| i128::from([spot.x, spot.y][axis]);
    let (reach, per) = (i128::from(REACH), i128::from(velocity.per));
    let (low, high) = (along(b[0] - a[1]) - reach, along(b[1] - a[0]) + reach);
    let (speed, low, high) = match i128::from(velocity.by[axis]) {
        0 if low <= 0 && 0 <= high => return -FOR_EVER..FOR_EVER,
        0 => return 0..0,
        speed if speed < 0 => (-speed, -high, -low),
        speed => (speed, low, high),
    };
    let time = |at: i128| at.clamp((-FOR_EVER).into(), (FOR_EVER - 1).into()) as i64;
    time(-(-low * per).div_euclid(speed))..time((high * per).div_euclid(speed) + 1)
}

impl Velocity {
    fn new(by: [i64; 2], per: i64) -> Self {
        if by == [0, 0] {
            return Self { by, per: 1 };
        }
        let common = by.iter().fold(per as u64, |all, by| gcd(all, by.unsigned_abs())) as i64;
        Self { by: by.map(|by| by / common), per: per / common }
    }

    fn minus(self, other: Self) -> Self {
        let by = [0, 1].map(|axis| self.by[axis] * other.per - other.by[axis] * self.per);
        Self::new(by, self.per * other.per)
    }
}
