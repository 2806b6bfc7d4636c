//! The progress bar of a statement that turns out to be slow.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::budget::Budget;
use crate::diagnostic::printable;

/// Cheap to restart, since most statements end long before there is a bar.
pub struct Progress {
    /// Thousandths done.
    done: Arc<AtomicU64>,
    /// The statement in progress; empty when it is a quick one.
    label: String,
    /// The first draw since the statement started.
    first_seen: Option<Instant>,
    bar: Option<ProgressBar>,
}

/// How long a statement runs before it gets a bar.
const PATIENCE: Duration = Duration::from_millis(400);
const WHOLE: u64 = 1000;

impl Progress {
    /// Follows what the budget reports.
    pub fn of(budget: &mut Budget) -> Self {
        let done = Arc::new(AtomicU64::new(0));
        let heard = done.clone();
        budget.progress = Some(Arc::new(move |fraction| {
            heard.store((fraction * WHOLE as f64) as u64, Ordering::Relaxed);
        }));
        Self { done, label: String::new(), first_seen: None, bar: None }
    }

    /// Wipes any bar, and starts on the statement with this text.
    pub fn restart(&mut self, label: &str) {
        self.bar.take().iter().for_each(ProgressBar::finish_and_clear);
        self.done.store(0, Ordering::Relaxed);
        self.first_seen = None;
        label[..label.floor_char_boundary(200)].clone_into(&mut self.label);
    }

    pub fn draw(&mut self) {
        let waited = self.first_seen.get_or_insert_with(Instant::now).elapsed();
        if self.label.is_empty() || waited < PATIENCE {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(
                "{bar:24.green} {percent:>3}% {elapsed:>3}  {wide_msg}",
            );
            ProgressBar::new(WHOLE)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_elapsed(waited)
                .with_message(printable(&self.label).replace('\t', " "))
        });
        bar.set_position(self.done.load(Ordering::Relaxed));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.restart("");
    }
}
