//! What may come next in a line, in our words rather than the grammar's.

use super::grammar::{self, Rule};
use super::phrasebook::{SOURCES, STATEMENTS};
use crate::diagnostic::one_of;

pub struct Expected(pub(super) Vec<Rule>);

/// A kind of name that may come next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Board,
    Variable,
    Procedure,
    Tally,
    Pattern,
    Path,
    Script,
}

impl Expected {
    /// What may follow `start`, which is the beginning of a line up to the beginning of a word.
    pub fn after(start: &str) -> Self {
        Self(grammar::expected_after(start))
    }

    pub fn keywords(&self) -> Vec<&'static str> {
        let mut keywords: Vec<_> = self.0.iter().filter_map(|rule| rule.keyword()).collect();
        if self.has(Rule::clause) {
            keywords.extend(STATEMENTS);
        }
        if self.has_any(&[Rule::expression, Rule::condition, Rule::operand]) {
            keywords.extend(SOURCES.iter().chain(&["not"]));
        }
        keywords.sort_unstable();
        keywords.dedup();
        keywords
    }

    pub fn allows(&self, slot: Slot) -> bool {
        use Rule::*;
        self.has_any(match slot {
            Slot::Board => &[board_name],
            Slot::Variable => &[
                clause, name, expression, condition, x, y, width, height, count, amount, angle,
                path, string,
            ],
            Slot::Procedure => &[clause],
            Slot::Tally => &[tally_name],
            Slot::Pattern => &[pattern],
            Slot::Path => &[path],
            Slot::Script => return self.0 == [text],
        })
    }

    pub(super) fn has(&self, rule: Rule) -> bool {
        self.0.contains(&rule)
    }

    pub(super) fn has_any(&self, rules: &[Rule]) -> bool {
        rules.iter().any(|&rule| self.has(rule))
    }

    /// Whether what came before is a whole statement.
    pub(super) fn may_end(&self) -> bool {
        self.has(Rule::EOI)
    }

    /// Such as "a height" or "`dead` or `wrap`". Operators and options are left out if something
    /// is needed whether or not they come.
    pub(super) fn describe(&self) -> String {
        const MOST_CHOICES: usize = 5;
        if let Some(thing) = self.0.iter().find_map(|&rule| noun(rule)) {
            return thing.to_owned();
        }
        if self.allows(Slot::Script) {
            return "the name of a script in quotes".to_owned();
        }
        if self.has(Rule::PATTERN) {
            return "a source of cells, such as `board S` or `pattern glider`".to_owned();
        }
        let mut choices: Vec<_> = self.0.iter().filter_map(|&rule| sign(rule)).collect();
        if choices.is_empty() {
            choices = self.keywords();
        }
        if choices.is_empty() || choices.len() > MOST_CHOICES {
            return "a query, such as `population`".to_owned();
        }
        one_of(&choices.iter().map(|choice| format!("`{choice}`")).collect::<Vec<_>>())
    }
}

fn noun(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::clause => "a statement",
        Rule::condition => "a condition",
        Rule::expression | Rule::operand | Rule::number => "a value",
        Rule::x => "a number for x",
        Rule::y => "a number for y",
        Rule::width => "a width",
        Rule::height => "a height",
        Rule::count | Rule::amount => "a number",
        Rule::angle => "an angle",
        Rule::path => "a file name in quotes",
        Rule::string => "text in quotes",
        Rule::rule_text => "a rule",
        Rule::pattern => "the name of a pattern",
        Rule::theme => "the name of a theme",
        Rule::game_move => "a move",
        Rule::new_name => "a name",
        Rule::board_number => "a board's number or name",
        Rule::board_name => "a name for the board",
        Rule::tally_name => "the name of a tally",
        _ => return None,
    })
}

fn sign(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::open_block => "{",
        Rule::close_insertion => "}",
        Rule::open => "(",
        Rule::close => ")",
        Rule::comma => ",",
        Rule::assign => "=",
        Rule::through => "..=",
        Rule::up_to => "..",
        Rule::TO => "to",
        _ => return None,
    })
}
