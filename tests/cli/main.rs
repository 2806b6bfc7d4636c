//! Tests of the real binary that need nothing but Rust.

#[path = "../support/mod.rs"]
mod support;
