//! The statements and queries of Reversi and chess boards.

use super::{BoardId, Machine, Result, Value};
use crate::diagnostic::{Code, Problem};
use crate::pattern::Int;
use crate::syntax::{Expr, Literal, PictureOptions, Question, Replay, Side};

/// What a [`Slot`](super::Slot) holds when it is not for Life.
#[derive(Clone)]
pub enum Game {}

impl Game {
    /// The error for a Life statement on this game, which is on the board `name`.
    pub fn refuse_life(&self, _name: &str) -> Problem {
        match *self {}
    }
}

impl Machine<'_> {
    /// Sets `session.boards[id].slot`, whatever it was.
    pub fn start_reversi(&mut self, _id: BoardId, _size: Option<&Expr>) -> Result<()> {
        Err(unsupported().into())
    }

    pub fn start_chess(&mut self, _id: BoardId, _fen: Option<&Expr>) -> Result<()> {
        Err(unsupported().into())
    }

    pub fn play(&mut self, _id: BoardId, _moves: &[Expr]) -> Result<()> {
        Err(unsupported().into())
    }

    pub fn replay(&mut self, _id: BoardId, _replay: &Replay) -> Result<()> {
        Err(unsupported().into())
    }

    pub fn set_turn(&mut self, _id: BoardId, _side: Side) -> Result<()> {
        Err(unsupported().into())
    }

    // The rest are only called for a board that holds a game.

    pub fn show_game(&mut self, _id: BoardId) -> Result<()> {
        Err(unsupported().into())
    }

    pub fn set_position(&mut self, _id: BoardId, _literal: &Literal) -> Result<()> {
        Err(unsupported().into())
    }

    pub fn save_game(
        &mut self,
        _id: BoardId,
        _path: &Expr,
        _options: Option<&PictureOptions>,
    ) -> Result<()> {
        Err(unsupported().into())
    }

    pub fn rewind_game(&mut self, _id: BoardId, _moves: &Int) -> Result<()> {
        Err(unsupported().into())
    }

    pub fn ask_game(&mut self, _id: BoardId, _question: &Question) -> Result<Value> {
        Err(unsupported().into())
    }
}

fn unsupported() -> Problem {
    Problem::new(Code::Game, "games are not supported yet")
}
