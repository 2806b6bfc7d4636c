//! Running scripts against a [`Host`].
//!
//! A [`Session`] holds what outlives a script. For each run it makes a `Machine`, which walks the
//! checked tree; most files here are the machine's methods for one part of the language.

mod analysis;
mod arithmetic;
mod boards;
mod edit;
mod eval;
mod expect;
mod fault;
mod files;
mod flow;
mod games;
mod host;
mod literal;
mod machine;
mod pictures;
mod scope;
mod session;
mod source;
mod step;
mod tally;
#[cfg(test)]
mod tests;
mod trail;
mod value;

pub use boards::Slot;
pub use host::{Event, Fill, Host, Save, Saved, normalize};
pub use session::{Options, Outcome, Script, Session};

use boards::BoardId;
use fault::{At, Fault, Result};
use machine::Machine;
use value::Value;
