//! Tests of the real binary that need nothing but Rust.

mod embed;
mod pattern_files;
mod patterns;
mod run;
mod sandbox;
#[path = "../support/mod.rs"]
mod support;
