//! Game of Life boards as code.

#![allow(dead_code, unused_imports)]

mod analysis;
mod board;
mod budget;
mod check;
mod cli;
mod diagnostic;
mod engine;
mod formats;
mod games;
mod golden;
mod interp;
mod limits;
mod pattern;
mod render;
mod rule;
mod syntax;
#[cfg(test)]
mod testing;

pub use cli::main;
