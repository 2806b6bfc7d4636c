//! Running jobs side by side, each against the clock, and hearing of them in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::budget::{Budget, Cancel};
use crate::diagnostic::{Code, Problem, Result};
use crate::limits;

/// How often the clocks of the running jobs are read.
const TICK: Duration = Duration::from_millis(10);

enum News<R> {
    Started(Cancel),
    Finished(R),
}

/// The jobs share the threads and memory of `budget`. Once that is cancelled, or `hear` fails,
/// they are stopped and no more is heard of them.
pub fn run<J: Sync, R: Send>(
    jobs: &[J],
    budget: &Budget,
    timeout: Duration,
    work: impl Fn(&J, &Budget) -> R + Sync,
    mut hear: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let workers = budget.threads.min(jobs.len()).max(1);
    let share = Budget {
        threads: budget.threads / workers,
        max_memory: budget.max_memory / workers,
        ..budget.clone()
    };
    let next = AtomicUsize::new(0);
    let worker = |sender: mpsc::Sender<_>| {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else { return };
            let budget = Budget { cancel: Cancel::default(), ..share.clone() };
            sender.send((index, News::Started(budget.cancel.clone()))).ok();
            sender.send((index, News::Finished(work(job, &budget)))).ok();
        }
    };

    thread::scope(|scope| {
        let (sender, inbox) = mpsc::channel();
        let started = (0..workers).map_while(|_| {
            let (thread, sender) = (thread::Builder::new(), sender.clone());
            thread.stack_size(limits::STACK_BYTES).spawn_scoped(scope, || worker(sender)).ok()
        });
        if started.count() == 0 {
            return Err(Problem::new(Code::Memory, "cannot start a thread"));
        }
        drop(sender);

        let (mut running, mut finished) = (BTreeMap::new(), BTreeMap::new());
        let (mut heard, mut result) = (0, Ok(()));
        loop {
            match inbox.recv_timeout(TICK) {
                Ok((index, News::Started(cancel))) => {
                    running.insert(index, (Instant::now(), cancel));
                }
                Ok((index, News::Finished(done))) => {
                    running.remove(&index);
                    finished.insert(index, done);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return result,
            }
            let gives_up = |result: &Result<()>| result.is_err() || budget.cancel.is_requested();
            while !gives_up(&result)
                && let Some(done) = finished.remove(&heard)
            {
                result = hear(done);
                heard += 1;
            }
            if gives_up(&result) {
                next.store(jobs.len(), Ordering::Relaxed);
            }
            for (started, cancel) in running.values() {
                if gives_up(&result) || started.elapsed() > timeout {
                    cancel.request();
                }
            }
        }
    })
}
