//! Worker threads, started when first needed and kept for the life of the process.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Runs `work` where it can use `threads` threads through rayon, and tells it whether it may.
///
/// Getting there takes tens of microseconds, so `work` should span many generations.
pub fn with_threads<T: Send>(threads: usize, work: impl FnOnce(bool) -> T + Send) -> T {
    match (threads > 1).then(|| pool(threads)).flatten() {
        Some(pool) => pool.install(|| work(true)),
        None => work(false),
    }
}

/// `None` if the system refuses the threads, which only makes the work slower.
fn pool(threads: usize) -> Option<Arc<ThreadPool>> {
    static POOL: Mutex<Option<Arc<ThreadPool>>> = Mutex::new(None);
    let mut pool = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if pool.as_ref().is_none_or(|pool| pool.current_num_threads() != threads) {
        *pool = ThreadPoolBuilder::new().num_threads(threads).build().ok().map(Arc::new);
    }
    pool.clone()
}
