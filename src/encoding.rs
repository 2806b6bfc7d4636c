//! Text as editors and shells really save it.

use std::borrow::Cow;

/// Where Windows-1252 differs from Latin-1: the bytes from 0x80 to 0x9F.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// Reads UTF-8 or UTF-16, less any byte order mark. A byte that is not UTF-8 is taken for Latin-1
/// as Windows extends it, so this never fails.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        [0xFF, 0xFE, rest @ ..] | rest @ [1..=127, 0, 1..=127, 0, ..] => {
            utf16(rest, u16::from_le_bytes)
        }
        [0xFE, 0xFF, rest @ ..] | rest @ [0, 1..=127, 0, 1..=127, ..] => {
            utf16(rest, u16::from_be_bytes)
        }
        _ => utf8(bytes),
    }
}

fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let windows: Vec<char> = WINDOWS_1252.chars().collect();
    let legacy = |&byte: &u8| windows.get(usize::from(byte & 0x7F)).copied().unwrap_or(byte.into());
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(legacy));
    }
    text.into()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Cow<'_, str> {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|read| read.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "le café’s Ÿ";
        let mut saved = vec![b"le caf\xE9\x92s \x9F".to_vec()];
        for marked in [text.to_owned(), format!("\u{feff}{text}")] {
            for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
                saved.push(marked.encode_utf16().flat_map(bytes).collect());
            }
            saved.push(marked.into_bytes());
        }
        for bytes in saved {
            assert_eq!(decode(&bytes), text);
        }
    }
}
