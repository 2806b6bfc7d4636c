//! Suites that need the reference data, bgolly or Chromium: `cargo test --test external`.

#[path = "../support/mod.rs"]
mod support;
