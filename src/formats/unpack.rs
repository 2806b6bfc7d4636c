//! From the bytes on disk to text: gzip, UTF-16 and legacy comments.

use std::io::Read;

use flate2::bufread::MultiGzDecoder;

use crate::budget::Budget;
use crate::diagnostic::{Code, Problem, Result};
use crate::limits;

const GZIP: &[u8] = b"\x1F\x8B";

pub fn text(mut bytes: Vec<u8>, budget: &Budget) -> Result<String> {
    check_length(bytes.len(), "pattern file size")?;
    // A browser that saves a compressed download may compress it again.
    for _ in 0..2 {
        if bytes.starts_with(GZIP) {
            bytes = gunzip(&bytes, budget)?;
        }
    }
    match bytes.as_slice() {
        [b'P', b'K', 3, 4, ..] => {
            Err(other_kind("a zip archive", "unzip it, and load a file from inside"))
        }
        [0x89, b'P', b'N', b'G', ..] | [b'G', b'I', b'F', b'8', ..] | [0xFF, 0xD8, 0xFF, ..] => {
            Err(other_kind("a picture", FORMATS))
        }
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            Err(other_kind("UTF-32", "save it as UTF-8"))
        }
        [0xFF, 0xFE, ..] | [1..=127, 0, 1..=127, 0, ..] => {
            utf16(&bytes, u16::from_le_bytes, budget)
        }
        [0xFE, 0xFF, ..] | [0, 1..=127, 0, 1..=127, ..] => {
            utf16(&bytes, u16::from_be_bytes, budget)
        }
        _ if bytes.iter().take(512).any(|&byte| byte == 0) => {
            Err(other_kind("binary data", FORMATS))
        }
        _ => String::from_utf8(bytes).or_else(|error| with_latin_1(error.as_bytes(), budget)),
    }
}

pub const FORMATS: &str = "pattern files are RLE, plaintext, Life 1.05, Life 1.06 or macrocell";

fn other_kind(kind: &str, hint: &str) -> Problem {
    Problem::new(Code::Pattern, format!("this is {kind}, not a pattern")).hint(hint)
}

pub fn check_length(length: usize, limit: &str) -> Result<()> {
    if length > limits::PATTERN_FILE_BYTES {
        return Err(limits::exceeded(
            limit,
            format_args!("{} MB", limits::PATTERN_FILE_BYTES >> 20),
        )
        .hint("a macrocell file (`.mc`) holds a large pattern in far less"));
    }
    Ok(())
}

fn gunzip(packed: &[u8], budget: &Budget) -> Result<Vec<u8>> {
    let mut unpacker = MultiGzDecoder::new(packed);
    let (mut bytes, mut chunk) = (Vec::new(), vec![0; 1 << 16]);
    loop {
        let length = unpacker.read(&mut chunk).map_err(|_| {
            Problem::new(Code::Pattern, "the gzip data is damaged or cut short")
                .hint("download or copy the file again")
        })?;
        if length == 0 {
            return Ok(bytes);
        }
        check_length(bytes.len() + length, "gzip expansion")?;
        budget.poll()?;
        budget.afford(bytes.len() + length)?;
        bytes.try_reserve(length).map_err(|_| budget.out_of_memory())?;
        bytes.extend_from_slice(&chunk[..length]);
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16, budget: &Budget) -> Result<String> {
    budget.afford(3 * bytes.len())?;
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    Ok(char::decode_utf16(units).map(|read| read.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}

/// Takes each byte that is not UTF-8 for Latin-1, as old comments mostly are.
fn with_latin_1(bytes: &[u8], budget: &Budget) -> Result<String> {
    budget.afford(3 * bytes.len())?;
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    Ok(text)
}
