//! The calls and loops that led to the statement in progress.

use std::sync::Arc;

use super::Machine;
use super::scope::Binding;
use crate::diagnostic::SourceFile;
use crate::syntax::Procedure;

/// Outermost first.
#[derive(Default)]
pub struct Trail {
    steps: Vec<Step>,
    calls: usize,
}

pub enum Step {
    /// A call made from `offset` in `file`. Its parameters start at `first` in the scope.
    Call {
        procedure: Arc<Procedure>,
        first: usize,
        file: Arc<SourceFile>,
        offset: u32,
    },
    /// A loop, and where its variable is in the scope.
    For {
        variable: usize,
    },
    Repeat {
        round: u64,
    },
    Include {
        file: Arc<SourceFile>,
        offset: u32,
    },
}

/// Steps shown from each end of a long trail.
const SHOWN: usize = 5;

impl Trail {
    pub fn push(&mut self, step: Step) {
        self.calls += usize::from(matches!(step, Step::Call { .. }));
        self.steps.push(step);
    }

    pub fn pop(&mut self) {
        self.calls -= usize::from(matches!(self.steps.pop(), Some(Step::Call { .. })));
    }

    pub fn calls(&self) -> usize {
        self.calls
    }
}

impl Machine<'_> {
    /// A line for each step, innermost first.
    pub fn trail_notes(&self) -> Vec<String> {
        let steps = &self.trail.steps;
        let notes = |steps: &[Step]| steps.iter().rev().map(|step| self.note(step)).collect();
        if steps.len() <= 2 * SHOWN + 1 {
            return notes(steps);
        }
        let gap = vec![format!("… {} more calls and loops …", steps.len() - 2 * SHOWN)];
        [notes(&steps[steps.len() - SHOWN..]), gap, notes(&steps[..SHOWN])].concat()
    }

    fn note(&self, step: &Step) -> String {
        let place = |file: &SourceFile, offset| format!("{}:{}", file.name(), file.line(offset));
        let local = |index: usize| match &self.scope[index] {
            Binding::Value(value) => value.brief(),
            Binding::Board(id) | Binding::OwnBoard(id) => {
                format!("board {}", self.session.boards[*id].name)
            }
        };
        match step {
            Step::Call { procedure, first, file, offset } => {
                let arguments: Vec<_> =
                    (*first..).take(procedure.parameters.len()).map(local).collect();
                let (name, place) = (&procedure.name.symbol, place(file, *offset));
                format!("in {name}({}), called at {place}", arguments.join(", "))
            }
            Step::For { variable } => {
                format!("with {} = {}", self.scope.name(*variable), local(*variable))
            }
            Step::Repeat { round } => format!("in round {round} of `repeat`"),
            Step::Include { file, offset } => format!("included at {}", place(file, *offset)),
        }
    }
}
