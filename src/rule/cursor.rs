//! Walking through a rule's text, so that a problem can name its character.

use std::ops::Range;

use crate::diagnostic::{Code, Problem};

pub struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    /// The next character, in lower case.
    pub fn peek(&self) -> Option<char> {
        self.text[self.at..].chars().next().map(|next| next.to_ascii_lowercase())
    }

    /// Steps over the next character if it is one of `choices`, which are in lower case.
    pub fn take(&mut self, choices: &str) -> Option<char> {
        let next = self.peek().filter(|&next| choices.contains(next))?;
        self.at += next.len_utf8();
        Some(next)
    }

    pub fn skip_spaces(&mut self) {
        while self.take(" \t").is_some() {}
    }

    /// A run of digits and its place. One too large to hold reads as `u64::MAX`.
    pub fn number(&mut self) -> Option<(u64, Range<usize>)> {
        let start = self.at;
        while self.take("0123456789").is_some() {}
        let digits = &self.text[start..self.at];
        (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u64::MAX), start..self.at))
    }

    /// A problem with the next character.
    pub fn fault(&self, message: impl Into<String>) -> Problem {
        let length = self.peek().map_or(0, char::len_utf8);
        Problem::new(Code::Rule, message).at(self.at..self.at + length)
    }

    /// The problem of finding the next character, or the end, in a `place` such as "a rule".
    pub fn unexpected(&self, place: &str) -> Problem {
        self.fault(match self.text[self.at..].chars().next() {
            Some(next) => format!("`{}` does not belong here in {place}", next.escape_debug()),
            None => format!("{place} cannot end here"),
        })
    }
}
