//! Expressions, and arguments that must be of one kind.

use std::cmp::Ordering;
use std::fmt::{Display, Write};
use std::ops::RangeInclusive;

use super::{At, Fault, Machine, Result, Value, arithmetic};
use crate::diagnostic::{Code, Problem, Span};
use crate::limits;
use crate::pattern::{Int, Point, Rect};
use crate::syntax::{Expr, ExprKind, Operator, Symbol};

impl Machine<'_> {
    pub fn eval(&mut self, expr: &Expr) -> Result<Value> {
        Ok(match &expr.kind {
            ExprKind::Number(number) => Value::Int((*number).into()),
            ExprKind::Big(number) => Value::Int((**number).clone()),
            ExprKind::Text(text) => Value::Text(text.clone()),
            ExprKind::Template(template) => self.join(&template.parts).at(expr.span)?,
            ExprKind::Variable(name) => self.variable(name, expr.span)?.clone(),
            ExprKind::Negate(operand) => Value::Int(-self.int(operand)?),
            ExprKind::Not(operand) => Value::Bool(!self.condition(operand)?),
            ExprKind::Binary(operator, operands) => {
                self.binary(*operator, operands).at(expr.span)?
            }
            ExprKind::Query(query) => self.ask(query).at(expr.span)?,
            ExprKind::Source(_) => return Err(not_a_value(expr.span)),
        })
    }

    fn binary(
        &mut self,
        operator: Operator,
        operands @ [left, right]: &[Expr; 2],
    ) -> Result<Value> {
        Ok(match operator {
            Operator::And => Value::Bool(self.condition(left)? && self.condition(right)?),
            Operator::Or => Value::Bool(self.condition(left)? || self.condition(right)?),
            _ if is_comparison(operator) => Value::Bool(self.holds(operator, operands)?),
            _ => Value::Int(arithmetic::apply(operator, self.int(left)?, self.int(right)?)?),
        })
    }

    #[inline(never)]
    fn holds(&mut self, operator: Operator, [left, right]: &[Expr; 2]) -> Result<bool> {
        match left.as_source().zip(right.as_source()) {
            Some((left, right)) => {
                let pieces = self.pieces([left, right])?;
                self.compare_pieces(operator, &pieces)
            }
            None => Ok(compare(operator, &self.eval(left)?, &self.eval(right)?)?),
        }
    }

    #[inline(never)]
    fn join(&mut self, parts: &[Expr]) -> Result<Value> {
        let mut text = String::new();
        for part in parts {
            let _ = write!(text, "{}", self.eval(part)?);
            if text.len() > limits::TEXT_BYTES {
                let limit = format_args!("{} MB", limits::TEXT_BYTES >> 20);
                return Err(limits::exceeded("text size", limit).hint("print it in parts").into());
            }
        }
        Ok(text.into())
    }

    pub fn int(&mut self, expr: &Expr) -> Result<Int> {
        match self.eval(expr)? {
            Value::Int(number) => Ok(number),
            other => Err(mismatch(expr, "a number", &other)),
        }
    }

    pub fn text(&mut self, expr: &Expr) -> Result<Symbol> {
        match self.eval(expr)? {
            Value::Text(text) => Ok(text),
            other => Err(mismatch(expr, "text", &other)),
        }
    }

    pub fn condition(&mut self, expr: &Expr) -> Result<bool> {
        match self.eval(expr)? {
            Value::Bool(holds) => Ok(holds),
            other => Err(mismatch(expr, "a condition", &other)),
        }
    }

    /// A number that is not negative. Messages call it "the `what`".
    pub fn natural(&mut self, expr: &Expr, what: &str) -> Result<Int> {
        let number = self.int(expr)?;
        if number >= Int::ZERO {
            return Ok(number);
        }
        let message = format!("the {what} is negative: {}", Value::Int(number).brief());
        Err(Problem::new(Code::Value, message).hint("use 0 or more")).at(expr.span)
    }

    /// A number within a range. Messages call it "the `what`".
    pub fn within<T>(&mut self, expr: &Expr, what: &str, range: RangeInclusive<T>) -> Result<T>
    where
        T: for<'a> TryFrom<&'a Int> + PartialOrd + Display,
    {
        let number = self.int(expr)?;
        let refusal = || {
            let number = Value::Int(number.clone()).brief();
            Problem::new(Code::Value, format!("the {what} cannot be {number}")).hint(format!(
                "use a number from {} to {}",
                range.start(),
                range.end()
            ))
        };
        T::try_from(&number).ok().filter(|it| range.contains(it)).ok_or_else(refusal).at(expr.span)
    }

    pub fn point(&mut self, [x, y]: &[Expr; 2]) -> Result<Point> {
        let point = Point { x: self.int(x)?, y: self.int(y)? };
        point.check().at(x.span.to(y.span))?;
        Ok(point)
    }

    pub fn rect(&mut self, [x, y, width, height]: &[Expr; 4]) -> Result<Rect> {
        let corner = Point { x: self.int(x)?, y: self.int(y)? };
        let size = Point { x: self.natural(width, "width")?, y: self.natural(height, "height")? };
        corner.check().and(size.check()).at(x.span.to(height.span))?;
        Ok(Rect::new(corner.x, corner.y, size.x, size.y))
    }
}

pub fn is_comparison(operator: Operator) -> bool {
    use Operator::*;
    !matches!(operator, Add | Subtract | Multiply | Divide | Remainder | Power | And | Or)
}

/// Compares two values of one kind. Text is ordered by its characters' code points.
pub fn compare(operator: Operator, left: &Value, right: &Value) -> Result<bool, Problem> {
    let order = match (left, right) {
        (Value::Int(left), Value::Int(right)) => left.cmp(right),
        (Value::Text(left), Value::Text(right)) => left.cmp(right),
        (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
        _ => {
            let [left, right] = [left, right].map(|it| format!("{} ({})", it.brief(), it.kind()));
            return Err(Problem::new(Code::Type, format!("cannot compare {left} with {right}"))
                .hint("a number becomes text inside quotes and braces: `\"{n}\"`"));
        }
    };
    Ok(match operator {
        Operator::NotEqual => order.is_ne(),
        Operator::Less => order.is_lt(),
        Operator::LessOrEqual => order.is_le(),
        Operator::Greater => order.is_gt(),
        Operator::GreaterOrEqual => order.is_ge(),
        _ => order == Ordering::Equal,
    })
}

#[cold]
fn mismatch(expr: &Expr, wanted: &str, found: &Value) -> Fault {
    let message = format!("{wanted} is needed here, but {} is {}", found.brief(), found.kind());
    let hint = match (wanted, found) {
        ("a condition", _) => "compare it with something, as in `n != 0`",
        ("text", _) => "a value becomes text inside quotes and braces: `\"{n}\"`",
        (_, Value::Text(_)) => "write a number with no quotes; to join text, write `\"{a}{b}\"`",
        _ => "to choose between two numbers, use `if`",
    };
    Fault::from(Problem::new(Code::Type, message).hint(hint)).at(expr.span)
}

#[cold]
fn not_a_value(span: Span) -> Fault {
    let problem = Problem::new(Code::Type, "cells are not a number or text");
    Fault::from(problem.hint("ask something of them, such as `population`")).at(span)
}
