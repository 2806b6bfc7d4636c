//! Tests of the real binary that need nothing but Rust.

mod architecture;
mod check;
mod embed;
#[cfg(unix)]
mod expect;
mod faults;
mod fmt;
mod games;
mod golden;
mod init;
mod limits;
mod lsp;
mod manual;
mod pattern_files;
mod patterns;
mod run;
mod sandbox;
#[path = "../support/mod.rs"]
mod support;
mod watch;

mod pictures;
mod play;
mod repl;
mod serve;
