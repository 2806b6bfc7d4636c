//! One run of a script: its transcript, its warnings, and its way to the host.

use std::collections::hash_map::Entry;
use std::fmt::{Display, Write};
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::scope::Scope;
use super::trail::Trail;
use super::{Event, Fault, Fill, Host, Outcome, Result, Save, Saved, Session};
use crate::board::Stepper;
use crate::budget::Budget;
use crate::check::check_file_kind;
use crate::diagnostic::{Code, Diagnostic, SourceFile, Span};
use crate::games::Records;
use crate::pattern::Cells;
use crate::syntax::{Passage, Script, StatementKind};

pub struct Machine<'a> {
    pub session: &'a mut Session,
    pub host: &'a mut dyn Host,
    pub budget: &'a Budget,
    pub stepper: Stepper<'a>,
    pub scope: Scope,
    pub trail: Trail,
    /// The file of the statement in progress, to which every span refers.
    pub file: Arc<SourceFile>,
    pub statement: Span,
    /// Blocks, calls and included files in progress.
    pub depth: usize,
    /// How many statements have started.
    pub clock: u64,
    pub outcome: Outcome,
    /// How often each `expect` has failed.
    pub failures: FxHashMap<Position, usize>,
    /// The last file of games that was replayed, for a loop that goes through them.
    pub records: Option<(PathBuf, Records)>,
    /// The time by the clock at which each statement first warned.
    warned: FxHashMap<Position, u64>,
    line: String,
}

/// The address of a file, which lives as long as the run, and an offset in it.
type Position = (usize, u32);

impl<'a> Machine<'a> {
    pub fn new(
        session: &'a mut Session,
        host: &'a mut dyn Host,
        budget: &'a Budget,
        file: Arc<SourceFile>,
    ) -> Self {
        Self {
            stepper: Stepper::new(budget, session.options.cache.clone()),
            session,
            host,
            budget,
            scope: Scope::default(),
            trail: Trail::default(),
            file,
            statement: Span::default(),
            depth: 0,
            clock: 0,
            outcome: Outcome::default(),
            failures: FxHashMap::default(),
            records: None,
            warned: FxHashMap::default(),
            line: String::new(),
        }
    }

    pub fn run(mut self, script: &Script) -> Outcome {
        if let Err(fault) = script.passages().try_for_each(|passage| self.passage(passage)) {
            let error = fault.into_diagnostic();
            (self.outcome.errors, self.outcome.stopped) = (1, error.code == Code::Stopped);
            // The run is over whether or not the host can still listen.
            let _ = self.host.emit(Event::Diagnostic(&error));
        }
        self.leave_scope(0);
        self.outcome
    }

    fn passage(&mut self, Passage { comments, lines, statement }: Passage) -> Result<()> {
        if self.echoes() {
            let is_switch = statement.is_some_and(|it| matches!(it.kind, StatementKind::Echo(_)));
            let lines = comments.split('\n').chain(lines.split('\n').filter(|_| !is_switch));
            self.line.clear();
            for line in lines.filter(|line| !line.trim_start().is_empty()) {
                self.line.extend(["# ", line, "\n"]);
            }
            if !self.line.is_empty() {
                self.host.emit(Event::Text(&self.line))?;
            }
        }
        statement.map_or(Ok(()), |statement| self.statement(statement).map(drop))
    }

    /// Whether the statement in progress is echoed and acknowledged.
    pub fn echoes(&self) -> bool {
        self.depth == 0 && !self.session.echo_is_off && !self.session.options.quiet
    }

    /// Adds a line to the transcript.
    pub fn print(&mut self, line: impl Display) -> Result<()> {
        self.line.clear();
        let _ = writeln!(self.line, "{line}");
        Ok(self.host.emit(Event::Text(&self.line))?)
    }

    /// Adds whole lines, each with its newline, to the transcript.
    pub fn print_lines(&mut self, lines: &str) -> Result<()> {
        Ok(self.host.emit(Event::Text(lines))?)
    }

    /// Tells the host that the statement in progress may take long.
    pub fn working(&mut self) -> Result<()> {
        Ok(self.host.emit(Event::Working(self.file.slice(self.first_line(self.statement))))?)
    }

    /// Shows a warning, unless the statement in progress has warned on an earlier visit.
    pub fn warn(&mut self, warning: impl Into<Fault>) -> Result<()> {
        match self.warned.entry(self.position()) {
            Entry::Occupied(first) if *first.get() != self.clock => return Ok(()),
            entry => _ = entry.or_insert(self.clock),
        }
        let warning = self.place(warning.into(), self.statement).into_diagnostic().into_warning();
        Ok(self.host.emit(Event::Diagnostic(&warning))?)
    }

    pub fn warn_all(&mut self, warnings: impl IntoIterator<Item: Into<Fault>>) -> Result<()> {
        warnings.into_iter().try_for_each(|warning| self.warn(warning))
    }

    /// Writes the file that the script calls `name`, which holds or shows these cells.
    pub fn write_file(&mut self, name: &str, cells: Option<&Cells>, fill: Fill) -> Result<()> {
        let path = self.file.resolve(name);
        check_file_kind(name.as_ref())?;
        match self.host.write(&Save { name, path: &path, cells }, fill)? {
            Saved::Done => Ok(()),
            Saved::Skipped(warning) => self.warn(warning),
        }
    }

    /// The start of an error that needs more than one label.
    pub fn error(&self, code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(&self.file, span)
    }

    #[cold]
    pub fn place(&self, fault: Fault, statement: Span) -> Fault {
        fault.place(&self.file, self.first_line(statement), || self.trail_notes())
    }

    pub fn position(&self) -> Position {
        (Arc::as_ptr(&self.file).addr(), self.statement.start)
    }

    /// Without the rows of a literal or the body of a block.
    pub fn first_line(&self, span: Span) -> Span {
        let length = memchr::memchr(b'\n', self.file.slice(span).as_bytes());
        length.map_or(span, |length| Span { end: span.start + length as u32, ..span })
    }
}
