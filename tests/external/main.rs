//! Suites that need the reference data, bgolly or Chromium: `cargo test --test external`.

mod conformance;
mod games;
mod patterns;
#[path = "../support/mod.rs"]
mod support;
