//! The open plane, and the choice between tiles and HashLife.
//!
//! What tiles cost is easy to foresee; what HashLife costs is not. So HashLife is given *trials*:
//! it starts with a little credit, earns what tiles would have cost for each leap it makes, and
//! goes on until it is overdrawn. Between trials the tiles run for twice as long each time, so
//! trials that fail stay a small share of the work. Costs are estimates in nanoseconds, counted
//! rather than timed, so the same step makes the same choices on every run.

use super::clock::{Clock, roughly};
use super::hashlife::HashLife;
use super::kernel::Kernel;
use super::stepper::Stepper;
use super::tiled::{Population, Tiled};
use crate::budget::{Budget, EngineKind};
use crate::diagnostic::Result;
use crate::pattern::{Cells, Int};

/// Work that is over before a trial could pay for itself.
const TRIVIAL: f64 = 2e6;
/// Moving a quadtree tile into an engine and back.
const CONVERSION: f64 = 1500.0;
/// The most that a distant horizon adds to the first trial's credit.
const HEAD_START: f64 = 1e8;
/// The first leap of a trial is 2 to this power, which is one step of the leaves.
const FIRST_LEAP: usize = 4;
/// The longest spell for tiles, which is how often they report progress.
const LONGEST_SPELL: f64 = 5e7;

pub struct Open {
    form: Form,
    /// Kept between trials for what it has learnt.
    hashlife: Option<Box<HashLife>>,
    /// The exponent of the longest leap that HashLife may try next.
    longest: usize,
}

#[derive(Clone)]
enum Form {
    Tree(Cells),
    Tiles(Box<Tiled>),
}

/// A copy starts with nothing learnt, so that it is cheap.
impl Clone for Open {
    fn clone(&self) -> Self {
        Self { form: self.form.clone(), hashlife: None, longest: FIRST_LEAP }
    }
}

impl Open {
    pub fn new(cells: Cells) -> Self {
        Self { form: Form::Tree(cells), hashlife: None, longest: FIRST_LEAP }
    }

    pub fn set_cells(&mut self, cells: Cells) {
        (self.form, self.longest) = (Form::Tree(cells), FIRST_LEAP);
    }

    /// Takes on the cells of `other`, in the memory that this one already has where it can.
    pub fn copy_cells(&mut self, other: &Self) {
        match (&mut self.form, &other.form) {
            (Form::Tiles(ours), Form::Tiles(theirs)) => ours.copy_from(theirs),
            (ours, theirs) => *ours = theirs.clone(),
        }
        (self.hashlife, self.longest) = (None, FIRST_LEAP);
    }

    pub fn cells(&self) -> Cells {
        match &self.form {
            Form::Tree(cells) => cells.clone(),
            Form::Tiles(tiled) => tiled.cells(),
        }
    }

    pub fn population(&self, kernel: Kernel) -> Int {
        match &self.form {
            Form::Tree(cells) => cells.population(),
            Form::Tiles(tiled) => kernel.run(Population(tiled)).into(),
        }
    }

    pub fn advance(&mut self, clock: &mut Clock, stepper: &Stepper) -> Result<()> {
        let (mut spent, mut next_trial) = (0.0, 0.0);
        while !clock.is_done() {
            let forced = clock.budget.engine;
            if forced == Some(EngineKind::HashLife) || !self.fits_in_tiles(stepper, clock.budget) {
                if forced == Some(EngineKind::Tiled) {
                    return Err(clock.budget.out_of_memory());
                }
                return self.hash(clock, f64::INFINITY, 0.0, stepper);
            }
            let rate = self.tile_rate(stepper, clock.budget);
            let (ahead, conversion) =
                (rate * roughly(clock.left()), self.leaf_count() * CONVERSION);
            if forced != Some(EngineKind::Tiled)
                && spent >= next_trial
                && let Some(credit) = trial_credit(ahead, spent, conversion)
            {
                self.hash(clock, credit, rate, stepper)?;
                next_trial = 2.0 * spent + 4.0 * conversion + TRIVIAL;
                continue;
            }
            let spell = if spent < next_trial { next_trial - spent } else { spent + TRIVIAL }
                .min(LONGEST_SPELL);
            self.run_tiles(clock, spell, stepper)?;
            spent += spell;
        }
        Ok(())
    }

    fn run_tiles(&mut self, clock: &mut Clock, spell: f64, stepper: &Stepper) -> Result<()> {
        if let Form::Tree(cells) = &self.form {
            let tiled =
                Tiled::new(cells, stepper.planes()).ok_or_else(|| clock.budget.out_of_memory())?;
            self.form = Form::Tiles(Box::new(tiled));
        }
        if let Form::Tiles(tiled) = &mut self.form {
            // What HashLife has learnt is only worth keeping while there is room for both.
            let bytes = tiled.tile_count() * Tiled::tile_bytes(stepper.planes());
            self.hashlife
                .take_if(|hashlife| hashlife.bytes() + 2 * bytes > clock.budget.max_memory);
            tiled.advance(clock, spell, stepper)?;
        }
        Ok(())
    }

    /// Runs HashLife until it is `credit` behind an engine that takes `rate` for a generation.
    fn hash(
        &mut self,
        clock: &mut Clock,
        mut credit: f64,
        rate: f64,
        stepper: &Stepper,
    ) -> Result<()> {
        let cells = self.cells();
        if credit.is_infinite() {
            self.form = Form::Tree(cells.clone());
        }
        let hashlife =
            self.hashlife.get_or_insert_with(|| Box::new(HashLife::new(stepper.planes())));
        hashlife.load(&cells);
        let mut has_moved = false;
        while !clock.is_done() {
            // Short leaps come first, while the pattern is small, and each is at most twice the last.
            let exponent = clock.left().trailing_zeros().unwrap_or(0).min(self.longest);
            let leap = Int::ONE << exponent;
            credit += if rate > 0.0 { rate * roughly(&leap) } else { 0.0 };
            if !hashlife.leap(exponent, clock.odd, &mut credit, stepper, clock.budget)? {
                self.longest = FIRST_LEAP;
                break;
            }
            clock.tick(leap);
            (self.longest, has_moved) = (self.longest.max(exponent + 1), true);
        }
        if has_moved {
            self.form = Form::Tree(hashlife.cells(clock.budget)?);
        }
        Ok(())
    }

    /// Roughly how many quadtree tiles the cells take.
    fn leaf_count(&self) -> f64 {
        match &self.form {
            Form::Tree(cells) => cells.root().tile_count() as f64,
            Form::Tiles(tiled) => tiled.tile_count() as f64 / Tiled::TILES_PER_LEAF,
        }
    }

    fn fits_in_tiles(&self, stepper: &Stepper, budget: &Budget) -> bool {
        let most = budget.max_memory / Tiled::tile_bytes(stepper.planes());
        match &self.form {
            Form::Tree(cells) => {
                cells.is_listable()
                    && self.leaf_count() * Tiled::TILES_PER_LEAF <= most.min(1 << 24) as f64
            }
            Form::Tiles(tiled) => tiled.tile_count() <= most,
        }
    }

    /// What a generation would cost in tiles. Until they have run, all count as awake.
    fn tile_rate(&self, stepper: &Stepper, budget: &Budget) -> f64 {
        let awake = match &self.form {
            Form::Tree(_) => self.leaf_count() * Tiled::TILES_PER_LEAF,
            Form::Tiles(tiled) => tiled.awake() as f64,
        };
        awake * Tiled::tile_cost(stepper)
            / Tiled::threads_for(awake as usize, stepper, budget) as f64
    }
}

/// What a trial may lose, if one is worth making. Tiles have had `spent` and would need `ahead`.
fn trial_credit(ahead: f64, spent: f64, conversion: f64) -> Option<f64> {
    // The further the horizon, the more a trial stands to win. But chaos settles, and then tiles
    // need much less than it seemed, so the stake also has to grow with what they have had.
    let stake = ahead / 128.0;
    if spent == 0.0 {
        let head_start = (ahead / 1024.0).clamp(TRIVIAL / 4.0, HEAD_START);
        (ahead > TRIVIAL + 8.0 * conversion).then(|| stake.min(conversion + head_start))
    } else {
        // By now the cells are in tiles, and have to be moved out first.
        (ahead > TRIVIAL && stake > conversion).then(|| stake.min(conversion + spent))
    }
}
