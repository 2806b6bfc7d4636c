//! Tests of the real binary that need nothing but Rust.

mod check;
mod embed;
#[cfg(unix)]
mod faults;
mod games;
mod golden;
mod init;
mod manual;
mod pattern_files;
mod patterns;
mod fmt;
mod lsp;
mod run;
mod sandbox;
#[path = "../support/mod.rs"]
mod support;
mod watch;
