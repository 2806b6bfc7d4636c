//! Words for a line that the grammar refuses.
//!
//! The grammar only knows how far it got and what could have come next. Each guess below looks for
//! one kind of slip in that; the first that fits speaks, and [`Site::plain`] always fits.

use std::ops::Range;
use std::sync::Arc;

use super::expected::Expected;
use super::grammar::{self, Failure, Rule, is_keyword, is_letter, is_reserved};
use super::phrasebook::{self, SOURCES};
use crate::diagnostic::{Code, Diagnostic, SourceFile, Span, closest, one_of, quoted};

pub fn explain(file: &Arc<SourceFile>, line: Span, failure: &Failure) -> Diagnostic {
    let text = file.slice(line);
    let site = Site {
        file,
        start: line.start as usize,
        text,
        found: token_at(text, failure.at),
        previous: word_before(text, failure.at),
        expected: Expected(failure.expected.clone()),
    };
    let guesses = [
        Site::odd_character,
        Site::stray_cells,
        Site::stray_source,
        Site::borrowed_action,
        Site::late_position,
        Site::unquoted_text,
        Site::joined_sides,
        Site::joined_else_if,
        Site::query_first,
        Site::missing_board,
        Site::misspelt_previous,
        Site::missing_argument,
        Site::missing_mode,
        Site::misspelt,
        Site::unknown_statement,
        Site::reserved_name,
        Site::habit,
    ];
    guesses.iter().find_map(|guess| guess(&site)).unwrap_or_else(|| site.plain())
}

/// Where a line went wrong. The ranges are within `text`.
pub(super) struct Site<'a> {
    file: &'a Arc<SourceFile>,
    start: usize,
    pub text: &'a str,
    /// Empty at the end of the line.
    pub found: Range<usize>,
    /// Empty if no word comes just before.
    pub previous: Range<usize>,
    pub expected: Expected,
}

impl Site<'_> {
    /// `step 0`
    fn missing_board(&self) -> Option<Diagnostic> {
        let word = Some(self.word()).filter(|word| word.starts_with(is_letter))?;
        let mended = format!("board {word}");
        let is_source =
            SOURCES.contains(&word) || closest(word, self.expected.keywords()).is_some();
        if !self.expected.has(Rule::BOARD) || is_source || !self.is_mended_by(&self.found, &mended)
        {
            return None;
        }
        let write = |kind| quoted(format!("{} {kind} {word}", self.previous_word()).trim_start());
        let error = |wanted| {
            self.error(self.found.clone(), format!("expected {wanted} before {}", quoted(word)))
        };
        Some(if self.expected.has(Rule::PATTERN) && word.starts_with(char::is_alphabetic) {
            error("`board` or `pattern`").hint(format!(
                "write {} or {}",
                write("board"),
                write("pattern")
            ))
        } else if self.text.trim() == format!("step {word}")
            && word.parse().is_ok_and(|n: u64| n > 0)
        {
            error("a board").hint(format!("write `step board B {word}` for that many generations"))
        } else {
            error("`board`").hint(format!("write {}", write("board"))).fix(mended)
        })
    }

    /// `print population of board 0`: the query passes for a variable.
    fn query_first(&self) -> Option<Diagnostic> {
        let form = format!("board B {}", self.previous_word());
        let is_query = ["of", "("].contains(&self.word())
            && self.expected.has(Rule::plus)
            && phrasebook::phrases(self.previous_word()).any(|it| it.form.starts_with(&form));
        is_query.then(|| {
            self.error(self.previous.clone(), "a query comes after its board")
                .hint(format!("write `{form}`"))
        })
    }

    /// `stpe board 0`: the slip passes for a variable, and the grammar fails a word later.
    fn misspelt_previous(&self) -> Option<Diagnostic> {
        let word =
            Some(self.previous_word()).filter(|word| !word.is_empty() && !is_keyword(word))?;
        let expected = Expected::after(&self.text[..self.previous.start]);
        let meant = closest(word, expected.keywords())?;
        let starts_statement = expected.has(Rule::clause) && self.word().starts_with(is_letter);
        (starts_statement || self.is_mended_by(&self.previous, meant))
            .then(|| self.unknown_word(self.previous.clone(), meant))
    }

    /// `xy 1 add ...`: the keyword passes for a variable, and takes the place of an argument.
    fn missing_argument(&self) -> Option<Diagnostic> {
        let word = self.previous_word().to_lowercase();
        let missing = Expected::after(&self.text[..self.previous.start]);
        let is_argument = missing.has_any(&[
            Rule::x,
            Rule::y,
            Rule::width,
            Rule::height,
            Rule::count,
            Rule::amount,
            Rule::angle,
            Rule::path,
        ]);
        let wanted = self.expected.keywords().contains(&&*word) || word == "copy_from";
        (is_argument && wanted).then(|| {
            let message = format!("expected {} before `{word}`", missing.describe());
            self.with_usage(self.error(self.previous.clone(), message), self.previous.start)
        })
    }

    fn misspelt(&self) -> Option<Diagnostic> {
        let word = Some(self.word()).filter(|word| word.starts_with(char::is_alphabetic))?;
        let meant = closest(word, self.expected.keywords()).filter(|_| !is_keyword(word))?;
        Some(self.unknown_word(self.found.clone(), meant))
    }

    fn unknown_statement(&self) -> Option<Diagnostic> {
        let is_update = self.text[self.found.end..].starts_with(['=', '+']);
        if !self.expected.has(Rule::assign) || !self.expected.has(Rule::open) || is_update {
            return None;
        }
        let word = self.previous_word();
        let hint = match phrasebook::phrases(word).next().filter(|_| word.len() > 1) {
            Some(phrase) => format!("the form is `{}`", phrase.form),
            None => match word {
                "while" | "loop" => "loop with `repeat N { ... }`, and leave with `break`".into(),
                "def" | "fn" | "func" | "function" => "write `define NAME(...) { ... }`".into(),
                "var" | "const" | "set" => "write `let NAME = VALUE`".into(),
                "assert" => "write `expect CONDITION`".into(),
                "import" | "use" => "write `include \"FILE\"`".into(),
                "run" | "next" => "write `step board B [N]`".into(),
                "show" | "display" | "draw" => "`board B` alone prints the board".into(),
                "end" | "done" | "endif" => "a block goes between `{` and `}`".into(),
                "elif" | "elsif" | "elseif" => "write `} else if CONDITION {` on one line".into(),
                "return" | "exit" | "quit" => "put what should be skipped in an `if`; \
                                               a result goes in a top-level variable"
                    .into(),
                _ => "a statement starts with a word such as `board`, `step` or `print`; \
                      a call needs parentheses"
                    .into(),
            },
        };
        let message = format!("no statement starts with {}", quoted(word));
        Some(self.error(self.previous.clone(), message).hint(hint))
    }

    fn reserved_name(&self) -> Option<Diagnostic> {
        let name = match self.word() {
            "=" if self.text[..self.previous.start].trim().is_empty() => self.previous.clone(),
            _ if self.expected.has(Rule::new_name) => self.found.clone(),
            _ => return None,
        };
        let word = Some(&self.text[name.clone()]).filter(|word| is_reserved(word))?;
        let hint = match word {
            "board"
                if self.expected.has(Rule::new_name) && self.text[..name.start].contains('(') =>
            {
                "name the parameter alone, as in `define f(b)`, and use it as `board b`".to_owned()
            }
            _ => format!("choose another name, such as `my_{word}`"),
        };
        Some(self.error(name, format!("`{word}` is a reserved word")).hint(hint))
    }

    fn plain(&self) -> Diagnostic {
        let found = quoted(self.word());
        if self.expected.has(Rule::CLONE) {
            let hint = match self.word() {
                "-" => "a board's name is one word of letters, digits and `_`",
                "set" => "set one cell with `board B xy X Y add rle \"o!\"`",
                word if word.starts_with('"') => "rows of cells go between `\"\"\"` and `\"\"\"`",
                _ => "try `size`, `rule`, `add pattern NAME`, `load`, `save` or `population`",
            };
            return self
                .error(self.found.clone(), format!("a board has no setting or query {found}"))
                .hint(hint);
        }
        if self.expected.has(Rule::clause) {
            return self
                .error(self.found.clone(), format!("no statement starts with {found}"))
                .hint("a statement starts with a word such as `board`, `step` or `print`");
        }
        let wanted = self.expected.describe();
        let mistake = if self.found.is_empty() {
            let end = self.text[..self.found.start].trim_end().len();
            self.error(end..end, format!("expected {wanted}, but the line ends"))
        } else if self.expected.may_end() {
            self.error(
                self.found.clone(),
                format!("expected the end of the statement, found {found}"),
            )
        } else {
            self.error(self.found.clone(), format!("expected {wanted}, found {found}"))
        };
        self.with_usage(mistake, self.found.start)
    }

    /// Adds the forms of the last keyword before `end`.
    fn with_usage(&self, mistake: Diagnostic, end: usize) -> Diagnostic {
        let keyword = self.last_keyword(end).unwrap_or_default();
        let mut forms: Vec<_> = phrasebook::phrases(keyword).map(|phrase| phrase.form).collect();
        // `about` belongs to `rotate` and to `flip`: the line says which.
        let is_begun = |form: &&str| {
            let mut words = form.split(' ').filter(|word| is_keyword(word) && *word != "board");
            words.next().is_some_and(|word| self.text.contains(word))
        };
        if forms.iter().any(is_begun) {
            forms.retain(is_begun);
        }
        let forms: Vec<_> = forms.iter().map(|form| format!("`{form}`")).collect();
        let follows_source = self.expected.has(Rule::ROTATE)
            && self.expected.may_end()
            && self.word().starts_with(|c| c == '.' || char::is_alphabetic(c));
        mistake.hint(match &forms[..] {
            _ if follows_source && self.expected.has(Rule::MATCHES) => {
                "ask, as in `board B population`, or compare cells with `==`, `matches`, `covers` \
                 or `contains`"
                    .into()
            }
            _ if follows_source => "a source's name is one word, and only `rect`, `rotate`, \
                                    `flip`, `shift` and `after` may follow it"
                .into(),
            _ if self.expected.has(Rule::board_number) => "write `board 0` or `board main`".into(),
            _ if self.expected.has(Rule::plus) && self.expected.has(Rule::close) => {
                "close the parenthesis with `)`; a `,` goes between the arguments of a call".into()
            }
            [] if self.found.is_empty() => "a statement stays on one line".into(),
            [] => "write `NAME = EXPRESSION` to assign, or `NAME(ARGUMENT, ...)` to call".into(),
            forms => format!("the form is {}", one_of(forms)),
        })
    }

    /// Passes over `board`, and over names that are only spelt like keywords.
    fn last_keyword(&self, end: usize) -> Option<&str> {
        const MOST_TRIES: usize = 4;
        let last_word = |end: usize| {
            let end = self.text[..end].trim_end_matches(|c| !is_letter(c)).len();
            Some(word_before(self.text, end)).filter(|word| !word.is_empty())
        };
        std::iter::successors(last_word(end), |word| last_word(word.start))
            .map(|range| (range.start, &self.text[range]))
            .filter(|(_, word)| !word.eq_ignore_ascii_case("board") && is_keyword(word))
            .take(MOST_TRIES)
            .find(|(start, word)| {
                Expected::after(&self.text[..*start]).keywords().contains(&&*word.to_lowercase())
            })
            .map(|(_, word)| word)
    }

    fn unknown_word(&self, range: Range<usize>, meant: &str) -> Diagnostic {
        let word = &self.text[range.clone()];
        self.error(range, format!("unknown word {}", quoted(word))).suggest(word, [meant])
    }

    /// Whether the grammar gets past the failure once `range` is replaced.
    fn is_mended_by(&self, range: &Range<usize>, replacement: &str) -> bool {
        let mended = [&self.text[..range.start], replacement, &self.text[range.end..]].concat();
        let left = self.text.len() - self.found.start;
        grammar::tokenize(&mended).err().is_none_or(|failure| mended.len() - failure.at < left)
    }

    pub fn word(&self) -> &str {
        &self.text[self.found.clone()]
    }

    pub fn previous_word(&self) -> &str {
        &self.text[self.previous.clone()]
    }

    pub fn error(&self, range: Range<usize>, message: impl Into<String>) -> Diagnostic {
        let span = Span::from(self.start + range.start..self.start + range.end);
        Diagnostic::error(Code::Syntax, message).at(self.file, span)
    }
}

/// The word, text or sign at `at`; nothing if a comment starts there.
fn token_at(text: &str, at: usize) -> Range<usize> {
    let rest = &text[at..];
    let length = match rest.chars().next() {
        None | Some('#') => 0,
        Some('"') if rest.starts_with("\"\"\"") => 3,
        Some('"') => rest[1..].find('"').map_or(1, |end| end + 2),
        Some(c) if is_letter(c) => rest.find(|c| !is_letter(c)).unwrap_or(rest.len()),
        Some(_)
            if ["==", "!=", "<=", ">=", "&&", "||", "//", "<>"]
                .iter()
                .any(|it| rest.starts_with(it)) =>
        {
            2
        }
        Some(c) => c.len_utf8(),
    };
    at..at + length
}

fn word_before(text: &str, at: usize) -> Range<usize> {
    let before = text[..at].trim_end();
    before.trim_end_matches(is_letter).len()..before.len()
}
