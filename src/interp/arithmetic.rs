//! Integers of any size, up to the limit.

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};

use crate::diagnostic::{Code, Problem, Result};
use crate::limits;
use crate::pattern::Int;
use crate::syntax::Operator;

/// Applies one of `+ - * / % ^`.
pub fn apply(operator: Operator, left: Int, right: Int) -> Result<Int> {
    let result = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => floor_divide(left, right)?.0,
        Operator::Remainder => floor_divide(left, right)?.1,
        _ => power(left, right)?,
    };
    if result.bit_len() > limits::INTEGER_BITS { Err(too_large()) } else { Ok(result) }
}

/// The quotient rounded down, and a remainder with the sign of the divisor.
fn floor_divide(dividend: Int, divisor: Int) -> Result<(Int, Int)> {
    if divisor.is_zero() {
        return Err(Problem::new(Code::Value, "this divides by zero")
            .hint("test the divisor with `if` first"));
    }
    let (quotient, remainder) = dividend.div_rem(&divisor);
    if remainder.is_zero() || remainder.sign() == divisor.sign() {
        Ok((quotient, remainder))
    } else {
        Ok((quotient - Int::ONE, remainder + divisor))
    }
}

fn power(base: Int, exponent: Int) -> Result<Int> {
    if exponent < Int::ZERO {
        return Err(Problem::new(Code::Value, "the exponent is negative")
            .hint("every number is an integer; to divide, use `/`"));
    }
    // The result has more than this many bits for each factor, and at most twice as many.
    let least_bits = (&base).unsigned_abs().bit_len().saturating_sub(1);
    match usize::try_from(&exponent) {
        Ok(exponent) if exponent <= limits::INTEGER_BITS / least_bits.max(1) => {
            Ok(base.pow(exponent))
        }
        _ if least_bits == 0 => Ok(base.pow(if exponent.bit(0) { 1 } else { 2 })),
        _ => Err(too_large()),
    }
}

fn too_large() -> Problem {
    limits::exceeded("integer size", format_args!("2^{}", limits::INTEGER_BITS))
        .hint("keep the number smaller, perhaps with `%`")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result(left: i64, operator: Operator, right: i64) -> Result<Int, Code> {
        apply(operator, left.into(), right.into()).map_err(|problem| problem.code)
    }

    #[test]
    fn division_rounds_down() {
        for (a, b, quotient, remainder) in
            [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -2, -4, -1), (-7, -2, 3, -1), (-6, 2, -3, 0)]
        {
            assert_eq!(result(a, Operator::Divide, b), Ok(quotient.into()));
            assert_eq!(result(a, Operator::Remainder, b), Ok(remainder.into()));
        }
        assert_eq!(result(1, Operator::Remainder, 0), Err(Code::Value));
    }

    #[test]
    fn a_power_is_refused_only_if_it_is_too_large() {
        let limit = limits::INTEGER_BITS as i64;
        assert!(result(2, Operator::Power, limit - 1).is_ok());
        for (base, exponent) in [(2, limit), (3, limit - 1), (-2, i64::MAX), (i64::MAX, limit)] {
            assert_eq!(result(base, Operator::Power, exponent), Err(Code::Limit));
        }
        for (base, exponent, power) in
            [(0, 0, 1), (0, i64::MAX, 0), (-1, i64::MAX, -1), (-1, 1 << 40, 1)]
        {
            assert_eq!(result(base, Operator::Power, exponent), Ok(power.into()));
        }
    }
}
