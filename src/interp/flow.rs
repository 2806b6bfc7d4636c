//! Statements in order: blocks, branches, loops and calls.
//!
//! These functions recurse, so whatever needs a large stack frame is kept out of line.

use std::sync::Arc;

use super::scope::Binding;
use super::trail::Step;
use super::{At, Machine, Result, Value};
use crate::diagnostic::{Code, Problem, quoted};
use crate::limits;
use crate::pattern::Int;
use crate::syntax::{Expr, For, If, Name, Procedure, Script, Statement, StatementKind};

/// Where a statement sends control.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
}

impl Machine<'_> {
    pub fn statement(&mut self, statement: &Statement) -> Result<Flow> {
        (self.statement, self.clock) = (statement.span, self.clock + 1);
        let flow = match &statement.kind {
            StatementKind::If(branches) => self.branch(branches),
            StatementKind::For(range) => self.count(range),
            StatementKind::Repeat(times, body) => self.repeat(times, body),
            StatementKind::Call(name, arguments) => self.call(name, arguments),
            StatementKind::Settle(settle) => match self.settle(settle) {
                Ok(Some(otherwise)) => self.block(otherwise),
                result => result.map(|_| Flow::Next),
            },
            StatementKind::Break => Ok(Flow::Break),
            StatementKind::Continue => Ok(Flow::Continue),
            simple => self.simple(simple).map(|()| Flow::Next),
        };
        flow.map_err(|fault| self.place(fault, statement.span))
    }

    /// Runs a statement that has no block.
    #[inline(never)]
    fn simple(&mut self, statement: &StatementKind) -> Result<()> {
        self.budget.poll()?;
        match statement {
            StatementKind::Board(board, action) => self.act(board, action),
            StatementKind::Step(board, count) => self.step(board, count.as_ref()),
            StatementKind::Rewind(board, count) => self.rewind(board, count.as_ref()),
            StatementKind::Print(value) => self.eval(value).and_then(|value| self.print(value)),
            StatementKind::Expect(condition) => self.expect(condition),
            StatementKind::Identify(board) => self.identify(board),
            StatementKind::Census(board, tally) => self.census(board, tally.as_ref()),
            StatementKind::Tally(tally, text) => self.tally(tally, text),
            StatementKind::PrintTally(tally) => self.print_tally(tally),
            StatementKind::Animate(recording) => self.animate(recording),
            StatementKind::Plot(recording) => self.plot(recording),
            StatementKind::Let(name, value) => self.declare(name, value),
            StatementKind::Assign(name, value) => self.assign(name, value),
            StatementKind::Local(name) => self.declare_board(name),
            StatementKind::Include(include) => {
                include.included.iter().try_for_each(|included| self.include(included))
            }
            StatementKind::Echo(on) => {
                self.session.echo_is_off = !on;
                Ok(())
            }
            // Procedures are known before the run starts, and the rest belong to `statement`.
            StatementKind::Define(_)
            | StatementKind::If(_)
            | StatementKind::For(_)
            | StatementKind::Repeat(..)
            | StatementKind::Call(..)
            | StatementKind::Settle(_)
            | StatementKind::Break
            | StatementKind::Continue => Ok(()),
        }
    }

    fn block(&mut self, statements: &[Statement]) -> Result<Flow> {
        self.check_depth()?;
        let (mark, outer) = (self.scope.len(), self.statement);
        self.depth += 1;
        self.scope.blocks += 1;
        let mut flow = Flow::Next;
        for statement in statements {
            flow = self.statement(statement)?;
            if flow != Flow::Next {
                break;
            }
        }
        self.depth -= 1;
        self.scope.blocks -= 1;
        self.leave_scope(mark);
        self.statement = outer;
        Ok(flow)
    }

    #[inline(never)]
    fn check_depth(&self) -> Result<()> {
        let problem = if self.trail.calls() > limits::CALL_DEPTH {
            limits::exceeded("recursion", format_args!("{} calls", limits::CALL_DEPTH))
        } else if self.depth >= limits::OPEN_BLOCKS {
            limits::exceeded("recursion", format_args!("{} open blocks", limits::OPEN_BLOCKS))
        } else {
            return Ok(self.budget.poll()?);
        };
        Err(problem.hint("a procedure that calls itself needs an `if` that stops it").into())
    }

    fn branch(&mut self, If { branches, otherwise }: &If) -> Result<Flow> {
        for (condition, body) in branches {
            if self.condition(condition)? {
                return self.block(body);
            }
        }
        otherwise.as_ref().map_or(Ok(Flow::Next), |body| self.block(body))
    }

    #[inline(never)]
    fn count(&mut self, For { variable, start, end, inclusive, body }: &For) -> Result<Flow> {
        let (mut next, end) = (self.int(start)?, self.int(end)? + u8::from(*inclusive));
        let mark = self.scope.len();
        self.scope.bind(&variable.symbol, Binding::Value(Value::Bool(false)));
        self.trail.push(Step::For { variable: mark });
        while next < end {
            self.scope[mark] = Binding::Value(Value::Int(next.clone()));
            if self.block(body)? == Flow::Break {
                break;
            }
            next += Int::ONE;
        }
        self.trail.pop();
        self.leave_scope(mark);
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn repeat(&mut self, times: &Expr, body: &[Statement]) -> Result<Flow> {
        // No run will live to see 2^64 rounds.
        let times = u64::try_from(self.natural(times, "repeat count")?).unwrap_or(u64::MAX);
        for round in 1..=times {
            self.trail.push(Step::Repeat { round });
            let flow = self.block(body)?;
            self.trail.pop();
            if flow == Flow::Break {
                break;
            }
        }
        Ok(Flow::Next)
    }

    #[inline(never)]
    fn call(&mut self, name: &Name, arguments: &[Expr]) -> Result<Flow> {
        let procedure = self.procedure(name, arguments.len())?;
        let outer_frame = self.pass(&procedure, arguments)?;
        let first = self.scope.frame;
        let caller = std::mem::replace(&mut self.file, procedure.file.clone());
        self.trail.push(Step::Call {
            procedure: procedure.clone(),
            first,
            file: caller.clone(),
            offset: name.span.start,
        });
        let flow = self.block(&procedure.body);
        self.file = caller;
        self.trail.pop();
        self.leave_scope(first);
        self.scope.frame = outer_frame;
        flow.map(|_| Flow::Next)
    }

    /// Starts a frame in which the parameters stand for the arguments, and returns the old one.
    #[inline(never)]
    fn pass(&mut self, procedure: &Procedure, arguments: &[Expr]) -> Result<usize> {
        let bindings = arguments.iter().map(|argument| match argument.as_board() {
            Some(board) => self.board(board).map(Binding::Board),
            None => self.eval_to_keep(argument).map(Binding::Value),
        });
        let bindings: Vec<_> = bindings.collect::<Result<_>>()?;
        let first = self.scope.len();
        for (parameter, binding) in procedure.parameters.iter().zip(bindings) {
            self.scope.bind(&parameter.symbol, binding);
        }
        Ok(std::mem::replace(&mut self.scope.frame, first))
    }

    /// At a prompt, a procedure can be defined afresh after its callers were checked.
    #[inline(never)]
    fn procedure(&self, name: &Name, arguments: usize) -> Result<Arc<Procedure>> {
        let found = self.session.procedures.get(&name.symbol);
        let found = found.filter(|procedure| procedure.parameters.len() == arguments);
        let missing = || {
            let message = format!("{} no longer takes these arguments", quoted(&name.symbol));
            Problem::new(Code::Type, message).hint("define its caller again too")
        };
        found.cloned().ok_or_else(missing).at(name.span)
    }

    fn include(&mut self, script: &Script) -> Result<()> {
        let outer = std::mem::replace(&mut self.file, script.file.clone());
        self.trail.push(Step::Include { file: outer.clone(), offset: self.statement.start });
        self.depth += 1;
        script.statements.iter().try_for_each(|statement| self.statement(statement).map(drop))?;
        self.depth -= 1;
        self.trail.pop();
        self.file = outer;
        Ok(())
    }
}
