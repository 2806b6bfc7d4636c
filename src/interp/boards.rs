//! The boards of a session, and finding the one that a script means.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::games::Game;
use super::scope::Binding;
use super::{At, Machine, Result};
use crate::board::{Board, Life};
use crate::budget::Budget;
use crate::diagnostic::{Code, Problem, SourceFile, Span, quoted};
use crate::limits;
use crate::pattern::{Cells, Int, Node, bytes_held};
use crate::syntax::{BoardKind, BoardRef, Symbol};

/// What a board's name stands for.
#[derive(Clone)]
pub enum Slot {
    Life(Box<Life>),
    Game(Game),
}

impl Slot {
    /// The Life board, unless this is a game.
    pub fn life(&self) -> Option<&Board> {
        match self {
            Self::Life(life) => Some(life.board()),
            Self::Game(_) => None,
        }
    }

    /// About how much the way back takes, cells aside.
    fn past_bytes(&self) -> usize {
        const MOVE_BYTES: usize = 256;
        match self {
            Self::Life(life) => life.patterns().count() * size_of::<(Int, Cells)>(),
            Self::Game(game) => game.moves_made() * MOVE_BYTES,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BoardId(usize);

#[derive(Default)]
pub struct Boards {
    entries: Vec<Entry>,
    numbered: FxHashMap<u64, BoardId>,
    named: FxHashMap<Symbol, BoardId>,
    /// Entries whose local boards have ended.
    free: Vec<BoardId>,
    latest: Option<BoardId>,
    /// At most this much memory has been taken since it was last counted.
    uncounted: usize,
}

pub struct Entry {
    pub name: Symbol,
    pub slot: Slot,
    /// The statement that gave the board its size.
    pub sized_at: Option<(Arc<SourceFile>, Span)>,
    is_global: bool,
    /// False for a named board that no statement has given anything yet.
    is_given: bool,
}

impl Boards {
    pub fn globals(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.is_global && entry.is_given)
    }

    /// The names of the global boards that have no number.
    pub fn names(&self) -> impl Iterator<Item = &Symbol> {
        self.named.iter().filter(|(_, id)| self[**id].is_given).map(|(name, _)| name)
    }

    pub fn latest(&self) -> Option<&Entry> {
        self.latest.map(|id| &self[id])
    }

    /// Notes that a statement has changed or printed a board.
    pub fn touch(&mut self, id: BoardId) {
        self[id].is_given = true;
        if self[id].is_global {
            self.latest = Some(id);
        }
    }

    pub fn add_local(&mut self, name: &Symbol) -> Result<BoardId, Problem> {
        self.add(name.clone(), false, true)
    }

    pub fn remove_local(&mut self, id: BoardId) {
        self[id].slot = Slot::Life(Box::default());
        self.free.push(id);
    }

    /// Fails if the boards together, and these new cells, overrun the memory budget.
    pub fn afford(&mut self, new: &Cells, budget: &Budget) -> Result<(), Problem> {
        let tiles = usize::try_from(new.root().tile_count()).unwrap_or(usize::MAX);
        self.spend(tiles.saturating_mul(Node::LEAF_BYTES), Some(new), budget)
    }

    /// The same for a board's past, which has just been copied or made longer.
    pub fn afford_past(&mut self, id: BoardId, budget: &Budget) -> Result<(), Problem> {
        self.spend(self[id].slot.past_bytes(), None, budget)
    }

    /// Boards share most of their nodes, so the true sum takes a walk through them all. That is
    /// put off until a fair part of the budget may have gone since the last one.
    fn spend(&mut self, bytes: usize, new: Option<&Cells>, budget: &Budget) -> Result<(), Problem> {
        self.uncounted = self.uncounted.saturating_add(bytes);
        if self.uncounted < budget.max_memory / 4 {
            return Ok(());
        }
        self.uncounted = 0;
        let slots = self.entries.iter().map(|entry| &entry.slot);
        let patterns = slots.clone().flat_map(|slot| match slot {
            Slot::Life(life) => Some(life.patterns()),
            Slot::Game(_) => None,
        });
        let pasts: usize = slots.map(Slot::past_bytes).sum();
        budget.afford(pasts + bytes_held(patterns.flatten().chain(new)))
    }

    fn add(&mut self, name: Symbol, is_global: bool, is_given: bool) -> Result<BoardId, Problem> {
        let slot = Slot::Life(Box::default());
        let entry = Entry { name, slot, sized_at: None, is_global, is_given };
        if !is_global && let Some(id) = self.free.pop() {
            self[id] = entry;
            return Ok(id);
        }
        if self.entries.len() >= limits::BOARDS {
            return Err(limits::exceeded("board count", limits::BOARDS)
                .hint("use one board again with `clear`, or a `local board`"));
        }
        self.entries.push(entry);
        Ok(BoardId(self.entries.len() - 1))
    }

    fn numbered(&mut self, number: u64) -> Result<BoardId, Problem> {
        if let Some(&id) = self.numbered.get(&number) {
            return Ok(id);
        }
        let id = self.add(number.to_string().as_str().into(), true, true)?;
        self.numbered.insert(number, id);
        Ok(id)
    }

    fn named(&mut self, name: &Symbol) -> Result<BoardId, Problem> {
        if let Some(&id) = self.named.get(name) {
            return Ok(id);
        }
        let id = self.add(name.clone(), true, false)?;
        self.named.insert(name.clone(), id);
        Ok(id)
    }
}

impl Index<BoardId> for Boards {
    type Output = Entry;

    fn index(&self, id: BoardId) -> &Entry {
        &self.entries[id.0]
    }
}

impl IndexMut<BoardId> for Boards {
    fn index_mut(&mut self, id: BoardId) -> &mut Entry {
        &mut self.entries[id.0]
    }
}

impl Machine<'_> {
    /// The board that is meant, to be given something.
    pub fn board(&mut self, board: &BoardRef) -> Result<BoardId> {
        let found = match &board.kind {
            BoardKind::Number(number) => self.session.boards.numbered(*number),
            BoardKind::Computed(number) => {
                let number = self.within(number, "board number", 0..=u64::MAX)?;
                self.session.boards.numbered(number)
            }
            BoardKind::Named(name) => match self.scope.find(name).map(|index| &self.scope[index]) {
                None => self.session.boards.named(name),
                Some(Binding::Board(id) | Binding::OwnBoard(id)) => Ok(*id),
                Some(Binding::Value(value)) => {
                    let message = format!("{} is {}, not a board", quoted(name), value.kind());
                    Err(Problem::new(Code::Type, message).hint(format!(
                        "pass a board as `board main`, or write `board ({name})` to use a number"
                    )))
                }
            },
        };
        found.at(board.span)
    }

    /// The board that is meant, to be read or stepped.
    pub fn given_board(&mut self, board: &BoardRef) -> Result<BoardId> {
        let id = self.board(board)?;
        let Entry { name, is_given: false, .. } = &self.session.boards[id] else { return Ok(id) };
        let message = format!("board {} has not been given anything yet", quoted(name));
        let hint = format!("to start it empty, write `board {name} clear` beforehand");
        Err(Problem::new(Code::Name, message).hint(hint)).at(board.span)
    }

    pub fn is_game(&self, id: BoardId) -> bool {
        matches!(self.session.boards[id].slot, Slot::Game(_))
    }

    /// Refuses a game.
    pub fn life(&mut self, id: BoardId) -> Result<&mut Life> {
        let Entry { name, slot, .. } = &mut self.session.boards[id];
        match slot {
            Slot::Life(life) => Ok(life),
            Slot::Game(game) => Err(game.refuse_life(name).into()),
        }
    }

    /// Refuses a game, and a board with only one side set.
    pub fn whole_life(&mut self, id: BoardId) -> Result<&mut Life> {
        let Some((width, _)) = self.life(id)?.half_size() else { return self.life(id) };
        let (set, missing) = if width == 0 { ("height", "width") } else { ("width", "height") };
        let Entry { name, sized_at, .. } = &self.session.boards[id];
        let message = format!("board {} has a {set} but no {missing}", quoted(name));
        let mut error = self.error(Code::Size, self.first_line(self.statement), message).hint(
            format!("add `board {name} {missing} N`, or set both with `board {name} size W H`"),
        );
        if let Some((file, span)) = sized_at {
            error = error.label(file, *span, format!("only the {set} is set"));
        }
        Err(error.into())
    }

    /// A copy of the Life board that is meant, for a statement that only reads it.
    pub fn read_board(&mut self, board: &BoardRef) -> Result<Board> {
        let id = self.given_board(board)?;
        Ok(self.whole_life(id).at(board.span)?.board().clone())
    }
}
