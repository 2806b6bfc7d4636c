//! How each keyword is used and what it does: the text of hints, hovers and completions.

use super::grammar::is_letter;

/// One way to use a keyword.
pub struct Phrase {
    /// Capitals stand for arguments, and square brackets for what may be left out.
    pub form: &'static str,
    pub meaning: &'static str,
}

pub const STATEMENTS: &[&str] = &[
    "animate", "board", "break", "census", "continue", "define", "echo", "expect", "for",
    "identify", "if", "include", "let", "local", "plot", "print", "repeat", "rewind", "step",
    "tally",
];

pub const SOURCES: &[&str] = &["board", "pattern", "file", "rle", "apgcode", "random"];

/// Each line is `keywords | form | meaning`.
const PHRASES: &str = include_str!("phrasebook.txt");

/// The ways to use `keyword`, the commonest first.
pub fn phrases(keyword: &str) -> impl Iterator<Item = Phrase> {
    PHRASES.lines().filter_map(move |line| {
        let (keywords, rest) = line.split_once(" | ")?;
        keywords.split_ascii_whitespace().find(|it| it.eq_ignore_ascii_case(keyword))?;
        let (form, meaning) = rest.split_once(" | ")?;
        Some(Phrase { form: form.trim_end(), meaning })
    })
}

pub fn starts_statement(line: &str) -> bool {
    let line = line.trim_start();
    let mut words = STATEMENTS.iter();
    words.any(|word| {
        line.split_at_checked(word.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(word) && !rest.starts_with(is_letter)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::super::grammar::{Rule, expected_after, is_reserved};
    use super::*;

    #[test]
    fn every_keyword_has_a_phrase_that_shows_it() {
        for keyword in Rule::all_rules().iter().filter_map(|rule| rule.keyword()) {
            let shows =
                |phrase: Phrase| phrase.form.split(|c| !is_letter(c)).any(|it| it == keyword);
            assert!(phrases(keyword).any(shows), "{keyword}");
        }
    }

    #[test]
    fn the_lists_agree_with_the_grammar() {
        let keywords =
            |rules: &[Rule]| rules.iter().filter_map(|it| it.keyword()).collect::<Vec<_>>();
        let mut sources = SOURCES.to_vec();
        sources.sort_unstable();
        assert_eq!(keywords(&expected_after("board 0 add ")), sources);

        let mut reserved =
            [STATEMENTS, &SOURCES[1..], &["and", "or", "not", "else", "in"]].concat();
        reserved.sort_unstable();
        let mut all = keywords(Rule::all_rules());
        all.retain(|word| is_reserved(word));
        assert_eq!(all, reserved);
    }
}
