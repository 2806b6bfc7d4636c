//! Random RLE files, made without the program that is being timed.

use std::fmt::Write;

use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Copy)]
pub struct Soup {
    pub width: u64,
    pub height: u64,
    pub seed: u64,
    pub rule: &'static str,
    /// `:T` or `:P` for a grid of the soup's size, or nothing.
    pub grid: &'static str,
}

impl Soup {
    /// Half of the cells are alive.
    pub fn rle(&self) -> String {
        let Self { width, height, seed, rule, grid } = *self;
        let size = if grid.is_empty() { String::new() } else { format!("{width},{height}") };
        let mut text = format!("x = {width}, y = {height}, rule = {rule}{grid}{size}\n");
        let symbols = if rule.matches('/').count() > 1 { ['.', 'A'] } else { ['b', 'o'] };
        let mut line_start = text.len();
        for y in 0..height {
            let state =
                |x: u64| (xxh3_64_with_seed(&(y * width + x).to_le_bytes(), seed) & 1) as usize;
            let row: Vec<_> = (0..width).map(state).collect();
            for run in row.chunk_by(|a, b| a == b) {
                if text.len() - line_start > 66 {
                    text.push('\n');
                    line_start = text.len();
                }
                if run.len() > 1 {
                    let _ = write!(text, "{}", run.len());
                }
                text.push(symbols[run[0]]);
            }
            text.push(if y + 1 < height { '$' } else { '!' });
        }
        text + "\n"
    }
}
