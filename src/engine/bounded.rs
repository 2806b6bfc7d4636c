//! Grids with edges.
//!
//! A well-filled board goes to the dense engine. One that is nearly empty, or has an infinite side,
//! *hops* on the open plane instead: as far as no cell can reach an edge, or else with ghosts of
//! the cells across each seam. Either way, a board that has entered a cycle skips ahead.

use dashu_int::ops::BitTest;

use super::clock::Clock;
use super::cycle::Cycle;
use super::dense::Dense;
use super::ghosts;
use super::open::Open;
use super::stepper::Stepper;
use crate::budget::{Budget, EngineKind};
use crate::diagnostic::Result;
use crate::pattern::{Cells, Int, Point};
use crate::rule::Grid;

/// Cell updates in the dense engine that take as long as a hop: for the hop, and for each tile.
const HOP_COST: u64 = 1 << 20;
const HOP_COST_PER_TILE: u64 = 1 << 18;
/// Cell updates between two looks for a cycle, and the fewest generations between them.
const CELLS_IN_A_SPELL: u64 = 1 << 22;
const SHORTEST_SPELL: u64 = 240;

#[derive(Clone)]
pub struct Bounded {
    grid: Grid,
    form: Form,
}

#[derive(Clone)]
enum Form {
    Tree(Cells),
    Dense(Box<Dense>),
}

impl Bounded {
    pub fn new(cells: Cells, grid: &Grid) -> Self {
        Self { grid: *grid, form: Form::Tree(cells) }
    }

    pub fn cells(&self) -> Cells {
        match &self.form {
            Form::Tree(cells) => cells.clone(),
            Form::Dense(dense) => dense.cells(),
        }
    }

    pub fn population(&self) -> Int {
        match &self.form {
            Form::Tree(cells) => cells.population(),
            Form::Dense(dense) => dense.population().into(),
        }
    }

    pub fn advance(&mut self, clock: &mut Clock, stepper: &Stepper) -> Result<()> {
        if let Form::Tree(cells) = &mut self.form {
            hop_while_sparse(cells, &self.grid, clock, stepper)?;
            if !clock.is_done() {
                self.form = Form::Dense(Box::new(Dense::new(
                    cells,
                    stepper,
                    &self.grid,
                    clock.budget.threads,
                )));
            }
        }
        match &mut self.form {
            Form::Dense(dense) => run_dense(dense, clock),
            Form::Tree(_) => Ok(()),
        }
    }
}

fn run_dense(dense: &mut Dense, clock: &mut Clock) -> Result<()> {
    // A multiple of the common periods, so that settled ash is seen at the first look.
    let spell = (CELLS_IN_A_SPELL / dense.area())
        .clamp(1, 16 * SHORTEST_SPELL)
        .next_multiple_of(SHORTEST_SPELL);
    let mut cycle = Cycle::<Dense>::new();
    while !clock.is_done() {
        dense.advance(clock.at_most(spell), clock)?;
        if let Some((earlier, period)) = cycle.earlier(clock.left())
            && dense.same_cells(earlier)
        {
            clock.tick(clock.left() / &period * &period);
        } else if clock.at_most(4 * spell) == 4 * spell {
            cycle.note(dense, clock.left());
        }
    }
    Ok(())
}

fn hop_while_sparse(
    cells: &mut Cells,
    grid: &Grid,
    clock: &mut Clock,
    stepper: &Stepper,
) -> Result<()> {
    let budget = clock.budget;
    let mut open = Open::new(Cells::default());
    let mut cycle = Cycle::<Cells>::new();
    while !clock.is_done() && !suits_dense(cells, grid, stepper, budget)? {
        if cells.is_empty() {
            clock.tick(clock.left().clone());
            break;
        }
        let (surrounded, reach) = ghosts::surround(cells, grid, clock.at_most(u64::MAX), budget)?;
        let (generations, silent) = (Int::from(reach), budget.silent());
        open.set_cells(surrounded);
        open.advance(&mut Clock::new(&generations, clock.odd, &silent), stepper)?;
        let stepped = open.cells();
        *cells = stepped.cropped(&ghosts::interior(grid, &stepped.extent()));
        clock.tick(generations);

        if let Some((earlier, period)) = cycle.earlier(clock.left())
            && !(stepper.strobes() && period.bit(0))
            && let Some(drift) = drift(earlier, cells, grid, budget)?
        {
            let laps = clock.left() / &period;
            *cells = cells.shifted(&Point::new(drift.x * &laps, drift.y * &laps));
            clock.tick(laps * period);
        }
        cycle.note(cells, clock.left());
    }
    Ok(())
}

/// How far the same cells have moved, if only along an infinite side.
fn drift(earlier: &Cells, now: &Cells, grid: &Grid, budget: &Budget) -> Result<Option<Point>> {
    if earlier.root().population() != now.root().population() {
        return Ok(None);
    }
    let drift = &now.bounds().corner() - &earlier.bounds().corner();
    let is_free =
        (grid.width.is_none() || drift.x.is_zero()) && (grid.height.is_none() || drift.y.is_zero());
    Ok((is_free && earlier.shifted(&drift).equals(now, budget)?).then_some(drift))
}

fn suits_dense(cells: &Cells, grid: &Grid, stepper: &Stepper, budget: &Budget) -> Result<bool> {
    let Some(size @ (width, height)) = grid.size() else { return Ok(false) };
    // The board, an earlier state of it, and a bitmap on the way in or out.
    let fits = budget.afford(Dense::bytes(size, stepper).saturating_mul(3));
    match budget.engine {
        Some(EngineKind::Dense) => fits.map(|()| true),
        Some(_) => Ok(false),
        None => {
            let hop = HOP_COST
                .saturating_add(cells.root().tile_count().saturating_mul(HOP_COST_PER_TILE));
            Ok(fits.is_ok() && u64::from(width) * u64::from(height) <= hop)
        }
    }
}
