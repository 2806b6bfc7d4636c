//! Counts of any size, for people to read. None is negative.

use crate::pattern::Int;

/// Exact while that is short.
pub fn readable(number: &Int) -> String {
    if *number < Int::from(10).pow(15) { grouped(number) } else { with_exponent(number) }
}

/// With commas between its thousands.
pub fn grouped(number: &Int) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// As `2.5e12`, cut to six significant digits.
pub fn with_exponent(number: &Int) -> String {
    let digits = number.to_string();
    let (first, rest) = digits[..digits.len().min(6)].split_at(1);
    match (rest.trim_end_matches('0'), digits.len() - 1) {
        (_, 0) => digits.clone(),
        ("", exponent) => format!("{first}e{exponent}"),
        (rest, exponent) => format!("{first}.{rest}e{exponent}"),
    }
}
