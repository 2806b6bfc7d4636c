//! Working through many files at once, and reporting on them in order.

use indicatif::{ProgressBar, ProgressStyle};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;

/// Jobs for each thread between two reports.
const ROUND: usize = 256;

/// Does `work` on each job in parallel, and hands each result to `report` in the jobs' order.
pub fn run<Job: Sync, Done: Send>(
    jobs: &[Job],
    budget: &Budget,
    work: impl Fn(&Job, &Budget) -> Result<Done, Diagnostic> + Sync,
    mut report: impl FnMut(&Job, Result<Done, Diagnostic>) -> Result<()>,
) -> Result<()> {
    let threads = budget.threads.min(jobs.len());
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(limits::STACK_BYTES);
    let pool = (threads > 1).then(|| builder.build().ok()).flatten();
    let share =
        Budget { max_memory: budget.max_memory / threads.max(1), threads: 1, ..budget.clone() };
    let progress = progress_bar(jobs.len());
    let attempt = |job, budget| {
        let result = work(job, budget);
        progress.inc(1);
        result
    };
    for round in jobs.chunks(ROUND * threads.max(1)) {
        let results: Vec<_> = match &pool {
            Some(pool) => pool.install(|| {
                round.par_iter().with_max_len(1).map(|job| attempt(job, &share)).collect()
            }),
            None => round.iter().map(|job| attempt(job, budget)).collect(),
        };
        budget.poll()?;
        progress.suspend(|| {
            round.iter().zip(results).try_for_each(|(job, result)| match result {
                // What did not fit in a share of the memory may fit in all of it.
                Err(error) if error.code == Code::Memory && pool.is_some() => {
                    report(job, work(job, budget))
                }
                result => report(job, result),
            })
        })?;
    }
    Ok(())
}

/// It shows only on a terminal, and clears itself at the end.
fn progress_bar(jobs: usize) -> ProgressBar {
    match ProgressStyle::with_template("{bar:30} {pos}/{len} files") {
        Ok(style) if jobs > 1 => ProgressBar::new(jobs as u64).with_style(style),
        _ => ProgressBar::hidden(),
    }
}
