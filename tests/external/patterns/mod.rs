//! Pattern files and rules, checked against real collections and against bgolly.

mod collection;
mod lifewiki;
mod odd;
mod oracle;
mod rules;
