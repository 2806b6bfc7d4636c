//! From the bytes that an editor saved to the text of a script.

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Problem, SourceFile};
use crate::limits;

const SAVE_AS_UTF8: &str = "save the script as UTF-8";

/// Reads UTF-8, or UTF-16 with a byte order mark. The mark is dropped and line ends become `\n`.
///
/// `name` is for messages. `path` is where the script lives, if it does: the files that it names
/// are relative to that.
pub fn decode(
    name: &str,
    path: Option<&Path>,
    bytes: Vec<u8>,
) -> Result<Arc<SourceFile>, Diagnostic> {
    let whole_file = |problem| Diagnostic::in_data(problem, name, &[]);
    if let Some(format) = pattern_format(&bytes) {
        let problem =
            Problem::new(Code::Syntax, format!("this is a {format} pattern, not a script"));
        return Err(whole_file(problem.hint(format!("read it with `board main load \"{name}\"`"))));
    }
    if bytes.len() > limits::SCRIPT_BYTES {
        let limit = format!("{} MB", limits::SCRIPT_BYTES >> 20);
        let hint = "keep large patterns in files of their own, and `load` them";
        return Err(whole_file(limits::exceeded("script size", limit).hint(hint)));
    }
    let mut text = match bytes.as_slice() {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(whole_file(saved_as("UTF-32"))),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes).map_err(whole_file),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes).map_err(whole_file),
        _ if bytes.contains(&0) => Err(whole_file(with_zero_bytes(&bytes))),
        _ => String::from_utf8(bytes).map_err(|error| {
            let (bytes, at) = (error.as_bytes(), error.utf8_error().valid_up_to());
            Diagnostic::in_data(saved_as(guess_encoding(&bytes[at..])).at(at..at + 1), name, bytes)
        }),
    }?;
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(SourceFile::new(name, path, text))
}

/// "Life 1.05" or "Life 1.06", if this is a pattern in one of the formats that also use `.life`.
pub fn pattern_format(bytes: &[u8]) -> Option<&'static str> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let header = bytes.get(.."#Life 1.05".len())?;
    ["Life 1.05", "Life 1.06"]
        .into_iter()
        .find(|format| header[0] == b'#' && header[1..].eq_ignore_ascii_case(format.as_bytes()))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Problem> {
    let (pairs, odd) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok().filter(|_| odd.is_empty()).ok_or_else(|| saved_as("damaged UTF-16"))
}

fn with_zero_bytes(bytes: &[u8]) -> Problem {
    match bytes {
        [1..=127, 0, 0, 0, 1..=127, ..] | [0, 0, 0, 1..=127, 0, ..] => saved_as("UTF-32"),
        [1..=127, 0, 1..=255, ..] | [0, 1..=127, _, 1..=255, ..] => {
            saved_as("UTF-16 with no byte order mark")
        }
        _ => Problem::new(Code::Syntax, "this is a binary file, not a script")
            .hint("a pattern file is read with `board main load \"FILE\"`"),
    }
}

/// A guess from the first bytes that are not UTF-8. Western text has lone high bytes.
fn guess_encoding(bytes: &[u8]) -> &'static str {
    match bytes {
        [0x81..=0x90 | 0x98..=0x9F, 0x40..=0xFC, ..] | [0x91..=0x97, 0x80..=0xFC, ..] => {
            "Shift JIS or a similar encoding"
        }
        [0xA1..=0xFE, 0xA1..=0xFE, 0xA1..=0xFE, ..] => "EUC-JP, GBK or a similar encoding",
        _ => "Latin-1, Windows-1252 or a similar encoding",
    }
}

fn saved_as(encoding: &str) -> Problem {
    Problem::new(Code::Syntax, format!("the text is not UTF-8; it looks like {encoding}"))
        .hint(SAVE_AS_UTF8)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: impl Into<Vec<u8>>) -> String {
        decode("a", None, bytes.into())
            .map_or_else(|error| error.message, |file| file.text().into())
    }

    #[test]
    fn marks_and_line_ends_make_no_difference() {
        let saved = "\u{feff}# 横\r\nboard 0\rboard 1\n";
        let wide = |bytes: fn(u16) -> [u8; 2]| saved.encode_utf16().flat_map(bytes).collect();
        for bytes in [Vec::from(saved), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            assert_eq!(read(bytes), "# 横\nboard 0\nboard 1\n");
        }
    }

    #[test]
    fn other_encodings_are_named() {
        for (bytes, name) in [
            (&b"# caf\xE9\n"[..], "Latin-1"),
            (b"# \x89\xA1\x82\xC6\n", "Shift JIS"),
            (b"b\0o\0a\0", "UTF-16 with no byte order mark"),
            (b"\xFF\xFE\0\0b\0\0\0", "UTF-32"),
            (b"\xFF\xFEb\0o", "damaged UTF-16"),
            (b"\x1F\x8B\x08\0", "binary"),
        ] {
            assert!(read(bytes).contains(name), "{}", read(bytes));
        }
    }
}
