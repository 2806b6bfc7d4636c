//! Showing cells to people: as text, and as pictures.

pub mod text;
