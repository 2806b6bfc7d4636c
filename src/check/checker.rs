//! The walk over a whole program: declarations, variables and calls.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::boards::Ledger;
use super::names::{Id, Kind, Names, Place, Uses};
use super::values::{Notation, Type};
use super::{Findings, Known, Program};
use crate::budget::Cancel;
use crate::diagnostic::{Code, Diagnostic, SourceFile, Span, counted, quoted};
use crate::syntax::{Expr, ExprKind, Name, Procedure, Symbol};

pub struct Checker<'a> {
    pub program: &'a Program,
    pub known: &'a Known,
    pub cancel: &'a Cancel,
    pub findings: &'a mut Findings,
    pub names: Names,
    pub ledger: Ledger,
    /// Texts that need not be tried again.
    pub well_formed: FxHashSet<(Notation, &'a Symbol)>,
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
        cancel: &'a Cancel,
        findings: &'a mut Findings,
        names: Names,
    ) -> Self {
        Self {
            program,
            known,
            cancel,
            findings,
            names,
            ledger: Ledger::default(),
            well_formed: FxHashSet::default(),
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

    pub fn variable(&mut self, name: &Symbol, span: Span) -> Type {
        let found = self.names.local(name).or_else(|| self.names.global(Kind::Variable, name));
        if let Some(id) = found.filter(|&id| self.names[id].kind != Kind::Board) {
            self.names.mention(self.file, span, id);
            self.names[id].uses.value = true;
            self.forbid_mixed_use(id, span);
            return Type::Any;
        }
        match found.or_else(|| self.names.global(Kind::Board, name)) {
            Some(_) => self.board_as_variable(name, span),
            None => self.unknown_variable(name, span),
        }
        Type::Faulty
    }

    pub fn assignee(&mut self, Name { symbol, span }: &Name) {
        match self.names.local(symbol).or_else(|| self.names.global(Kind::Variable, symbol)) {
            Some(_) => drop(self.variable(symbol, *span)),
            None => self.undeclared(symbol, *span),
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
                (None, _) if self.type_of(argument) == Type::Faulty => {
                    continue;
                }
                (None, _) => None,
            };
            self.pass(passed, argument.span, parameter);
        }
    }

    /// The procedure, if it exists and takes this many arguments.
    fn callee(&mut self, name: &Name, given: usize) -> Option<&'a Procedure> {
        let Some(id) = self.names.global(Kind::Procedure, &name.symbol) else {
            self.unknown_procedure(name);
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

    pub fn place(&self, span: Span) -> Place {
        Place { file: self.file.clone(), span }
    }

    pub fn error(&self, code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, message).at(self.file, span)
    }
}
