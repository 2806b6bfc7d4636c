//! The error that ends a run.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Problem, SourceFile, Span};

pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// An error on its way out. Whatever it lacks by then, the innermost statement adds: a place, and
/// the calls and loops that led there.
pub struct Fault(Box<Parts>);

struct Parts {
    diagnostic: Diagnostic,
    /// The culprit, in the file of the statement in progress.
    span: Option<Span>,
    is_placed: bool,
}

impl Fault {
    /// Points at `span`, unless the fault already has a culprit.
    pub fn at(mut self, span: Span) -> Self {
        if self.0.diagnostic.labels.is_empty() {
            self.0.span.get_or_insert(span);
        }
        self
    }

    /// Completes the fault with the statement that it came from. Only the first call counts.
    pub fn place(
        mut self,
        file: &Arc<SourceFile>,
        statement: Span,
        notes: impl FnOnce() -> Vec<String>,
    ) -> Self {
        let Parts { mut diagnostic, span, is_placed } = *self.0;
        if !is_placed {
            if diagnostic.labels.is_empty() {
                diagnostic = diagnostic.at(file, span.unwrap_or(statement));
            }
            diagnostic.notes.extend(notes());
        }
        *self.0 = Parts { diagnostic, span, is_placed: true };
        self
    }

    pub fn into_diagnostic(self) -> Diagnostic {
        self.0.diagnostic
    }
}

impl From<Diagnostic> for Fault {
    #[cold]
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(Parts { diagnostic, span: None, is_placed: false }))
    }
}

impl From<Problem> for Fault {
    #[cold]
    fn from(problem: Problem) -> Self {
        Diagnostic::from(problem).into()
    }
}

/// `result.at(span)?` blames an error on one part of a statement, where `?` blames all of it.
pub trait At<T> {
    fn at(self, span: Span) -> Result<T>;
}

impl<T, E: Into<Fault>> At<T> for Result<T, E> {
    fn at(self, span: Span) -> Result<T> {
        self.map_err(|error| error.into().at(span))
    }
}
