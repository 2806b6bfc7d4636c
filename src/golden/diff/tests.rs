use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

fn check(old: &str, new: &str, expected: &str) {
    assert_eq!(Diff::between(old, new).to_string(), expected);
}

#[test]
fn text_is_compared_by_line_with_a_little_context() {
    check("a\nb\n", "a\nb\n", "");
    check("1\n2\n3\n4\n5\n", "1\n2\n3\nfour\n5\n", "@@ line 2\n  2\n  3\n- 4\n+ four\n  5\n");
}

#[test]
fn the_characters_that_differ_are_marked() {
    let diff = Diff::between("lane 3 clears\n", "lane 4 clears\n");
    let is_detail = |mark| matches!(mark, Mark::RemovedDetail | Mark::AddedDetail);
    let details: Vec<_> = diff.spans().filter(|(mark, _)| is_detail(*mark)).collect();
    assert_eq!(details, [(Mark::RemovedDetail, "3"), (Mark::AddedDetail, "4")]);
}

#[test]
fn a_block_that_moved_down_is_not_taken_for_unchanged_rows() {
    check(
        "+--+\n|xx|\n|xx|\n|..|\n+--+\n",
        "+--+\n|..|\n|xx|\n|xx|\n+--+\n",
        "@@ line 1\n~ +--+\n~ |--|\n~ |xx|\n~ |++|\n~ +--+ 2 born (+), 2 died (-)\n",
    );
}

#[test]
fn unbounded_boards_meet_at_their_coordinates() {
    check(
        "+---+ xy 4 -1\n|xxx|\n+---+\n",
        "+-+ xy 5 -2\n|x|\n|x|\n|x|\n+-+\n",
        "@@ line 1\n~ +---+ xy 4 -2\n~ |.+.|\n~ |-x-|\n~ |.+.|\n~ +---+ 2 born (+), 2 died (-)\n",
    );
    check(
        "+-+ xy 7 8\n|x|\n+-+\n",
        "++\n++\n",
        "@@ line 1\n~ +-+ xy 7 8\n~ |-|\n~ +-+ 1 died (-)\n",
    );
}

#[test]
fn boards_far_apart_are_drawn_in_turn() {
    for x in ["1000000", "1000000000000000000000000000000"] {
        check(
            "+-+ xy 0 0\n|x|\n+-+\n",
            &format!("+-+ xy {x} 0\n|x|\n+-+\n"),
            &format!("@@ line 1\n- +-+ xy 0 0\n- |x|\n- +-+\n+ +-+ xy {x} 0\n+ |x|\n+ +-+\n"),
        );
    }
}

#[test]
fn a_new_size_and_a_new_state_are_named() {
    check(
        "+-+\n|x|\n+-+\n",
        "+--+\n|2.|\n+--+\n",
        "@@ line 1\n~ +--+\n~ |~.|\n~ +--+ 1 in another state (~); was 1×1, now 2×1\n",
    );
}

#[test]
fn a_large_board_is_cut_down_to_its_changes() {
    let board = |cell| {
        let (edge, dead) = ("-".repeat(201), ".".repeat(100));
        format!("+{edge}+\n|{dead}{cell}{dead}|\n+{edge}+\n")
    };
    let expected = "@@ line 1\n~ +-------+ xy 97 0\n~ |...+...|\n\
                    ~ +-------+ 1 born (+); the rest is unchanged\n";
    check(&board('.'), &board('x'), expected);
}

#[test]
fn a_change_after_millions_of_lines_is_still_found() {
    let same = "\n".repeat(limits::DIFF_LINES + 5);
    let diff = Diff::between(&format!("{same}a\n"), &format!("{same}b\n")).to_string();
    assert!(diff.starts_with(&format!("@@ line {}\n- a\n+ b\n", same.len() + 1)), "{diff}");
}

fn output() -> impl Strategy<Value = String> {
    let line = r"\+-{0,2}\+( xy -?[01] [01])?\n|\|[.x]{1,2}\|\n|[aé]?\n";
    prop::collection::vec(line, 0..10).prop_map(|lines| lines.concat())
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn only_equal_outputs_have_an_empty_diff(old in output(), new in output()) {
        prop_assert_eq!(Diff::between(&old, &new).is_empty(), old == new);
    }
}
