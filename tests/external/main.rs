//! Suites that need the reference data, bgolly or Chromium: `cargo test --test external`.

mod analysis;
mod conformance;
mod games;
mod mistakes;
mod patterns;
#[path = "../support/mod.rs"]
mod support;

mod page;
