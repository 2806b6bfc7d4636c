//! Pattern files and rules, checked against real collections and against bgolly.

mod collection;
mod lifewiki;
#[cfg(target_os = "linux")]
mod limits;
mod odd;
mod oracle;
mod rules;
