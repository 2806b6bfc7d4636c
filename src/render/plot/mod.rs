//! Population over time.

mod axis;
mod chart;
mod png;
mod svg;

use std::io::Write;

use self::chart::Chart;
pub use self::chart::readable;
use super::Style;
use super::encode::unwritten;
use crate::board::Board;
use crate::budget::Budget;
use crate::diagnostic::{Code, Problem, Result};
use crate::limits;
use crate::pattern::{Int, Point};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlotFormat {
    Svg,
    Png,
    Csv,
}

impl PlotFormat {
    pub const EXTENSIONS: [(&str, Self); 3] =
        [("svg", Self::Svg), ("png", Self::Png), ("csv", Self::Csv)];
}

/// A chart of up to this many generations shows every one.
const MOST_STEPS: usize = 10_000;
/// A longer one takes this many even steps, which is about one for each pixel.
const SAMPLED_STEPS: usize = 1_000;

struct Sample {
    generation: Int,
    population: Int,
}

/// Writes the population now and over the next `generations`.
pub fn plot(
    board: &Board,
    generations: &Int,
    format: PlotFormat,
    style: &Style,
    out: &mut dyn Write,
    budget: &Budget,
) -> Result<()> {
    if *generations < Int::ZERO {
        return Err(Problem::new(
            Code::Value,
            format!("a plot cannot cover {generations} generations"),
        )
        .hint("ask for 0 or more"));
    }
    Point::new(generations.clone(), 0).check()?;
    let within = |most: usize| usize::try_from(generations).ok().filter(|&steps| steps <= most);
    let chart = || {
        let steps = within(MOST_STEPS).unwrap_or(SAMPLED_STEPS);
        let samples: Result<Vec<_>> = samples(board, generations, steps, budget).collect();
        samples.map(|samples| Chart::new(&samples))
    };
    match format {
        PlotFormat::Svg => svg::write(&chart()?, style, out).map_err(unwritten),
        PlotFormat::Png => png::write(&chart()?, &style.theme, out),
        PlotFormat::Csv => {
            let steps = within(limits::TABLE_GENERATIONS).ok_or_else(|| {
                limits::exceeded(
                    "population table",
                    format_args!("{} generations", limits::TABLE_GENERATIONS),
                )
                .hint("a plot to `.svg` or `.png` can cover any number")
            })?;
            writeln!(out, "generation,population").map_err(unwritten)?;
            samples(board, generations, steps, budget).try_for_each(|sample| {
                let Sample { generation, population } = sample?;
                writeln!(out, "{generation},{population}").map_err(unwritten)
            })
        }
    }
}

/// The start, and the end of each of `steps` steps that together make `generations`.
fn samples(
    board: &Board,
    generations: &Int,
    steps: usize,
    budget: &Budget,
) -> impl Iterator<Item = Result<Sample>> {
    let mut run = board.start(&budget.silent());
    let mut done = Int::ZERO;
    (0..=steps).map(move |step| {
        budget.poll()?;
        budget.report(step as f64 / steps.max(1) as f64);
        let due = generations * Int::from(step) / Int::from(steps.max(1));
        run.advance(&(&due - &done))?;
        done = due;
        Ok(Sample { generation: &board.generation + &done, population: run.population()? })
    })
}
