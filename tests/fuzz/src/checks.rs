//! Scripts that take in an input, print `accepted`, and then check what must hold of it.

pub const PATTERN: &str = r#"
let name = ""
board 0 load (name)
print "accepted"
define round_trip(copy) {
    board 0 save (copy)
    board 1 load (copy)
    expect board 1 == board 0
    expect board 1 rule == board 0 rule and board 1 generation == board 0 generation
}
round_trip("out.mc")
if board 0 population < 5_000 {
    round_trip("out.rle")
}
"#;

pub const RULE: &str = r#"
let text = ""
board 0 rule (text)
print "accepted"
board 1 rule (board 0 rule)
expect board 1 rule == board 0 rule
if board 0 width * board 0 height < 5_000 {
    board 0 add pattern glider
    step board 0 3
    board 0 save "out.rle"
    board 2 load "out.rle"
    expect board 2 == board 0 and board 2 rule == board 0 rule
}
"#;

pub const APGCODE: &str = r#"
let text = ""
board 0 add apgcode (text)
print "accepted"
let code = board 0 apgcode limit 4
if code != "none" {
    expect (apgcode (code)) apgcode == code
}
"#;

pub const CHESS: &str = r#"
board 0 game chess
board 0 replay "in.pgn"
print "accepted"
board 0 save "out.pgn"
board 1 game chess
board 1 replay "out.pgn"
expect board 1 fen == board 0 fen and board 1 winner == board 0 winner
"#;

pub const REVERSI: &str = r#"
board 0 game reversi
board 0 replay "in.pgn"
print "accepted"
board 0 save "out.pgn"
board 1 game reversi
board 1 replay "out.pgn"
expect board 1 moves == board 0 moves and board 1 winner == board 0 winner
"#;
