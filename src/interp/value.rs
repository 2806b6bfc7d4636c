//! What an expression comes to.

use std::fmt;

use dashu_int::ops::BitTest;

use super::arithmetic;
use crate::diagnostic::Result;
use crate::pattern::Int;
use crate::syntax::{Operator, Symbol};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Int(Int),
    Text(Symbol),
    /// The value of a condition.
    Bool(bool),
}

/// The most characters of a value that a message repeats.
const BRIEF: usize = 60;

impl Value {
    /// The value of `--set`: a number if it reads as one in a script, or else the text.
    pub fn read(text: &str) -> Result<Self> {
        let natural = |text: &str| {
            let is_number = text.starts_with(|first: char| first.is_ascii_digit())
                && text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
            is_number.then(|| text.replace('_', "").parse::<Int>().ok()).flatten()
        };
        let digits = text.strip_prefix('-').unwrap_or(text);
        let (base, exponent) = digits.split_once('^').unwrap_or((digits, "1"));
        let Some((base, exponent)) = natural(base).zip(natural(exponent)) else {
            return Ok(text.into());
        };
        let size = arithmetic::apply(Operator::Power, base, exponent)?;
        Ok(Self::Int(if digits.len() < text.len() { -size } else { size }))
    }

    /// What kind of value this is, to follow "is" in a message.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Int(_) => "a number",
            Self::Text(_) => "text",
            Self::Bool(_) => "a condition",
        }
    }

    /// The memory of its digits or characters.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Int(number) => number.bit_len() / 8,
            Self::Text(text) => text.len(),
            Self::Bool(_) => 0,
        }
    }

    /// As a script would spell it.
    pub fn spelling(&self) -> String {
        match self {
            Self::Text(text) => format!("\"{}\"", text.replace('"', "\\\"")),
            _ => self.to_string(),
        }
    }

    /// The same, less the middle of a long one.
    pub fn brief(&self) -> String {
        let text = self.spelling();
        if text.chars().nth(BRIEF).is_none() {
            return text;
        }
        let (head, tail) = (BRIEF * 2 / 3, text.len() - BRIEF / 3);
        let (head, tail) = (text.floor_char_boundary(head), text.ceil_char_boundary(tail));
        format!("{}…{}", &text[..head], &text[tail..])
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Bool(holds) => holds.fmt(f),
        }
    }
}

impl From<Int> for Value {
    fn from(number: Int) -> Self {
        Self::Int(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_override_is_a_number_only_if_a_script_would_read_one() {
        for (text, number) in [("20", 20), ("-3", -3), ("1_000", 1000), ("-2^4", -16), ("007", 7)] {
            assert_eq!(Value::read(text), Ok(Value::Int(number.into())));
        }
        for text in ["", "-", "1.5", "_1", "B3/S23", "2^", "2^-1", " 1", "+1", "0x10"] {
            assert_eq!(Value::read(text), Ok(text.into()));
        }
    }
}
