//! A quick look at a line before the grammar sees it: where it ends, whether its quotes are closed
//! and it is within the limits, and which blocks it opens and closes even if it is wrong.

use std::sync::Arc;

use super::grammar::is_letter;
use super::literal::QUOTES;
use super::phrasebook;
use crate::diagnostic::{Code, Diagnostic, SourceFile, Span};
use crate::limits;

pub struct Scan {
    /// The line, with the rows of its literals and without its last line end.
    pub span: Span,
    pub words: usize,
    /// The `{` and `}` outside text.
    pub braces: Vec<Span>,
    pub mistake: Option<Diagnostic>,
    /// The script ends inside a literal.
    pub cut_short: bool,
}

pub fn scan(file: &Arc<SourceFile>, start: usize) -> Scan {
    let span = Span::from(start..start);
    let scan = Scan { span, words: 0, braces: Vec::new(), mistake: None, cut_short: false };
    let mut scanner =
        Scanner { file, text: file.text(), at: start, open: Vec::new(), in_moves: false, scan };
    scanner.scan.mistake = scanner.line().err();
    scanner.scan.span.end = file.line_span(scanner.at as u32).end;
    scanner.scan
}

struct Scanner<'a> {
    file: &'a Arc<SourceFile>,
    text: &'a str,
    at: usize,
    /// Each `(`, `"` and `{` within text that is still open, with its place.
    open: Vec<(char, usize)>,
    in_moves: bool,
    scan: Scan,
}

impl Scanner<'_> {
    fn line(&mut self) -> Result<(), Diagnostic> {
        while let Some(c) = self.text[self.at..].chars().next().filter(|&c| c != '\n') {
            let here = Span::from(self.at..self.at + c.len_utf8());
            if matches!(self.open.last(), Some(('"', _))) {
                self.step_in_text(c);
            } else if c == '#' && !self.touches_move() {
                break;
            } else {
                self.step_in_code(c)?;
            }
            let past = if self.open.len() > limits::NESTING {
                limits::exceeded("nesting", limits::NESTING)
            } else if self.scan.words > limits::STATEMENT_WORDS {
                limits::exceeded("statement length", format!("{} words", limits::STATEMENT_WORDS))
            } else {
                continue;
            };
            return Err(
                Diagnostic::from(past.hint("split it into several statements")).at(self.file, here)
            );
        }
        self.unclosed_text().map_or(Ok(()), Err)
    }

    fn step_in_text(&mut self, c: char) {
        let rest = &self.text[self.at..];
        if ["\\\"", "\\\\", "{{"].iter().any(|escape| rest.starts_with(escape)) {
            self.at += 1;
        } else if c == '"' {
            self.open.pop();
        } else if c == '{' {
            self.open.push((c, self.at));
        }
        self.at += c.len_utf8();
    }

    fn step_in_code(&mut self, c: char) -> Result<(), Diagnostic> {
        let rest = &self.text[self.at..];
        let mut length = c.len_utf8();
        self.scan.words += usize::from(!c.is_whitespace());
        match (c, self.open.last()) {
            ('"', _) if rest.starts_with(QUOTES) => return self.literal(),
            ('"' | '(', _) => self.open.push((c, self.at)),
            (')', Some(('(', _))) | ('}', Some(('{', _))) => drop(self.open.pop()),
            ('{' | '}', _) if self.open.iter().all(|&(open, _)| open == '(') => {
                self.scan.braces.push(Span::from(self.at..self.at + 1));
            }
            _ if is_letter(c) => {
                length = rest.find(|c| !is_letter(c)).unwrap_or(rest.len());
                self.in_moves |= rest[..length].eq_ignore_ascii_case("play");
            }
            _ => {}
        }
        self.at += length;
        Ok(())
    }

    fn touches_move(&self) -> bool {
        self.in_moves && !self.text[..self.at].ends_with([' ', '\t', '\u{a0}', '\u{3000}'])
    }

    /// Skips a literal. One that lacks its end is taken to stop before the next statement, so that
    /// it does not pair up with the start of the next literal.
    fn literal(&mut self) -> Result<(), Diagnostic> {
        let opening = Span::from(self.at..self.at + QUOTES.len());
        let mut next = opening.end as usize;
        let mut first_statement = None;
        for (index, row) in self.text[next..].split('\n').enumerate() {
            let code = row.split_once('#').map_or(row, |(code, _)| code);
            let is_statement = index > 0 && phrasebook::starts_statement(code);
            if is_statement {
                first_statement.get_or_insert(next);
            }
            match code.find(QUOTES) {
                Some(_) if is_statement => return Err(self.unclosed(opening, first_statement)),
                Some(closing) => {
                    self.at = next + closing + QUOTES.len();
                    return Ok(());
                }
                None => next += row.len() + 1,
            }
        }
        self.scan.cut_short = true;
        Err(self.unclosed(opening, first_statement))
    }

    fn unclosed(&mut self, opening: Span, next_statement: Option<usize>) -> Diagnostic {
        self.at = next_statement.map_or(self.text.len(), |start| start - 1);
        let mistake = Diagnostic::error(Code::Syntax, "this literal has no closing `\"\"\"`")
            .label(self.file, opening, "it opens here")
            .hint("add a line with `\"\"\"` after the last row");
        match next_statement {
            Some(start) => {
                let line = self.file.line_span(start as u32);
                mistake.label(self.file, line, "it should end before this")
            }
            None => mistake,
        }
    }

    fn unclosed_text(&self) -> Option<Diagnostic> {
        let &(_, quote) = self.open.iter().find(|(open, _)| *open == '"')?;
        let brace = self.open.iter().find(|(open, _)| *open == '{');
        let (at, message, hint) = match brace {
            Some(&(_, at)) => (
                at,
                "this `{` starts an expression that does not end",
                "end it with `}`, or write `{{` for a brace itself",
            ),
            None if self.text[quote..self.at].contains("\\\"") => (
                quote,
                "this text has no closing quote",
                "`\\\"` is a quote within the text; write `\\\\` for a last backslash",
            ),
            None => (quote, "this text has no closing quote", "add `\"` before the line ends"),
        };
        Some(Diagnostic::error(Code::Syntax, message).at(self.file, (at..at + 1).into()).hint(hint))
    }
}
