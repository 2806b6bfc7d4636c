//! Every limit that a user can meet. `docs/limits.md` lists them.

use crate::diagnostic::{Code, Problem};

// Boards.

/// Cells along one side of a sized board.
pub const BOARD_SIDE: u32 = 1 << 30;
/// Cells in a sized board.
pub const BOARD_AREA: u64 = 1 << 32;
/// Bits in a coordinate or a step count, which bounds the depth of every quadtree.
pub const COORDINATE_BITS: usize = 4096;
/// Bytes in the text of a rule and its grid.
pub const RULE_BYTES: usize = 1000;

// Scripts.

/// Bytes in one script.
pub const SCRIPT_BYTES: usize = 128 << 20;
/// Words, numbers, signs and line ends in one script, which bounds the memory of its tree.
pub const SCRIPT_WORDS: usize = 1 << 24;
/// Blocks within blocks, brackets within brackets, and files included by included files.
pub const NESTING: usize = 100;
/// Words, numbers and signs in one statement. A literal counts as one.
pub const STATEMENT_WORDS: usize = 10_000;
/// Bits in an integer.
pub const INTEGER_BITS: usize = 1 << 20;
/// Errors and warnings that one check collects before it gives up.
pub const DIAGNOSTICS: usize = 10_000;

// Running scripts.

/// Calls in progress at once.
pub const CALL_DEPTH: usize = 10_000;
/// Blocks in progress at once, across all those calls.
pub const OPEN_BLOCKS: usize = 40_000;
/// Boards in existence at once.
pub const BOARDS: usize = 1 << 18;
/// Bytes in one text value.
pub const TEXT_BYTES: usize = 128 << 20;
/// Failures of one `expect` that are shown. Later ones are only counted.
pub const SHOWN_FAILURES: usize = 20;

// Pattern files.

/// Bytes in a pattern file that is read or written, before gzip.
pub const PATTERN_FILE_BYTES: usize = 512 << 20;
/// Live cells in a file of any format but macrocell, which does not list them.
pub const LISTED_CELLS: u64 = 1 << 30;
/// Bits in a run count, and in the offset of a cell from the corner of a file that lists cells.
pub const LISTED_OFFSET_BITS: u32 = 60;
/// Levels in a macrocell file: enough for any coordinate, on either side of 0.
pub const MACROCELL_DEPTH: usize = COORDINATE_BITS + 2;
/// Bytes of comments, name and author that are kept from a pattern file.
pub const NOTE_BYTES: usize = 16 << 20;
/// Digits in a position or generation that a file states.
pub const FILE_NUMBER_DIGITS: usize = 100_000;

// Analysis.

/// Generations that `period`, `apgcode` and `identify` wait for a pattern to come back.
pub const DEFAULT_PERIOD_SEARCH: u64 = 10_000;
/// Generations that `until stable` runs when the script gives no `limit`.
pub const DEFAULT_LIFESPAN_SEARCH: u64 = 100_000;
/// The greatest `limit` of `until stable`.
pub const LIFESPAN_SEARCH: u64 = 1 << 48;
/// The longest period of an object that `until stable` and `census` recognise.
pub const OBJECT_PERIOD: u64 = 1000;
/// Generations that `until stable` follows a spaceship round joined edges, if its `limit` is less.
pub const LAP: u64 = 1 << 17;
/// Occupied 64×64 squares in a pattern that is split into objects.
pub const ANALYSIS_TILES: usize = 1 << 22;
/// Bits in the width and height of a pattern that is split into objects.
pub const ANALYSIS_SPAN_BITS: usize = 56;
/// Live cells in the pattern that `contains` looks for.
pub const SOUGHT_CELLS: usize = 1 << 22;

// Games.

/// Moves in one game. The rules of chess end every game before 18,000.
pub const GAME_MOVES: usize = 20_000;
/// Bytes in a file of game records.
pub const RECORD_BYTES: usize = 128 << 20;

// Tests and watch mode.

/// Bytes of output that are kept for comparing.
pub const COMPARED_BYTES: usize = 64 << 20;
/// Lines that a diff compares, from the first that differs. Pass or fail depends on them all.
pub const DIFF_LINES: usize = 2_000_000;
/// Bytes of saves that one run keeps in memory instead of writing them.
pub const HELD_SAVE_BYTES: usize = 256 << 20;

// Pictures.

/// Cells in a board or window that is printed as text.
pub const PRINTED_AREA: u64 = 1 << 26;
/// Pixels along one side of a picture.
pub const IMAGE_SIDE: usize = 32_768;
/// Pixels in a picture, or in one frame.
pub const IMAGE_AREA: u64 = 1 << 28;
/// Frames in an animation.
pub const FRAMES: usize = 100_000;
/// Pixels in all the frames of an animation.
pub const ANIMATION_PIXELS: u64 = 1 << 35;
/// Generations in a plot to `.csv`.
pub const TABLE_GENERATIONS: usize = 10_000_000;

// The page of `life serve`.

/// Bytes in a request, and so in the script box.
pub const REQUEST_BYTES: usize = 1 << 20;
/// Time for a request to arrive and, unless `--timeout` is given, for its work.
pub const REQUEST_TIME: std::time::Duration = std::time::Duration::from_secs(10);
/// Memory for a request's work, unless `--max-memory` is given.
pub const REQUEST_MEMORY: usize = 1 << 30;
/// Bytes of output from one run.
pub const PAGE_OUTPUT_BYTES: usize = 4 << 20;
/// Diagnostics shown from one run.
pub const SHOWN_DIAGNOSTICS: usize = 100;
/// Pixels along a side of the canvas. A larger one is stretched.
pub const CANVAS_SIDE: u64 = 4096;

/// Threads that `--threads` may ask for.
pub const THREADS: usize = 1024;
/// Stack for any thread that runs scripts or walks quadtrees; the depth limits are set to fit it.
pub const STACK_BYTES: usize = 64 << 20;

/// The refusal for going past a limit, such as `exceeded("board area", "2^32 cells")`.
pub fn exceeded(name: &str, limit: impl std::fmt::Display) -> Problem {
    Problem::new(Code::Limit, format!("this is past the {name} limit of {limit}"))
}
