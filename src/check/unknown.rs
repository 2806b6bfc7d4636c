//! Names that stand for nothing, and what may have been meant by them.

use super::checker::Checker;
use super::names::{Kind, Place};
use crate::analysis::library;
use crate::diagnostic::{Code, Diagnostic, Span, quoted};
use crate::syntax::{self, Name};

impl Checker<'_> {
    pub fn unknown_variable(&mut self, name: &str, span: Span) {
        self.no_variable(name, span, |mistake| {
            let keyword = syntax::phrases(name).next().filter(|_| name.len() > 1);
            if let Some(phrase) = keyword {
                mistake.hint(format!("as a keyword, its form is `{}`", phrase.form))
            } else if library::find(name).is_some() {
                mistake.hint(format!("the built-in pattern is `pattern {name}`"))
            } else if ["true", "false"].contains(&name) {
                mistake.hint("keep a flag as 1 or 0, and test it with `== 1`")
            } else {
                mistake.hint(format!(
                    "declare it first with `let {name} = ...`, or quote it if it is text"
                ))
            }
        });
    }

    /// The name is being assigned to.
    pub fn undeclared(&mut self, name: &str, span: Span) {
        self.no_variable(name, span, |mistake| {
            mistake.hint(format!("declare it with `let {name} = ...`")).fix(format!("let {name}"))
        });
        // Its later uses are not further mistakes.
        self.findings.doubt(&name.into());
    }

    pub fn board_as_variable(&mut self, name: &str, span: Span) {
        let message = format!("{} is a board, not a variable", quoted(name));
        let meant = format!("board {name}");
        let mistake = self.error(Code::Name, span, message);
        self.findings.add(mistake.hint(format!("write {}", quoted(&meant))).fix(meant));
    }

    pub fn unknown_procedure(&mut self, Name { symbol, span }: &Name) {
        if self.findings.doubts(symbol) {
            return;
        }
        let mut mistake = self
            .error(Code::Name, *span, format!("there is no procedure {}", quoted(symbol)))
            .hint("write it with `define`, or `include` the file that does");
        if self.findings.wants_suggestions() {
            let known = self.names.in_sight(Kind::Procedure);
            mistake = mistake.suggest(symbol, known.chain(syntax::STATEMENTS.iter().copied()));
        }
        self.findings.add(mistake);
    }

    /// `advise` gives the hint, unless a declaration or a similar name gives a better one.
    fn no_variable(&mut self, name: &str, span: Span, advise: impl Fn(Diagnostic) -> Diagnostic) {
        if self.findings.doubts(name) {
            return;
        }
        let mistake =
            self.error(Code::Name, span, format!("there is no variable {}", quoted(name)));
        let mistake = if !self.findings.wants_suggestions() {
            mistake.hint("declare it with `let`")
        } else if let Some(Place { file, span }) = self.out_of_sight(name) {
            mistake
                .label(file, *span, "this one lasts only to the end of its block")
                .hint(format!("declare it at the top level, and assign to it with `{name} = ...`"))
        } else {
            advise(mistake).suggest(name, self.names.in_sight(Kind::Variable))
        };
        self.findings.add(mistake);
    }

    fn out_of_sight(&self, name: &str) -> Option<&Place> {
        let variables = self.names.all().filter(|binding| binding.kind == Kind::Variable);
        variables.filter(|binding| &*binding.name == name).last()?.place.as_ref()
    }
}
