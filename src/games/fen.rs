//! Chess positions in Forsyth-Edwards notation.

use cozy_chess::{Board, Color, FenParseError, File, get_king_moves};

use super::chess::Chess;
use crate::diagnostic::{Code, Problem, Result};

/// What the fields after the pieces are taken to be when left off.
const DEFAULTS: [&str; 6] = ["", "w", "-", "-", "0", "1"];

pub fn parse(fen: &str) -> Result<Chess> {
    let given: Vec<_> = fen.split_whitespace().take(DEFAULTS.len() + 1).collect();
    let fault = |field: usize, message: &str, hint: &str| {
        let problem = Problem::new(Code::Game, message).hint(hint);
        let Some(text) = given.get(field) else { return problem };
        let start = text.as_ptr().addr() - fen.as_ptr().addr();
        problem.at(start..start + text.len())
    };
    let explain = |error| {
        let (field, message, hint) = explanation(error);
        fault(field, message, hint)
    };
    let variant = |field, name: &str| {
        fault(field, &format!("{name} is not supported"), "only standard chess can be played")
    };

    if given.len() > DEFAULTS.len() {
        return Err(explain(FenParseError::TooManyFields));
    }
    let mut fields = DEFAULTS;
    fields[..given.len()].copy_from_slice(&given);
    if fields[0].contains('[') {
        return Err(variant(0, "Crazyhouse"));
    }
    if fields[2].contains(|file: char| ('a'..='h').contains(&file.to_ascii_lowercase())) {
        return Err(variant(2, "Chess960"));
    }
    let clock = fields[4].parse().map_err(|_| explain(FenParseError::InvalidHalfMoveClock))?;
    fields[4] = "0";
    // Some programs number the first move 0.
    if fields[5] == "0" {
        fields[5] = "1";
    }

    let board = Board::from_fen(&fields.join(" "), false).map_err(explain)?;
    let kings_touch = get_king_moves(board.king(Color::White)).has(board.king(Color::Black));
    if kings_touch || fields[0].split('/').count() != 8 {
        return Err(explain(FenParseError::InvalidBoard));
    }
    let castles_oddly = |color| {
        let rights = board.castle_rights(color);
        rights.short.or(rights.long).is_some() && board.king(color).file() != File::E
    };
    if Color::ALL.into_iter().any(castles_oddly) {
        return Err(variant(2, "Chess960"));
    }
    Ok(Chess { board, clock })
}

/// The field at fault, a message and a hint.
fn explanation(error: FenParseError) -> (usize, &'static str, &'static str) {
    match error {
        FenParseError::InvalidBoard | FenParseError::MissingField => (
            0,
            "this is not a chess position",
            "a FEN has eight ranks of eight squares and one king a side, \
             and the side that has just moved is not in check",
        ),
        FenParseError::InvalidSideToMove => (1, "this is not a side to move", "write `w` or `b`"),
        FenParseError::InvalidCastlingRights => (
            2,
            "these castling rights do not fit the position",
            "write `-`, or those of `KQkq` whose king and rook have not moved",
        ),
        FenParseError::InvalidEnPassant => (
            3,
            "this en passant square does not fit the position",
            "write `-`, or the square that a pawn has just passed over",
        ),
        FenParseError::InvalidHalfMoveClock => {
            (4, "this is not a half-move clock", "write a whole number, such as `0`")
        }
        FenParseError::InvalidFullmoveNumber => {
            (5, "this is not a move number", "write a number from 1 to 65535")
        }
        FenParseError::TooManyFields => {
            (6, "a FEN has only six fields", "end it after the move number")
        }
    }
}
