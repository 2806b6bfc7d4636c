//! What a failed `expect` shows.

use crate::support::{Outcome, run_quietly};

fn failure(condition: &str) -> Outcome {
    let script = format!("board a add pattern eater1\nexpect {condition}\nprint \"goes on\"\n");
    let outcome = run_quietly(&script);
    outcome.exits(1).stdout_is("goes on\n");
    outcome
}

#[test]
fn boards_are_drawn_side_by_side_with_their_differences() {
    failure("board a == rle \"2o$obo$2bo$2bo!\"")
        .stderr_has("|..x@|")
        .stderr_has("|..x_|")
        .stderr_has("1 cell differs");
}

#[test]
fn a_mere_shift_turn_or_phase_is_named() {
    for (condition, relation) in [
        ("board a == pattern eater1 shift 2 -1", "shifted by -2 1"),
        ("board a matches pattern eater1 rotate 90", "turned 270° clockwise"),
        ("pattern beacon after 1 == pattern beacon", "in another phase (1 generation on)"),
    ] {
        failure(condition).stderr_has(&format!("the left is the right, {relation}\n"));
    }
    assert!(!failure("board a == pattern loaf").stderr.contains("alike"));
}

#[test]
fn what_is_missing_is_said() {
    failure("board a covers pattern block").stderr_has("not covered: 1 cell at xy 1 1");
    let absent = failure("board a contains pattern block");
    absent.stderr_has("|x.x.|").stderr_has("|xx|").stderr_has("stands clear nowhere");
    assert!(!absent.stderr.contains("differ"));
}

#[test]
fn only_the_deciding_values_are_shown() {
    let outcome = failure("40 + 2 == 42 and board a population * 11 == 3");
    outcome.stderr_has("── 77");
    assert!(!outcome.stderr.contains("── 42"));
}
