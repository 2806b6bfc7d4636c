//! The grammar's verdict on one line, in a form that is cheap to keep and to walk.

use std::sync::LazyLock;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use rustc_hash::FxHashSet;

use crate::diagnostic::Span;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/life.pest"]
struct Grammar;

/// A match of one rule. It is followed by the matches inside it.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub rule: Rule,
    /// Counted from the start of the line.
    span: Span,
    descendants: u32,
}

/// The furthest that the grammar got with a line, and what could have come next.
pub struct Failure {
    pub at: usize,
    pub expected: Vec<Rule>,
}

pub fn tokenize(line: &str) -> Result<Vec<Token>, Failure> {
    let pairs = Grammar::parse(Rule::line, line).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        match error.variant {
            ErrorVariant::ParsingError { positives, .. } => Failure { at, expected: positives },
            ErrorVariant::CustomError { .. } => Failure { at, expected: Vec::new() },
        }
    })?;
    let mut tokens = Vec::new();
    let mut open = Vec::new();
    for event in pairs.tokens() {
        match event {
            pest::Token::Start { rule: Rule::EOI, .. } => break,
            pest::Token::Start { rule, pos } => {
                open.push(tokens.len());
                tokens.push(Token { rule, span: Span::from(pos.pos()..pos.pos()), descendants: 0 });
            }
            pest::Token::End { pos, .. } => {
                let index = open.pop().expect("pest ends only what it has started");
                let descendants = tokens.len() - index - 1;
                // A rule's own end would take in the spaces before an absent optional part.
                let last = tokens.last().filter(|_| descendants > 0);
                tokens[index].span.end = last.map_or(pos.pos() as u32, |last| last.span.end);
                tokens[index].descendants = descendants as u32;
            }
        }
    }
    Ok(tokens)
}

/// What the grammar would accept after `start`, if nothing in `start` is wrong.
pub fn expected_after(start: &str) -> Vec<Rule> {
    // Only text, comments and moves take a backtick. A move cannot take the bracket.
    match tokenize(&format!("{start}`")).err().or_else(|| tokenize(&format!("{start})")).err()) {
        Some(failure) if failure.at == start.len() => failure.expected,
        _ => Vec::new(),
    }
}

/// A token at its place in a script.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub rule: Rule,
    pub span: Span,
    pub children: Nodes<'a>,
}

/// Nodes that stand side by side.
#[derive(Clone, Copy)]
pub struct Nodes<'a> {
    tokens: &'a [Token],
    line_start: u32,
}

impl<'a> Nodes<'a> {
    pub fn new(tokens: &'a [Token], line_start: u32) -> Self {
        Self { tokens, line_start }
    }

    pub fn peek(&self) -> Option<Rule> {
        self.tokens.first().map(|token| token.rule)
    }

    /// The next node, where the grammar says that there is one.
    pub fn pop(&mut self) -> Node<'a> {
        self.next().expect("the grammar requires another part here")
    }

    /// The next node, if it is a match of `rule`.
    pub fn accept(&mut self, rule: Rule) -> Option<Node<'a>> {
        (self.peek() == Some(rule)).then(|| self.pop())
    }
}

impl<'a> Iterator for Nodes<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        let (token, rest) = self.tokens.split_first()?;
        let (inside, after) = rest.split_at(token.descendants as usize);
        self.tokens = after;
        let Span { start, end } = token.span;
        let span = Span { start: self.line_start + start, end: self.line_start + end };
        Some(Node { rule: token.rule, span, children: Self { tokens: inside, ..*self } })
    }
}

impl Rule {
    /// The word, if this rule is a keyword.
    pub fn keyword(self) -> Option<&'static str> {
        static KEYWORDS: LazyLock<Vec<Option<String>>> = LazyLock::new(|| {
            let mut keywords = vec![None; Rule::all_rules().len() + 1];
            for &rule in Rule::all_rules().iter().filter(|&&rule| rule != Rule::WHITESPACE) {
                let name = format!("{rule:?}");
                keywords[rule as usize] = Some(name.to_lowercase()).filter(|word| *word != name);
            }
            keywords
        });
        KEYWORDS[self as usize].as_deref()
    }
}

pub fn is_keyword(word: &str) -> bool {
    /// A word that is short enough to be a keyword, in lower case, as one number.
    fn packed(word: &str) -> Option<u128> {
        let pack = |packed, byte: u8| packed << 8 | u128::from(byte.to_ascii_lowercase());
        (word.len() <= size_of::<u128>()).then(|| word.bytes().fold(0, pack))
    }
    static KEYWORDS: LazyLock<FxHashSet<u128>> = LazyLock::new(|| {
        Rule::all_rules().iter().filter_map(|rule| packed(rule.keyword()?)).collect()
    });
    packed(word).is_some_and(|word| KEYWORDS.contains(&word))
}

pub fn is_reserved(word: &str) -> bool {
    Grammar::parse(Rule::reserved, word).is_ok()
}

/// Whether `c` may be part of a name.
pub fn is_letter(c: char) -> bool {
    c == '_'
        || if c.is_ascii() { c.is_ascii_alphanumeric() } else { pest::unicode::XID_CONTINUE(c) }
}
