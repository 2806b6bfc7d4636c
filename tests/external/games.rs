//! Real tournament games, replayed to positions that other programs computed.

use std::fs;

use crate::support::{run_quietly, shared};

fn table(name: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(shared(name)).unwrap();
    text.lines().skip(1).map(|row| row.split('\t').map(String::from).collect()).collect()
}

#[test]
fn reversi_games_reach_their_disc_counts() {
    let rows = table("games/reversi.tsv");
    let script = format!(
        r#"let record = "{}"
board g game reversi
define discs() {{
    board g count "black"
    board g count "white"
}}
for n in 1..={} {{
    print n
    board g replay record game n to move 30
    discs()
    board g replay record game n
    discs()
}}
"#,
        shared("games/reversi-2020.pgn").display(),
        rows.len(),
    );
    assert_eq!(rows.len(), 880);
    run_quietly(&script).is(0, &(rows.concat().join("\n") + "\n"), "");
}

#[test]
fn chess_games_reach_their_positions_and_save_as_they_were_played() {
    let rows = table("games/chess.tsv");
    assert_eq!(rows.len(), 42);
    for row in rows {
        let [file, game, after_twenty, at_end] = &row[..] else { panic!("{row:?}") };
        let replay = format!("replay \"{}\" game {game}", shared("games").join(file).display());
        let mut script = format!(
            "board g game chess\nboard g {replay}\nboard g fen\nboard g save \"g.pgn\"\n\
             board h game chess\nboard h replay \"g.pgn\"\n\
             expect board h fen == board g fen and board h winner == board g winner\n"
        );
        let mut expected = vec![at_end];
        if after_twenty.contains('/') {
            script += &format!("board g {replay} to move 20\nboard g fen\n");
            expected.push(after_twenty);
        }
        let outcome = run_quietly(&script);
        let pieces = outcome.succeeds().stdout.lines().flat_map(|fen| fen.split(' ').next());
        assert_eq!(pieces.collect::<Vec<_>>(), expected, "{file}, game {game}");
    }
}
