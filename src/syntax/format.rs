//! The one style of writing a script.
//!
//! Only the spaces between words, blank lines and the case of keywords ever change. Lines are
//! neither split nor joined, and comments, text and the rows of literals stay as they are.

use std::sync::Arc;

use super::grammar::{Node, Rule};
use super::lines::Lines;
use super::parse;
use crate::budget::Cancel;
use crate::diagnostic::{Diagnostic, SourceFile};

const INDENT: &str = "    ";

/// The script in the canonical style, or its mistakes if it is not well formed.
pub fn format(file: &Arc<SourceFile>) -> Result<String, Vec<Diagnostic>> {
    let mistakes = parse(file, &Cancel::default()).mistakes;
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let mut writer = Writer { file, out: String::new(), depth: 0, last: None };
    let mut blank_line = false;
    for line in Lines::new(file) {
        let Some(first) = line.nodes().next() else {
            blank_line = true;
            continue;
        };
        let closes = first.children.peek() == Some(Rule::close_block);
        let follows_opening = writer.last.take().is_none_or(|last| last == Rule::open_block);
        if std::mem::take(&mut blank_line) && !closes && !follows_opening {
            writer.out.push('\n');
        }
        writer.out.extend(std::iter::repeat_n(INDENT, writer.depth - usize::from(closes)));
        line.nodes().for_each(|node| writer.write(node));
        writer.out.push('\n');
    }
    Ok(writer.out)
}

struct Writer<'a> {
    file: &'a SourceFile,
    out: String,
    depth: usize,
    /// The last word written on this line, or its comment if it has no words.
    last: Option<Rule>,
}

impl Writer<'_> {
    fn write(&mut self, node: Node) {
        if node.rule == Rule::group {
            // Unlike the parenthesis of a call, this one does not touch a name before it.
            self.last = self.last.map(|last| if last == Rule::name { Rule::number } else { last });
        }
        if node.children.peek().is_some() && node.rule != Rule::text {
            return node.children.for_each(|child| self.write(child));
        }
        self.out += self.last.map_or("", |last| gap(last, node.rule));
        self.out += node.rule.keyword().unwrap_or_else(|| self.file.slice(node.span).trim_end());
        match node.rule {
            Rule::open_block => self.depth += 1,
            Rule::close_block => self.depth -= 1,
            Rule::comment if self.last.is_some() => return,
            _ => {}
        }
        self.last = Some(node.rule);
    }
}

fn gap(left: Rule, right: Rule) -> &'static str {
    use Rule::*;
    match (left, right) {
        (_, comment) => "  ",
        (open | sign | negate | power | through | up_to, _)
        | (_, close | comma | power | through | up_to)
        | (name | new_name, open)
        | (open_block, close_block) => "",
        _ => " ",
    }
}
