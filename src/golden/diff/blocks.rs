//! Finds the printed boards in an output, so that each is compared as one thing.

use dashu_int::IBig;

/// A printed board or a single line, without its last line end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block<'a>(pub &'a str);

/// The cells of a printed board.
pub struct Grid<'a> {
    /// Given only by an unbounded board.
    pub corner: Option<[IBig; 2]>,
    pub width: usize,
    pub rows: Vec<&'a [u8]>,
}

pub fn blocks(mut text: &str) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    while !text.is_empty() {
        let length = match Grid::read(text) {
            Some((_, length)) => length,
            None => text.find('\n').unwrap_or(text.len()),
        };
        blocks.push(Block(&text[..length]));
        text = text.get(length + 1..).unwrap_or("");
    }
    blocks
}

impl<'a> Block<'a> {
    pub fn is_board(self) -> bool {
        self.0.contains('\n')
    }

    pub fn grid(self) -> Option<Grid<'a>> {
        Grid::read(self.0).map(|(grid, _)| grid)
    }

    pub fn lines(self) -> impl Iterator<Item = &'a str> {
        self.0.split('\n')
    }
}

impl<'a> Grid<'a> {
    /// The board at the start of `text`, and its length in bytes.
    fn read(text: &'a str) -> Option<(Self, usize)> {
        let mut lines = text.split('\n');
        let top = lines.next()?;
        let (edge, corner) = match top.split_once(" xy ") {
            Some((edge, corner)) => (edge, Some(corner)),
            None => (top, None),
        };
        let dashes = edge.strip_prefix('+')?.strip_suffix('+')?;
        if dashes.bytes().any(|byte| byte != b'-') {
            return None;
        }
        let corner = match corner.map(|corner| corner.split_once(' ')) {
            Some(Some((x, y))) => Some([coordinate(x)?, coordinate(y)?]),
            Some(None) => return None,
            None => None,
        };
        let mut grid = Self { corner, width: dashes.len(), rows: Vec::new() };
        let mut length = top.len();
        for line in lines {
            length += 1 + line.len();
            if line == edge {
                return Some((grid, length));
            }
            let row = line.strip_prefix('|')?.strip_suffix('|')?;
            if row.len() != grid.width || !row.bytes().all(|byte| byte.is_ascii_graphic()) {
                return None;
            }
            grid.rows.push(row.as_bytes());
        }
        None
    }
}

fn coordinate(text: &str) -> Option<IBig> {
    (text.len() <= crate::limits::COORDINATE_BITS).then(|| text.parse().ok())?
}
