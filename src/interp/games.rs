//! The statements and queries of Reversi and chess boards.

use super::{At, BoardId, Machine, Result, Slot, Value};
use crate::diagnostic::{Code, Diagnostic, Problem, quoted};
pub use crate::games::Game;
use crate::games::{Ending, Kind, Records, Side, Stop};
use crate::limits;
use crate::pattern::Int;
use crate::syntax::{self, Expr, Literal, Mark, PictureOptions, Question, Replay, ReplayStop};

const USUAL_REVERSI_SIZE: usize = 8;

impl Game {
    /// The error for a Life statement on this game, which is on the board `name`.
    pub fn refuse_life(&self, name: &str) -> Problem {
        let (name, kind) = (quoted(name), self.kind().name());
        Problem::new(Code::Game, format!("this is for Life boards, but board {name} holds {kind}"))
            .hint("a game can `play`, `replay`, `rewind` and `save`; use another board for Life")
    }
}

impl Machine<'_> {
    pub fn start_reversi(&mut self, id: BoardId, size: Option<&Expr>) -> Result<()> {
        let game = match size {
            Some(size) => Game::reversi(saturated(&self.int(size)?)).at(size.span)?,
            None => Game::reversi(USUAL_REVERSI_SIZE)?,
        };
        self.start(id, game);
        Ok(())
    }

    pub fn start_chess(&mut self, id: BoardId, fen: Option<&Expr>) -> Result<()> {
        let game = match fen {
            Some(fen) => within_text(Game::chess(Some(&self.text(fen)?)), fen)?,
            None => Game::chess(None)?,
        };
        self.start(id, game);
        Ok(())
    }

    pub fn play(&mut self, id: BoardId, moves: &[Expr]) -> Result<()> {
        let texts = moves.iter().map(|it| self.text(it)).collect::<Result<Vec<_>>>()?;
        let game = self.game(id)?;
        let before = game.moves_made();
        for (text, written) in texts.iter().zip(moves) {
            if let Err(fault) = within_text(game.play(text), written) {
                game.rewind(game.moves_made() - before)?;
                return Err(fault);
            }
        }
        Ok(())
    }

    pub fn replay(&mut self, id: BoardId, Replay { path, game, stop }: &Replay) -> Result<()> {
        let (name, budget) = (self.text(path)?, self.budget);
        let number = game.as_ref().map(|number| self.natural(number, "game number")).transpose()?;
        let stop = match stop {
            None => Stop::End,
            Some(ReplayStop::Move(count)) => Stop::Move(saturated(&self.natural(count, "move")?)),
            Some(ReplayStop::Turn(turn, side)) => {
                Stop::Turn(saturated(&self.natural(turn, "turn")?), (*side).into())
            }
        };
        self.game(id)?;
        let file = self.file.resolve(&name);
        let mut records = match self.records.take() {
            Some((known, records)) if known == file => records,
            _ => {
                let bytes = self.host.read(&file, limits::RECORD_BYTES);
                bytes.and_then(|bytes| Records::new(&bytes)).at(path.span)?
            }
        };
        let number = number.as_ref().map_or(1, saturated);
        match self.game(id)?.replay(&mut records, number, stop, budget) {
            Ok(replayed) => *self.game(id)? = replayed,
            Err(problem) if problem.range.is_none() => return Err(problem.into()),
            Err(problem) => {
                let name = file.to_string_lossy();
                let error = Diagnostic::in_data(problem, &name, records.text().as_bytes());
                return Err(error.label(&self.file, path.span, "replayed here").into());
            }
        }
        self.records = Some((file, records));
        Ok(())
    }

    pub fn set_turn(&mut self, id: BoardId, side: syntax::Side) -> Result<()> {
        Ok(self.game(id)?.set_turn(side.into())?)
    }

    pub fn show_game(&mut self, id: BoardId) -> Result<()> {
        let drawing = self.game(id)?.draw();
        self.print_lines(&drawing)
    }

    pub fn set_position(&mut self, id: BoardId, literal: &Literal) -> Result<()> {
        let Kind::Reversi { size } = self.game(id)?.kind() else {
            return Err(Problem::new(Code::Game, "a chess position cannot be drawn as a literal")
                .hint("give it as a FEN: `game chess \"4k3/8/8/8/8/8/8/4K2R w K - 0 1\"`")
                .into());
        };
        let mut discs = vec![None; size * size];
        for (y, row) in literal.rows().enumerate() {
            for (x, mark) in row.iter().enumerate().filter(|(_, mark)| mark.is_alive()) {
                let disc = match mark {
                    _ if x >= size || y >= size => Err(Problem::new(
                        Code::Size,
                        format!("this disc is outside the {size}×{size} board"),
                    )
                    .hint("start a larger game with `game reversi size N`")),
                    Mark::Cross => Ok(Side::Black),
                    Mark::Ring => Ok(Side::White),
                    _ => Err(Problem::new(Code::Game, "`*` is not a disc")
                        .hint("write `x` or `●` for black, and `o` or `○` for white")),
                };
                match disc {
                    Ok(side) => discs[y * size + x] = Some(side),
                    Err(problem) => return Err(problem).at(literal.locate(&self.file, x, y)),
                }
            }
        }
        self.start(id, Game::reversi_from(size, |x, y| discs[y * size + x]));
        Ok(())
    }

    pub fn save_game(
        &mut self,
        id: BoardId,
        path: &Expr,
        options: Option<&PictureOptions>,
    ) -> Result<()> {
        let (name, pgn) = (self.text(path)?, self.game(id)?.pgn());
        if options.is_some() || !name.to_ascii_lowercase().ends_with(".pgn") {
            let problem = Problem::new(Code::Game, "a game can only be saved as a record");
            return Err(problem.hint("end the name in `.pgn`, with no options after it"))
                .at(path.span);
        }
        self.records = None;
        self.write_file(&name, None, &mut |file| {
            file.write_all(pgn.as_bytes()).map_err(|error| {
                Problem::new(
                    Code::File,
                    format!("cannot write {}: {}", quoted(&name), error.kind()),
                )
            })
        })
    }

    pub fn rewind_game(&mut self, id: BoardId, moves: &Int) -> Result<()> {
        Ok(self.game(id)?.rewind(saturated(moves))?)
    }

    pub fn ask_game(&mut self, id: BoardId, question: &Question) -> Result<Value> {
        if let Question::Count(side) = question {
            let side = self.side_named(side)?;
            return Ok(Int::from(self.game(id)?.count(side)).into());
        }
        let game = self.game(id)?;
        Ok(match question {
            Question::Turn => game.turn().name().into(),
            Question::Moves => game.moves().join(" ").into(),
            Question::Status => game.ending().map_or("playing", |_| "over").into(),
            Question::Winner => match game.ending() {
                Some(Ending::Won(side)) => side.name().into(),
                Some(Ending::Drawn) => "draw".into(),
                None => "none".into(),
            },
            Question::Fen => {
                let refusal = Problem::new(Code::Game, "only chess has a FEN");
                game.fen().ok_or(refusal.hint("print the board, or save it as `.pgn`"))?.into()
            }
            _ => return Err(game.clone().refuse_life(&self.session.boards[id].name).into()),
        })
    }

    fn side_named(&mut self, side: &Expr) -> Result<Side> {
        let name = self.text(side)?;
        let unknown = || {
            Problem::new(Code::Value, format!("{} is not a side", quoted(&name)))
                .hint("write \"black\" or \"white\"")
        };
        Side::named(&name).ok_or_else(unknown).at(side.span)
    }

    fn start(&mut self, id: BoardId, game: Game) {
        let board = &mut self.session.boards[id];
        (board.slot, board.sized_at) = (Slot::Game(game), None);
    }

    /// Refuses a Life board.
    fn game(&mut self, id: BoardId) -> Result<&mut Game> {
        let board = &mut self.session.boards[id];
        let Slot::Game(game) = &mut board.slot else {
            let name = &board.name;
            return Err(Problem::new(Code::Game, format!("board {} holds no game", quoted(name)))
                .hint(format!("start one with `board {name} game reversi` or `game chess`"))
                .into());
        };
        Ok(game)
    }
}

impl From<syntax::Side> for Side {
    fn from(side: syntax::Side) -> Self {
        match side {
            syntax::Side::Black => Self::Black,
            syntax::Side::White => Self::White,
        }
    }
}

/// Blames a problem on its part of the text that `written` gave.
fn within_text<T>(result: Result<T, Problem>, written: &Expr) -> Result<T> {
    let span = written.locate(result.as_ref().err().and_then(|problem| problem.range.clone()));
    result.at(span)
}

/// A number that is out of range here is as wrong as any other that is too large.
fn saturated(number: &Int) -> usize {
    usize::try_from(number).unwrap_or(usize::MAX)
}
