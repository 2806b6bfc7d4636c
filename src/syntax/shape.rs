//! The shape of a line: its bytes, with those blanked out that the grammar cannot tell apart.
//!
//! Digits are all alike to it, and so are the letters of a name, of plain text and of a comment.
//! Two lines of one shape therefore have the same tokens at the same places.

use super::grammar::is_keyword;
use super::literal::QUOTES;

/// No text has this byte, so it cannot be mistaken for one that was kept.
pub const BLANK: u8 = 0xFF;

/// Overwrites `shape` with the shape of `line`.
pub fn trace(line: &str, shape: &mut Vec<u8>) {
    shape.clear();
    shape.extend(line.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }));
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut at = 0;
    while let Some(&byte) = shape.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'#' if start == 0 || shape[start - 1] == b' ' => return shape[at..].fill(BLANK),
            b'"' if !line[start..].starts_with(QUOTES) => {
                let length = shape[at..].iter().take_while(|it| !b"\"\\{}".contains(it)).count();
                shape[at..at + length].fill(BLANK);
                at += length + 1;
                if shape.get(at - 1) != Some(&b'"') {
                    return;
                }
            }
            // What follows takes the grammar to understand, so it is kept.
            b'#' | b'"' => return,
            _ if is_letter(&byte) => {
                at += shape[at..].iter().take_while(|byte| is_letter(byte)).count();
                if byte != b'0' && !is_keyword(&line[start..at]) {
                    shape[start..at].fill(BLANK);
                }
            }
            _ => {}
        }
    }
}
