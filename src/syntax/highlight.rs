//! What each word of a script is, for an editor to colour.

use std::sync::Arc;

use super::grammar::{Node, Rule};
use super::lines::Lines;
use crate::diagnostic::{SourceFile, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Keyword,
    Comment,
    Number,
    /// Text, a literal, or a bare rule, theme or move.
    Text,
    Operator,
    Variable,
    Procedure,
    Board,
    Tally,
    Pattern,
}

/// The words of every well-formed line, in order. Only a literal's span can hold a line end.
pub fn highlight(file: &Arc<SourceFile>) -> Vec<(Span, Highlight)> {
    let mut words = Vec::new();
    for line in Lines::new(file) {
        line.nodes().for_each(|node| visit(node, &mut words));
    }
    words
}

fn visit(node: Node, words: &mut Vec<(Span, Highlight)>) {
    use Rule::*;
    let highlight = match node.rule {
        pattern if node.children.peek() == Some(bare_name) => Highlight::Pattern,
        _ if node.children.peek().is_some() => {
            if node.rule == text {
                words.push((Span { end: node.span.start + 1, ..node.span }, Highlight::Text));
            }
            let first = words.len();
            for child in node.children {
                if child.rule == open && node.rule == clause && words.len() > first {
                    words.last_mut().into_iter().for_each(|callee| callee.1 = Highlight::Procedure);
                }
                visit(child, words);
            }
            return;
        }
        _ if node.rule.keyword().is_some() => Highlight::Keyword,
        comment => Highlight::Comment,
        number | board_number => Highlight::Number,
        literal | characters | end_quote | bare_name | bare_rule | bare_move => Highlight::Text,
        name | new_name => Highlight::Variable,
        board_name => Highlight::Board,
        tally_name => Highlight::Tally,
        open | close | comma | open_block | close_block => return,
        _ => Highlight::Operator,
    };
    words.push((node.span, highlight));
}
