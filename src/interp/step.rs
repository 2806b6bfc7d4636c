//! Moving boards through time.

use dashu_int::ops::BitTest;

use super::{At, BoardId, Machine, Result, Value, analysis};
use crate::board::{Board, Piece};
use crate::diagnostic::{Code, Problem, quoted};
use crate::limits;
use crate::pattern::Int;
use crate::syntax::{Block, BoardRef, Expr, Settle};

impl Machine<'_> {
    pub fn step(&mut self, board: &BoardRef, count: Option<&Expr>) -> Result<()> {
        let id = self.given_board(board)?;
        let generations = match count {
            Some(count) => self.forward(count, "step count", "to go back, use `rewind`")?,
            None => Int::ONE,
        };
        let start = self.start_of_step(id)?;
        let end = self.stepper.after(&start, &generations)?;
        self.finish_step(id, end)
    }

    /// Runs a board until it is stable, and returns the block to run if it is not by the limit.
    #[inline(never)]
    pub fn settle<'s>(&mut self, settle: &'s Settle) -> Result<Option<&'s Block>> {
        let id = self.given_board(&settle.board)?;
        let limit = match &settle.limit {
            Some(limit) => self.forward(limit, "limit", "use 0 or more")?,
            None => limits::DEFAULT_LIFESPAN_SEARCH.into(),
        };
        let (start, budget) = (self.start_of_step(id)?, self.budget);
        let end = self.stepper.until_stable(&start, &limit, || {
            analysis::settle(&start, &limit, &mut self.session.bestiary, budget)
        })?;
        if !end.reached && settle.otherwise.is_none() {
            let name = quoted(&self.session.boards[id].name);
            let message = format!("board {name} is not stable within {limit} generations");
            let hint = "allow more with `limit N`, or say what to do instead with `else { … }`";
            return Err(Problem::new(Code::Unsettled, message).hint(hint).into());
        }
        self.finish_step(id, start.later(end.cells, &end.generations))?;
        Ok(settle.otherwise.as_ref().filter(|_| !end.reached))
    }

    pub fn rewind(&mut self, board: &BoardRef, count: Option<&Expr>) -> Result<()> {
        let id = self.given_board(board)?;
        let count = match count {
            Some(count) => self.forward(count, "rewind count", "to go forward, use `step`")?,
            None => Int::ONE,
        };
        if self.is_game(id) {
            self.rewind_game(id, &count)?;
        } else {
            let budget = self.budget;
            self.stepper.release();
            self.working()?;
            self.life(id)?.rewind(&count, budget)?;
        }
        self.session.boards.touch(id);
        Ok(())
    }

    /// The transform `after N`.
    pub fn run_piece(&mut self, piece: &mut Piece, count: &Expr) -> Result<()> {
        let generations = self.int(count)?;
        check_count(&generations).at(count.span)?;
        self.working()?;
        let run = |board: &Board| {
            if generations < Int::ZERO {
                analysis::rewound(board, &-&generations, self.budget)
                    .map(|cells| board.later(cells, &generations))
            } else {
                self.stepper.after(board, &generations)
            }
        };
        piece.run(run).at(count.span)
    }

    /// A number of generations that is not negative.
    fn forward(&mut self, count: &Expr, what: &str, hint: &str) -> Result<Int> {
        let generations = self.int(count)?;
        if generations < Int::ZERO {
            let message = format!("the {what} is negative: {}", Value::Int(generations).brief());
            return Err(Problem::new(Code::Value, message).hint(hint)).at(count.span);
        }
        check_count(&generations).at(count.span)?;
        Ok(generations)
    }

    fn start_of_step(&mut self, id: BoardId) -> Result<Board> {
        let life = self.whole_life(id)?;
        let board = life.board().clone();
        if life.wraps_nothing() {
            let message = "this board is unbounded, so it has no edges to wrap";
            self.warn(Problem::new(Code::Size, message).hint("give it a `size W H` first"))?;
        }
        self.working()?;
        Ok(board)
    }

    fn finish_step(&mut self, id: BoardId, end: Board) -> Result<()> {
        let budget = self.budget;
        self.session.boards.afford(&end.cells, budget)?;
        self.life(id)?.advance_to(end, budget);
        self.session.boards.touch(id);
        if self.echoes() { self.print_lines("=\n.\n") } else { Ok(()) }
    }
}

fn check_count(generations: &Int) -> Result<(), Problem> {
    if generations.bit_len() <= limits::COORDINATE_BITS {
        return Ok(());
    }
    let limit = format_args!("2^{} generations", limits::COORDINATE_BITS);
    Err(limits::exceeded("step count", limit).hint("ask for fewer generations"))
}
