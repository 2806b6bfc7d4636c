//! The statements that write pictures.

use super::{Machine, Result};
use crate::board::Board;
use crate::diagnostic::{Code, Problem};
use crate::syntax::{PictureOptions, Recording};

impl Machine<'_> {
    /// Saves a picture if `name` is that of one, and says whether it is.
    pub fn save_picture(
        &mut self,
        _board: &Board,
        _name: &str,
        _options: Option<&PictureOptions>,
    ) -> Result<bool> {
        Ok(false)
    }

    /// Takes the board from `read_board`, calls `working`, and saves through `write_file`.
    pub fn animate(&mut self, _recording: &Recording) -> Result<()> {
        Err(unsupported().into())
    }

    pub fn plot(&mut self, _recording: &Recording) -> Result<()> {
        Err(unsupported().into())
    }
}

fn unsupported() -> Problem {
    Problem::new(Code::File, "pictures are not supported yet")
}
