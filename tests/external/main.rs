//! Suites that need the reference data, bgolly or Chromium: `cargo test --test external`.

mod conformance;
#[path = "../support/mod.rs"]
mod support;
