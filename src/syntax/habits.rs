//! Slips that come from other languages, word processors and input methods.

use super::grammar::{Rule, is_keyword, is_letter};
use super::mistakes::Site;
use crate::diagnostic::{Diagnostic, is_invisible, quoted};

impl Site<'_> {
    /// A character that looks like another, or like nothing.
    pub(super) fn odd_character(&self) -> Option<Diagnostic> {
        const FULL_WIDTH_OFFSET: u32 = 0xFEE0;
        let narrow = |c| match c {
            '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET).unwrap_or(c),
            '“' | '”' | '„' | '‘' | '’' | '「' | '」' => '"',
            '−' | '–' | '—' => '-',
            _ => c,
        };
        let word = self.word();
        let first = word.chars().next()?;
        let meant: String = word.chars().map(narrow).collect();
        if meant != word && first != '"' {
            let mistake = self.error(self.found.clone(), format!("{} is not ASCII", quoted(word)));
            return Some(mistake.hint(format!("write {}", quoted(&meant))).fix(meant));
        }
        (is_invisible(first) || first.is_control() || first.is_whitespace()).then(|| {
            let message = format!("there is an invisible character here, U+{:04X}", first as u32);
            self.error(self.found.clone(), message).hint("replace it with a space").fix(" ")
        })
    }

    pub(super) fn habit(&self) -> Option<Diagnostic> {
        let (before, after) = (&self.text[..self.found.start], &self.text[self.found.end..]);
        let in_expression = self.expected.has(Rule::plus);
        let at_start = self.expected.has(Rule::clause);
        let after_argument = self.expected.has(Rule::power) && !in_expression;
        let is_digit = |c: char| c.is_ascii_digit();
        let (message, hint, fix) = match self.word() {
            "}" if self.expected.has(Rule::end_quote) => {
                ("this `}` ends no expression", "write `}}` for a brace itself", Some("}}"))
            }
            "else" if at_start => {
                ("this `else` does not follow a `}`", "write `} else {` on one line", None)
            }
            "{" if at_start => {
                ("this `{` belongs to no statement", "move it to the end of the line above", None)
            }
            "=" if in_expression => ("`=` does not compare", "write `==`", Some("==")),
            "<>" => ("`<>` is not an operator", "write `!=`", Some("!=")),
            "&&" | "&" => ("this operator is a word", "write `and`", Some("and")),
            "||" | "|" => ("this operator is a word", "write `or`", Some("or")),
            "!" if !at_start => ("this operator is a word", "write `not`", Some("not ")),
            "*" if before.ends_with('*') => ("`**` is not an operator", "write `^`", None),
            "//" => ("`//` does not start a comment", "write `#`", Some("#")),
            "/" if before.ends_with('/') => ("`//` does not start a comment", "write `#`", None),
            ";" => {
                ("`;` does not end a statement", "put each statement on a line of its own", None)
            }
            "/" | "-" if at_start && after.starts_with(['*', '-']) => {
                ("this does not start a comment", "put `#` before each line of it", None)
            }
            "\\" if after.trim().is_empty() => {
                ("`\\` does not join lines", "keep the statement on one line", None)
            }
            "'" if after.starts_with("''") => {
                ("a literal goes in double quotes", "write `\"\"\"` at each end", None)
            }
            "'" => ("text goes in double quotes", "write `\"text\"`", None),
            "+" | "-" | "*" | "/" if after.starts_with('=') || after == "+" => {
                ("there is no operator that also assigns", "write `n = n + 1`", None)
            }
            "," if self.expected.has(Rule::close) && !self.expected.has(Rule::comma) => {
                ("parentheses hold one value", "write arguments side by side, as in `xy 3 4`", None)
            }
            "(" if in_expression
                && before.ends_with(is_letter)
                && !self.expected.has(Rule::up_to) =>
            {
                (
                    "a call has no value",
                    "make it a statement, and have the procedure assign to a top-level variable",
                    None,
                )
            }
            "=" if self.expected.may_end() && before.contains(" cell ") => (
                "`cell` only asks",
                "set a cell with `board B xy X Y add rle \"o!\"`, or clear it with `erase`",
                None,
            ),
            word if !word.is_empty() && self.expected.has(Rule::ON) && word.len() > 3 => {
                ("`echo` is only `on` or `off`", "write a line with `print \"TEXT\"`", None)
            }
            word if word.starts_with('"') && self.expected.has(Rule::PATTERN) => {
                ("text is not a source of cells", "put `rle`, `file` or `apgcode` before it", None)
            }
            _ if self.previous_word() == "until" => (
                "a step only runs `until stable`",
                "for another goal write `repeat N {`, then `step board B` and `if … { break }`",
                None,
            ),
            "," if after_argument => (
                "arguments are not separated by commas",
                "put spaces between them; a long number is written `1_000`",
                None,
            ),
            "." if before.ends_with(is_digit) && after.starts_with(is_digit) => {
                ("numbers are whole", "write a whole number; a density is in percent", None)
            }
            "%" if after_argument && !after.trim_start().starts_with(is_digit) => {
                ("a density needs no `%`", "write the number alone", Some(""))
            }
            "+" | "-" | "*" | "/" | "%" if after_argument => (
                "arithmetic in an argument needs parentheses",
                "write it as in `(n + 1)`; a sign touches its number, as in `-1`",
                None,
            ),
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "matches" | "covers" | "contains"
                if self.expected.may_end() && !in_expression =>
            {
                ("a comparison is not a statement", "put `expect` or `print` before it", None)
            }
            word if word.starts_with(is_digit) && word.contains(char::is_alphabetic) => (
                "this is neither a number nor a name",
                "write numbers as `1_000` or `10^6`, and two as `3 4`",
                None,
            ),
            word if !word.is_empty()
                && self.expected.has(Rule::ELSE)
                && before.trim_end().ends_with('}') =>
            {
                (
                    "only `else` may follow a `}`",
                    "put the next statement on a line of its own",
                    None,
                )
            }
            word if in_expression
                && (self.expected.may_end() || self.expected.has(Rule::close_insertion))
                && word.starts_with(|c| c == ',' || c == '"' || is_letter(c))
                && !is_keyword(word)
                && !self.expected.has(Rule::POPULATION) =>
            {
                (
                    "there is more than one value here",
                    "put an operator between them, or join them as text: `\"{a} {b}\"`",
                    None,
                )
            }
            _ => return None,
        };
        let mistake = self.error(self.found.clone(), message).hint(hint);
        Some(fix.into_iter().fold(mistake, Diagnostic::fix))
    }
}
