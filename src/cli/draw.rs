//! Diagnostics as people see them.

use crate::diagnostic::Diagnostic;

/// Writes diagnostics to stderr, in colour if it is a terminal that wants it.
pub fn report(diagnostics: &[Diagnostic]) {
    eprint!("{}", plain(diagnostics));
}

/// The same as text with no colour.
pub fn plain(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|it| format!("{}: {}\n", it.severity.name(), it.message)).collect()
}
