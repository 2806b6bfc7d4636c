//! What a piece of work may spend, and how it is told to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostic::{Code, Problem, Result};

/// Handed to everything that can run for long or grow large.
#[derive(Clone)]
pub struct Budget {
    pub cancel: Cancel,
    /// Bytes that one step, paste or load may hold.
    pub max_memory: usize,
    pub threads: usize,
    /// Overrides the automatic choice wherever that engine can run the board.
    pub engine: Option<EngineKind>,
    /// The widest vectors to use, which lets benchmarks compare kernels.
    pub vector_bits: usize,
    /// Hears what fraction of the current step is done. It is called often, so it must be cheap.
    pub progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineKind {
    Dense,
    Tiled,
    HashLife,
}

/// A request to stop, shared between the work and whoever may interrupt it.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Budget {
    /// Fails once the work has been cancelled. Every long loop calls this.
    #[inline]
    pub fn poll(&self) -> Result<()> {
        if self.cancel.is_requested() { Err(stopped()) } else { Ok(()) }
    }

    /// Fails if holding `bytes` would overrun the memory budget.
    pub fn afford(&self, bytes: usize) -> Result<()> {
        if bytes > self.max_memory { Err(self.out_of_memory()) } else { Ok(()) }
    }

    pub fn out_of_memory(&self) -> Problem {
        let megabytes = self.max_memory.div_ceil(1 << 20);
        Problem::new(Code::Memory, format!("the pattern does not fit in {megabytes} MB of memory"))
            .hint(
                "allow more with `--max-memory`, or ask for a smaller pattern or fewer generations",
            )
    }

    pub fn report(&self, fraction: f64) {
        if let Some(progress) = &self.progress {
            progress(fraction);
        }
    }

    /// The same budget for a part of a larger job, which reports its own progress.
    pub fn silent(&self) -> Self {
        Self { progress: None, ..self.clone() }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            cancel: Cancel::default(),
            max_memory: 1 << 30,
            threads: 1,
            engine: None,
            vector_bits: usize::MAX,
            progress: None,
        }
    }
}

impl Cancel {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn reset(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    #[inline]
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[cold]
pub fn stopped() -> Problem {
    Problem::new(Code::Stopped, "stopped before this finished")
}
