//! Variables, and the names of local boards.

use std::ops::{Index, IndexMut};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{At, BoardId, Machine, Result, Value};
use crate::diagnostic::{Code, Problem, Span, quoted};
use crate::syntax::{Expr, Name, Symbol};

/// The local names of every block in progress, oldest first.
#[derive(Default)]
pub struct Scope {
    locals: Vec<Local>,
    /// Where the newest local of each name is.
    newest: FxHashMap<Symbol, usize>,
    /// Where the locals of the call in progress start. Those of its callers are out of sight.
    pub frame: usize,
    /// Blocks in progress. Outside them all, a `let` is global.
    pub blocks: usize,
    /// Bytes of the values that have been stored since all of them were last counted.
    uncounted: usize,
}

struct Local {
    name: Symbol,
    binding: Binding,
    /// Where the local of the same name that this one hides is.
    hidden: Option<usize>,
}

pub enum Binding {
    Value(Value),
    /// A board parameter.
    Board(BoardId),
    /// A local board, which ends with its name.
    OwnBoard(BoardId),
}

impl Scope {
    pub fn len(&self) -> usize {
        self.locals.len()
    }

    pub fn bind(&mut self, name: &Symbol, binding: Binding) {
        let hidden = self.newest.insert(name.clone(), self.locals.len());
        self.locals.push(Local { name: name.clone(), binding, hidden });
    }

    /// Where the local of this name is, if one is in sight.
    pub fn find(&self, name: &Symbol) -> Option<usize> {
        self.newest.get(name).copied().filter(|&index| index >= self.frame)
    }

    pub fn name(&self, index: usize) -> &Symbol {
        &self.locals[index].name
    }

    fn pop(&mut self) -> Option<Binding> {
        let Local { name, binding, hidden } = self.locals.pop()?;
        match hidden {
            Some(index) => self.newest.insert(name, index),
            None => self.newest.remove(&name),
        };
        Some(binding)
    }
}

impl Index<usize> for Scope {
    type Output = Binding;

    fn index(&self, index: usize) -> &Binding {
        &self.locals[index].binding
    }
}

impl IndexMut<usize> for Scope {
    fn index_mut(&mut self, index: usize) -> &mut Binding {
        &mut self.locals[index].binding
    }
}

impl Machine<'_> {
    pub fn declare(&mut self, name: &Name, value: &Expr) -> Result<()> {
        if self.scope.blocks > 0 {
            let value = self.eval_to_keep(value)?;
            self.scope.bind(&name.symbol, Binding::Value(value));
            return Ok(());
        }
        let overrides = &self.session.options.overrides;
        let value = match overrides.iter().rfind(|(set, _)| **set == *name.symbol) {
            Some((_, text)) => Value::read(text)?,
            None => self.eval_to_keep(value)?,
        };
        self.session.globals.insert(name.symbol.clone(), value);
        Ok(())
    }

    pub fn declare_board(&mut self, name: &Name) -> Result<()> {
        let id = self.session.boards.add_local(&name.symbol)?;
        self.scope.bind(&name.symbol, Binding::OwnBoard(id));
        Ok(())
    }

    pub fn assign(&mut self, name: &Name, value: &Expr) -> Result<()> {
        *self.variable(&name.symbol, name.span)? = self.eval_to_keep(value)?;
        Ok(())
    }

    /// Evaluates what a variable is to hold, within the memory budget for all of them together.
    pub fn eval_to_keep(&mut self, expr: &Expr) -> Result<Value> {
        let value = self.eval(expr)?;
        self.scope.uncounted += value.bytes();
        if self.scope.uncounted < self.budget.max_memory / 8 {
            return Ok(value);
        }
        self.scope.uncounted = 0;
        let locals = self.scope.locals.iter().filter_map(|local| match &local.binding {
            Binding::Value(value) => Some(value),
            _ => None,
        });
        let mut texts = FxHashSet::default();
        let distinct = (locals.chain(self.session.globals.values()).chain([&value]))
            .filter(|value| !matches!(value, Value::Text(text) if !texts.insert(text.as_ptr())));
        if distinct.map(Value::bytes).sum::<usize>() <= self.budget.max_memory / 2 {
            return Ok(value);
        }
        Err(Problem::new(Code::Memory, "the variables do not fit in memory")
            .hint("allow more with `--max-memory`, or keep fewer large values at once"))
        .at(expr.span)
    }

    pub fn variable(&mut self, name: &Symbol, span: Span) -> Result<&mut Value> {
        let found = match self.scope.find(name).map(|index| &mut self.scope[index]) {
            Some(Binding::Value(value)) => Ok(value),
            Some(_) => Err(is_a_board(name)),
            None => self.session.globals.get_mut(name).ok_or_else(|| too_early(name)),
        };
        found.at(span)
    }

    /// Ends every local made since there were `mark` of them.
    pub fn leave_scope(&mut self, mark: usize) {
        while self.scope.len() > mark {
            if let Some(Binding::OwnBoard(id)) = self.scope.pop() {
                self.session.boards.remove_local(id);
            }
        }
    }
}

fn is_a_board(name: &str) -> Problem {
    Problem::new(Code::Type, format!("{} is a board, not a number or text", quoted(name)))
        .hint(format!("write `board {name}`, and perhaps a query such as `population` after it"))
}

fn too_early(name: &str) -> Problem {
    Problem::new(Code::Name, format!("{} is used before its `let` has run", quoted(name)))
        .hint("move the `let` above this call")
}
