//! Loading and saving patterns, and the sources that are written in a pattern format.

use super::{BoardId, Machine, Result};
use crate::board::Board;
use crate::diagnostic::{Code, Problem};
use crate::pattern::Cells;
use crate::rule::Rule;
use crate::syntax::{Expr, PictureOptions};

impl Machine<'_> {
    /// Reads through `host`, at `file.resolve(name)`, and ends in `become_file`.
    pub fn load(&mut self, _id: BoardId, _path: &Expr) -> Result<()> {
        Err(unsupported().into())
    }

    /// Makes a board into the one that a file holds.
    fn become_file(&mut self, id: BoardId, file: Board, names_rule: bool) -> Result<()> {
        let (rule, names_grid) = (file.rule, !file.grid.is_unbounded());
        self.session.boards.afford(&file.cells, self.budget)?;
        let warnings = self.whole_life(id)?.load(file, names_rule)?;
        if names_grid {
            self.note_size(id);
        }
        self.warn_all(warnings)?;
        self.explain_b0(&rule)
    }

    /// Saves through `write_file`, unless `save_picture` takes the name.
    pub fn save(
        &mut self,
        id: BoardId,
        path: &Expr,
        options: Option<&PictureOptions>,
    ) -> Result<()> {
        let (board, name) = (self.whole_life(id)?.board().clone(), self.text(path)?);
        if self.save_picture(&board, &name, options)? {
            return Ok(());
        }
        Err(unsupported().into())
    }

    /// The cells, and the rule if the file names one.
    pub fn file_source(&mut self, _path: &Expr) -> Result<(Cells, Option<Rule>)> {
        Err(unsupported().into())
    }

    pub fn rle_source(&mut self, _text: &Expr) -> Result<(Cells, Option<Rule>)> {
        Err(unsupported().into())
    }

    pub fn apgcode_source(&mut self, _code: &Expr) -> Result<Cells> {
        Err(unsupported().into())
    }

    /// The answer to the `rle` query.
    pub fn rle_text(&mut self, _board: &Board) -> Result<String> {
        Err(unsupported().into())
    }
}

fn unsupported() -> Problem {
    Problem::new(Code::Pattern, "pattern formats are not supported yet")
}
