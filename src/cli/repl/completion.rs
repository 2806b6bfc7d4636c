//! What Tab offers: whatever the grammar allows at the cursor.

use rustyline::completion::{Completer, FilenameCompleter};
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use crate::analysis::library;
use crate::interp::Session;
use crate::render::Theme;
use crate::syntax::{Expected, Slot};

/// The names that the session knew when the prompt was shown.
#[derive(Default)]
pub struct Completion {
    boards: Vec<String>,
    variables: Vec<String>,
    procedures: Vec<String>,
}

impl Completion {
    pub fn of(session: &Session) -> Self {
        Self {
            boards: session.boards().map(|(name, _)| name.into()).collect(),
            variables: session.variables().map(Into::into).collect(),
            procedures: session.procedures().map(Into::into).collect(),
        }
    }

    /// The words that may follow `start`.
    fn words(&self, start: &str) -> Vec<&str> {
        if start.split_whitespace().next_back() == Some("theme") {
            return Theme::ALL.map(|theme| theme.name).into();
        }
        let expected = Expected::after(start);
        let mut words = expected.keywords();
        if expected.allows(Slot::Pattern) {
            words.extend(library::names());
        }
        let names = [
            (Slot::Board, &self.boards),
            (Slot::Variable, &self.variables),
            (Slot::Procedure, &self.procedures),
        ];
        let allowed = names.into_iter().filter(|&(slot, _)| expected.allows(slot));
        allowed
            .flat_map(|(_, names)| names)
            .map(String::as_str)
            .chain(words.into_iter().map(|word| word as &str))
            .collect()
    }
}

impl Completer for Completion {
    type Candidate = rustyline::completion::Pair;

    fn complete(
        &self,
        text: &str,
        cursor: usize,
        context: &Context,
    ) -> rustyline::Result<(usize, Vec<Self::Candidate>)> {
        let line = text[..cursor].rsplit('\n').next().unwrap_or_default();
        if line.matches('"').count() % 2 == 1 {
            return FilenameCompleter::new().complete(text, cursor, context);
        }
        let start = line.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_');
        let typed = &line[start.len()..];
        let mut words = self.words(start);
        words.retain(|word| word.starts_with(typed));
        words.sort_unstable();
        words.dedup();
        let candidate =
            |word: &str| Self::Candidate { display: word.into(), replacement: word.into() };
        Ok((cursor - typed.len(), words.into_iter().map(candidate).collect()))
    }
}

impl Hinter for Completion {
    type Hint = String;
}

impl Highlighter for Completion {}
impl Validator for Completion {}
impl Helper for Completion {}
