//! The walk over a whole program: declarations, variables and calls.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::boards::Ledger;
use super::names::{Id, Kind, Names, Place, Uses};
use super::values::Type;
use super::{Findings, Known, Program};
use crate::diagnostic::{Code, Diagnostic, SourceFile, Span, counted, quoted};
use crate::syntax::{self, Expr, ExprKind, Name, Procedure, Symbol};

pub struct Checker<'a> {
    pub program: &'a Program,
    pub known: &'a Known,
    pub findings: &'a mut Findings,
    pub names: Names,
    pub ledger: Ledger,
    /// Rule texts that have been found good.
    pub rules: FxHashSet<Symbol>,
    procedures: FxHashMap<Id, &'a Procedure>,
    /// The file being walked.
    pub file: &'a Arc<SourceFile>,
    pub loops: usize,
    pub in_procedure: bool,
}

impl<'a> Checker<'a> {
    pub fn new(
        program: &'a Program,
        known: &'a Known,
        findings: &'a mut Findings,
        names: Names,
    ) -> Self {
        Self {
            program,
            known,
            findings,
            names,
            ledger: Ledger::default(),
            rules: FxHashSet::default(),
            procedures: FxHashMap::default(),
            file: &program.script.file,
            loops: 0,
            in_procedure: false,
        }
    }

    /// The top level goes first, so that procedures are checked against all of its variables.
    pub fn run(mut self) -> Names {
        self.recall_known();
        for procedure in &self.program.procedures {
            self.file = &procedure.file;
            let id = self.declare(Kind::Procedure, &procedure.name);
            self.procedures.insert(id, procedure);
        }
        self.script(&self.program.script);
        self.in_procedure = true;
        for procedure in &self.program.procedures {
            self.procedure(procedure);
        }
        self.settle_boards();
        self.names
    }

    fn recall_known(&mut self) {
        for (kind, names) in [
            (Kind::Variable, &self.known.variables),
            (Kind::Board, &self.known.boards),
            (Kind::Tally, &self.known.tallies),
        ] {
            for name in names {
                let id = self.names.global_or_new(kind, name);
                self.names[id].uses = Uses::BOTH;
            }
        }
        for (name, procedure) in &self.known.procedures {
            self.procedures.insert(self.names.global_or_new(Kind::Procedure, name), procedure);
        }
    }

    fn procedure(&mut self, procedure: &'a Procedure) {
        self.file = &procedure.file;
        self.names.enter(procedure.span);
        for parameter in &procedure.parameters {
            let id = self.declare(Kind::Parameter, parameter);
            self.ledger.parameters.insert(parameter, id);
        }
        self.statements(&procedure.body);
        self.names.leave();
    }

    pub fn declare(&mut self, kind: Kind, name: &Name) -> Id {
        let (id, earlier) = self.names.declare(kind, &name.symbol, self.place(name.span));
        self.names.mention(self.file, name.span, id);
        if let Some(first) = earlier.and_then(|earlier| self.names[earlier].place.as_ref()) {
            let word = quoted(&name.symbol);
            let hint = match kind {
                Kind::Variable => format!("leave out `let` to give {word} a new value"),
                _ => "give one of them another name".to_owned(),
            };
            let mistake = self.error(Code::Name, name.span, format!("{word} is declared twice"));
            self.findings.add(mistake.label(&first.file, first.span, "first here").hint(hint));
        }
        id
    }

    pub fn variable(&mut self, name: &Symbol, span: Span) {
        let found = self.names.local(name).or_else(|| self.names.global(Kind::Variable, name));
        match found.filter(|&id| self.names[id].kind != Kind::Board) {
            Some(id) => {
                self.names.mention(self.file, span, id);
                self.names[id].uses.value = true;
                self.forbid_mixed_use(id, span);
            }
            None if found.is_some() || self.names.global(Kind::Board, name).is_some() => {
                let mistake = format!("{} is a board, not a variable", quoted(name));
                let meant = format!("board {name}");
                let mistake = self.error(Code::Name, span, mistake);
                self.findings.add(mistake.hint(format!("write {}", quoted(&meant))).fix(meant));
            }
            None => {
                let hint = match syntax::phrases(name).next() {
                    Some(phrase) => format!("as a keyword, its form is `{}`", phrase.form),
                    None => format!(
                        "declare it first with `let {name} = ...`, or quote it if it is text"
                    ),
                };
                self.unknown(Kind::Variable, name, span, hint);
            }
        }
    }

    pub fn call(&mut self, name: &Name, arguments: &'a [Expr]) {
        let procedure = self.callee(name, arguments.len());
        for (index, argument) in arguments.iter().enumerate() {
            let parameter = procedure.map(|procedure| &procedure.parameters[index]);
            let passed = match (argument.as_board(), &argument.kind) {
                (Some(board), _) => Some(board),
                (None, ExprKind::Source(source)) => {
                    self.source(source);
                    let message = "only a value or a plain board can be passed";
                    let mistake = self.error(Code::Type, argument.span, message);
                    self.findings
                        .add(mistake.hint("add the cells to a board first, and pass that"));
                    continue;
                }
                (None, _) => {
                    self.expect(Type::Any, argument);
                    None
                }
            };
            self.pass(passed, argument.span, parameter);
        }
    }

    /// The procedure, if it exists and takes this many arguments.
    fn callee(&mut self, name: &Name, given: usize) -> Option<&'a Procedure> {
        let Some(id) = self.names.global(Kind::Procedure, &name.symbol) else {
            let hint = "write it with `define`, or `include` the file that does".to_owned();
            self.unknown(Kind::Procedure, &name.symbol, name.span, hint);
            return None;
        };
        self.names.mention(self.file, name.span, id);
        let procedure = self.procedures[&id];
        if procedure.parameters.len() == given {
            return Some(procedure);
        }
        let takes = counted(procedure.parameters.len(), "argument");
        let message = format!("{} takes {takes}, but is given {given}", quoted(&name.symbol));
        let mistake = self
            .error(Code::Type, name.span, message)
            .label(&procedure.file, procedure.name.span, "defined here")
            .hint(format!("the form is `{}`", procedure.signature()));
        self.findings.add(mistake);
        None
    }

    fn unknown(&mut self, kind: Kind, name: &str, span: Span, hint: String) {
        if self.findings.doubts(name) {
            return;
        }
        let (noun, keywords) = match kind {
            Kind::Procedure => ("procedure", syntax::STATEMENTS),
            _ => ("variable", &[][..]),
        };
        let message = format!("there is no {noun} {}", quoted(name));
        let mut mistake = self.error(Code::Name, span, message).hint(hint);
        if self.findings.wants_suggestions() {
            mistake =
                mistake.suggest(name, self.names.in_sight(kind).chain(keywords.iter().copied()));
        }
        self.findings.add(mistake);
    }

    pub fn place(&self, span: Span) -> Place {
        Place { file: self.file.clone(), span }
    }

    pub fn error(&self, code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(self.file, span)
    }
}
