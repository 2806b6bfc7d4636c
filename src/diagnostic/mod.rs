//! What went wrong, as data. Drawing it is the command line's job.

mod code;
mod problem;

pub use code::Code;
pub use problem::{Problem, Result};
