//! A script as a series of lines, each with its tokens or its mistake.
//!
//! The grammar takes microseconds over a line, but a long script is made by a program and has few
//! [shapes](super::shape) of line. So each shape goes through the grammar once.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::grammar::{self, Nodes, Token};
use super::scan::{Scan, scan};
use super::{mistakes, shape};
use crate::diagnostic::{Diagnostic, SourceFile, Span};

/// How many shapes are remembered, and how long one may be.
const SHAPES: usize = 1 << 14;
const SHAPE_BYTES: usize = 256;

pub struct Lines<'a> {
    file: &'a Arc<SourceFile>,
    next: usize,
    shapes: FxHashMap<Vec<u8>, (Rc<[Token]>, usize)>,
    shape: Vec<u8>,
}

pub struct Line {
    /// With the rows of its literals, and without its last line end.
    pub span: Span,
    pub words: usize,
    pub tokens: Result<Rc<[Token]>, Box<Broken>>,
}

pub struct Broken {
    pub mistake: Diagnostic,
    /// The `{` and `}` that seem to be those of blocks.
    pub braces: Vec<Span>,
    /// The script ends inside a literal.
    pub cut_short: bool,
}

impl<'a> Lines<'a> {
    pub fn new(file: &'a Arc<SourceFile>) -> Self {
        Self { file, next: 0, shapes: FxHashMap::default(), shape: Vec::new() }
    }

    fn read(&self) -> Line {
        let Scan { span, words, braces, mistake, cut_short } = scan(self.file, self.next);
        let tokens = mistake.map_or(Ok(()), Err).and_then(|()| {
            grammar::tokenize(self.file.slice(span))
                .map_err(|failure| mistakes::explain(self.file, span, &failure))
        });
        let broken = |mistake| Box::new(Broken { mistake, braces, cut_short });
        Line { span, words, tokens: tokens.map(Rc::from).map_err(broken) }
    }

    fn recall_or_read(&mut self, text: &str) -> Line {
        let span = Span::from(self.next..self.next + text.len());
        shape::trace(text, &mut self.shape);
        if let Some((tokens, words)) = self.shapes.get(&self.shape) {
            return Line { span, words: *words, tokens: Ok(tokens.clone()) };
        }
        let line = self.read();
        if let (Ok(tokens), true) = (&line.tokens, line.span == span) {
            if self.shapes.len() == SHAPES {
                self.shapes.clear();
            }
            self.shapes.insert(self.shape.clone(), (tokens.clone(), line.words));
        }
        line
    }
}

impl Iterator for Lines<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let rest = self.file.text().get(self.next..).filter(|rest| !rest.is_empty())?;
        let text = &rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())];
        let line = if text.len() > SHAPE_BYTES { self.read() } else { self.recall_or_read(text) };
        self.next = line.span.end as usize + 1;
        Some(line)
    }
}

impl Line {
    /// The clauses and the comment; nothing if the line is broken.
    pub fn nodes(&self) -> Nodes<'_> {
        Nodes::new(self.tokens.as_deref().unwrap_or_default(), self.span.start)
    }
}
