use crate::support::{Folder, run_quietly};

#[test]
fn every_listed_name_works_in_a_script() {
    let listing = Folder::new().life(["patterns"]);
    let rows = listing.succeeds().stdout.lines().filter(|line| line.starts_with("  "));
    let names: Vec<_> = rows.filter_map(|row| row.split_whitespace().next()).collect();
    assert!(names.len() >= 60);
    let check = |name| format!("expect (pattern {name}) population > 0\n");
    run_quietly(&names.iter().map(check).collect::<String>()).is(0, "", "");
}

#[test]
fn a_named_pattern_is_drawn() {
    let drawing = "\
glider: spaceship, period 4, xq4_153
The smallest spaceship; heads down and right at c/4.
+---+ xy 0 0
|.x.|
|..x|
|xxx|
+---+
";
    Folder::new().life(["patterns", "Glider"]).is(0, drawing, "");
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    let outcome = Folder::new().life(["patterns", "block", "pulsor"]);
    outcome.exits(2).stdout_is("").stderr_has("did you mean `pulsar`?");
}
