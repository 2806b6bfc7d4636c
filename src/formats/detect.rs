//! Telling the formats apart, and from text that is no pattern.

use super::text::{Text, after};
use super::unpack::FORMATS;
use super::{Format, rle};
use crate::diagnostic::{Code, Problem, Result};

/// How far to look for a header below words that were copied with it, as from a forum.
const TITLE_LINES: usize = 20;

/// The format of `text`. That of its `extension` only breaks a tie.
pub fn format(text: &str, extension: Option<Format>) -> Result<Format> {
    let text = Text(text);
    let Some(first) = text.filled_lines().next() else {
        return Err(Problem::new(Code::Pattern, "the file is empty"));
    };
    let starts = |prefix| after(first, prefix).is_some();
    let refuse = |message: &str, hint: &str| Err(text.fault(first, message).hint(hint));
    match () {
        _ if starts("[M2]") => return Ok(Format::Macrocell),
        _ if starts("#Life 1.05") => return Ok(Format::Life105),
        _ if starts("#Life 1.06") => return Ok(Format::Life106),
        _ if starts("#MCell") => {
            return refuse("MCell files are not supported", "open it in Golly, and save it as RLE");
        }
        _ if starts("<") => {
            let hint = "if this was a download, fetch the raw pattern file instead of its page";
            return refuse("this is a web page, not a pattern", hint);
        }
        _ if first == "!" && text.filled_lines().nth(1).is_none() => return Ok(Format::Rle),
        _ if starts("!") => return Ok(Format::Plaintext),
        _ => {}
    }
    let body = || text.filled_lines().filter(|line| !line.starts_with('#'));
    let Some(data) = body().next() else {
        return Err(text.fault(first, "the file has comments but no cells").hint(FORMATS));
    };
    let is_drawn = data.chars().all(|cell| ".O*oXx".contains(cell));
    let is_pair = data.split_whitespace().map(|word| word.parse::<i64>().is_ok()).eq([true; 2]);
    let has_blocks = || text.filled_lines().any(|line| line.starts_with("#P"));
    let has_row_ends = || body().any(|line| line.contains(['$', '!']));
    let has_runs = || body().any(|line| !line.starts_with('!') && line.contains(['$', '!']));
    let has_letters = || body().any(|line| line.contains(char::is_alphabetic));
    match () {
        _ if rle::is_header(data) => Ok(Format::Rle),
        _ if is_pair => Ok(Format::Life106),
        _ if is_drawn && has_blocks() => Ok(Format::Life105),
        _ if is_drawn && !data.contains(['O', '*']) && has_runs() => Ok(Format::Rle),
        _ if is_drawn => Ok(Format::Plaintext),
        _ if body().take(TITLE_LINES).any(rle::is_header) && !data.contains(['$', '!']) => {
            let message = "this line comes before the header, but is not a comment";
            Err(text.fault(data, message).hint("remove it, or start it with `#C`"))
        }
        _ if rle::could_start(data) && has_row_ends() && has_letters() => Ok(Format::Rle),
        _ if extension == Some(Format::Plaintext) && data.starts_with(['.', 'O', '*']) => {
            Ok(Format::Plaintext)
        }
        _ if extension == Some(Format::Rle) && rle::could_start(data) => Ok(Format::Rle),
        _ => Err(text.fault(data, "this is not a pattern file").hint(FORMATS)),
    }
}
