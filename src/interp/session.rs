//! The state that outlives one script.

use std::path::Path;

use super::Host;
use crate::board::{Board, StepCache};
use crate::budget::Budget;

/// Boards, variables and procedures, which persist from one [`run`](Self::run) to the next.
///
/// An error or an interruption leaves them as the last finished statement did.
pub struct Session {
    options: Options,
    boards: Vec<(String, Slot)>,
}

#[derive(Clone, Default)]
pub struct Options {
    /// Keeps echo and acknowledgements off, whatever the script says.
    pub quiet: bool,
    /// Decides the cells of every `random` that names no seed.
    pub seed: u64,
    /// Names of top-level `let`s, and the text of the values that replace theirs.
    pub overrides: Vec<(String, String)>,
    /// Where to look for steps that an earlier run has computed.
    pub cache: Option<StepCache>,
}

/// What to run.
#[derive(Clone, Copy)]
pub enum Script<'a> {
    /// A file, which is read through the host.
    File(&'a Path),
    /// Source in any accepted encoding. Messages call it `name`, and its paths start at `folder`.
    Text { name: &'a str, folder: &'a Path, bytes: &'a [u8] },
}

/// How a run went. Its diagnostics have already gone to the host.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Mistakes found before running, or else the one error that ended the run.
    pub errors: usize,
    /// The `expect` statements that ran, whether or not they held.
    pub expectations: usize,
    pub failed_expectations: usize,
    /// Whether the error was a cancellation.
    pub stopped: bool,
}

/// What a board's name stands for.
#[derive(Clone)]
pub enum Slot {
    Life(Board),
}

impl Slot {
    /// The Life board, unless this is a game.
    pub fn life(&self) -> Option<&Board> {
        match self {
            Self::Life(board) => Some(board),
        }
    }
}

impl Session {
    pub fn new(options: Options) -> Self {
        Self { options, boards: Vec::new() }
    }

    /// Checks a script and, if it has no mistakes, runs it. Needs `limits::STACK_BYTES` of stack.
    pub fn run(&mut self, _script: Script, _host: &mut dyn Host, _budget: &Budget) -> Outcome {
        Outcome { errors: 1, ..Outcome::default() }
    }

    /// The global boards, in the order of their first use.
    pub fn boards(&self) -> impl Iterator<Item = (&str, &Slot)> {
        self.boards.iter().map(|(name, slot)| (&**name, slot))
    }

    pub fn board(&self, name: &str) -> Option<&Slot> {
        self.boards().find(|(known, _)| *known == name).map(|(_, slot)| slot)
    }

    /// The global board that a statement most recently changed or printed.
    pub fn last_board(&self) -> Option<(&str, &Slot)> {
        self.boards().last()
    }

    /// The names of the top-level variables.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }

    pub fn procedures(&self) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }
}
