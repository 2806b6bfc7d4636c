//! From lines to a script: pairing braces, and carrying on after a mistake.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::build::{Builder, Head};
use super::grammar::{Node, Rule, is_letter};
use super::lines::{Broken, Line, Lines};
use super::{Script, Statement, Symbol, strays};
use crate::budget::{Cancel, stopped};
use crate::diagnostic::{Code, Diagnostic, SourceFile, Span};
use crate::limits;

pub struct Parsed {
    /// Without the statements that have mistakes.
    pub script: Script,
    pub mistakes: Vec<Diagnostic>,
    /// The words of the lines with mistakes, any of which they may have meant to declare or use.
    pub doubtful: FxHashSet<Symbol>,
    /// A limit or a request to stop has left the rest of the text unread.
    pub abandoned: bool,
    unfinished: bool,
}

/// Parses as much of `file` as is well formed, and reports all that is not.
pub fn parse(file: &Arc<SourceFile>, cancel: &Cancel) -> Parsed {
    let parsed = Parsed {
        script: Script { file: file.clone(), statements: Vec::new() },
        mistakes: Vec::new(),
        doubtful: FxHashSet::default(),
        abandoned: false,
        unfinished: false,
    };
    let builder = Builder::new(file);
    let mut parser =
        Parser { file, builder, open: Vec::new(), suspect: None, last_broken: None, parsed };
    let mut words = 0;
    for line in Lines::new(file) {
        words += line.words + usize::from(line.words > 0);
        let start = Span { start: line.span.start, end: line.span.start };
        let past = if cancel.is_requested() {
            stopped()
        } else if words > limits::SCRIPT_WORDS {
            limits::exceeded("script length", format!("{} words", limits::SCRIPT_WORDS))
                .hint("use loops, and keep large patterns in files of their own")
        } else if parser.parsed.mistakes.len() >= limits::DIAGNOSTICS {
            limits::exceeded("error count", limits::DIAGNOSTICS).hint("mend the first ones first")
        } else if parser.line(line) {
            continue;
        } else {
            limits::exceeded("nesting", limits::NESTING).hint("move inner blocks into procedures")
        };
        parser.parsed.mistakes.push(Diagnostic::from(past).at(file, start));
        return Parsed { abandoned: true, ..parser.parsed };
    }
    parser.finish()
}

/// Whether `text` stops inside a literal or a block, so that a prompt should ask for more.
pub fn is_unfinished(text: &str) -> bool {
    super::decode("", None, text.into())
        .is_ok_and(|file| parse(&file, &Cancel::default()).unfinished)
}

struct Parser<'a> {
    file: &'a Arc<SourceFile>,
    builder: Builder<'a>,
    open: Vec<OpenBlock>,
    /// The first `{` whose `}` is indented less than it: the likely one to lack its own.
    suspect: Option<Span>,
    last_broken: Option<Span>,
    parsed: Parsed,
}

struct OpenBlock {
    head: Head,
    /// Where the whole statement starts.
    start: u32,
    brace: Span,
    indentation: usize,
    statements: Vec<Statement>,
}

impl Parser<'_> {
    /// Says whether the blocks are still within the nesting limit.
    fn line(&mut self, line: Line) -> bool {
        while line.words > 0 && self.ends_unopened_block(line.span) {
            drop(self.close(line.span, line.span));
        }
        for clause in line.nodes().filter(|node| node.rule == Rule::clause) {
            if let Err(mistake) = self.clause(clause, line.span) {
                self.report(mistake, clause.span);
            }
            if self.open.len() > limits::NESTING {
                return false;
            }
        }
        if let Err(broken) = line.tokens {
            self.recover(*broken, line.span);
        }
        self.open.len() <= limits::NESTING
    }

    fn clause(&mut self, clause: Node, line: Span) -> Result<(), Diagnostic> {
        let mut parts = clause.children;
        let opening = parts.last().filter(|last| last.rule == Rule::open_block);
        let (start, head) = match (parts.accept(Rule::close_block), opening) {
            (None, None) => {
                let kind = self.builder.statement(parts)?;
                self.push(Statement { span: clause.span, kind });
                return Ok(());
            }
            (Some(brace), None) => return self.close(brace.span, line),
            (None, Some(_)) => (clause.span.start, self.builder.head(parts)),
            (Some(brace), Some(_)) => match self.pop(brace.span, line) {
                Ok(OpenBlock { head, start, statements, .. }) => {
                    (start, self.builder.next_branch(head, statements.into(), parts))
                }
                Err(mistake) => (clause.span.start, Err(mistake)),
            },
        };
        let head = head.unwrap_or_else(|mistake| {
            self.report(mistake, clause.span);
            Head::Broken
        });
        self.begin(head, start, Span { start: clause.span.end - 1, ..clause.span }, line);
        Ok(())
    }

    /// Follows the braces of a broken line, so that its block's `}` is not a second mistake.
    fn recover(&mut self, Broken { mistake, braces, cut_short }: Broken, line: Span) {
        self.parsed.unfinished |= cut_short;
        let above = self.last_broken.replace(line).filter(|last| last.end + 1 == line.start);
        let text = |span| self.file.slice(span);
        if !above.is_some_and(|above| strays::is_remnant(text(line), text(above))) {
            self.report(mistake, line);
        }
        for &brace in &braces {
            if self.file.slice(brace) == "{" {
                self.begin(Head::Broken, line.start, brace, line);
            } else {
                drop(self.close(brace, line));
            }
        }
        let first = self.file.slice(line).split_whitespace().next().unwrap_or_default();
        let lacks_brace = ["if", "for", "repeat", "define"].contains(&&*first.to_lowercase());
        if lacks_brace && braces.is_empty() {
            self.begin(Head::Unopened, line.start, line, line);
        }
    }

    /// A block that lacks its `{` may lack its `}` too, so indentation has to say where it ends.
    fn ends_unopened_block(&self, line: Span) -> bool {
        self.open.last().is_some_and(|block| {
            let closes = || self.file.slice(line).trim_start().starts_with('}');
            matches!(block.head, Head::Unopened)
                && self.indentation(line) + usize::from(closes()) <= block.indentation
        })
    }

    fn begin(&mut self, head: Head, start: u32, brace: Span, line: Span) {
        let indentation = self.indentation(line);
        self.open.push(OpenBlock { head, start, brace, indentation, statements: Vec::new() });
    }

    fn close(&mut self, brace: Span, line: Span) -> Result<(), Diagnostic> {
        let OpenBlock { head, start, statements, .. } = self.pop(brace, line)?;
        let span = Span { start, end: brace.end };
        self.push(Statement { span, kind: head.with_body(statements.into(), self.file, span) });
        Ok(())
    }

    fn pop(&mut self, brace: Span, line: Span) -> Result<OpenBlock, Diagnostic> {
        let block = self.open.pop().ok_or_else(|| {
            Diagnostic::error(Code::Syntax, "this `}` closes nothing")
                .at(self.file, brace)
                .hint("remove it, or add the `{` that it belongs to")
        })?;
        if self.indentation(line) < block.indentation {
            self.suspect.get_or_insert(block.brace);
        }
        if self.open.is_empty() {
            self.suspect = None;
        }
        Ok(block)
    }

    fn push(&mut self, statement: Statement) {
        let top_level = &mut self.parsed.script.statements;
        self.open.last_mut().map_or(top_level, |block| &mut block.statements).push(statement);
    }

    fn report(&mut self, mistake: Diagnostic, span: Span) {
        let words = self.file.slice(span).split(|c| !is_letter(c)).filter(|word| !word.is_empty());
        self.parsed.doubtful.extend(words.take(limits::STATEMENT_WORDS).map(Symbol::from));
        self.parsed.mistakes.push(mistake);
    }

    fn indentation(&self, line: Span) -> usize {
        self.file.slice(line).chars().take_while(|c| c.is_whitespace()).count()
    }

    fn finish(mut self) -> Parsed {
        while let Some(block) = self.open.pop() {
            if !matches!(block.head, Head::Unopened) {
                self.parsed.unfinished = true;
                let mistake = Diagnostic::error(Code::Syntax, "this block has no closing `}`")
                    .label(self.file, self.suspect.take().unwrap_or(block.brace), "it opens here")
                    .hint("add a line with `}` after its last statement");
                self.parsed.mistakes.push(mistake);
            }
            // Where the block was meant to end is unknown, so nothing in it can be judged.
            let rest = &self.file.text()[block.start as usize..];
            let words = rest.split(|c| !is_letter(c)).filter(|_| self.open.is_empty());
            for word in words {
                if !self.parsed.doubtful.contains(word) {
                    self.parsed.doubtful.insert(word.into());
                }
            }
        }
        self.parsed
    }
}
