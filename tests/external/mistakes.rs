//! Wrong scripts, each with the lines that its messages must point at.

use std::fs;

use crate::support::{Folder, shared};

#[test]
fn each_mistake_is_pointed_at() {
    let table = fs::read_to_string(shared("conformance/mistakes/expected.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let [name, status, lines, word] = row[..] else { panic!("a short row: {row:?}") };
        let script = fs::read(shared("conformance/mistakes").join(name)).unwrap();
        let outcome = Folder::new().with(name, script).life(["run", name]);
        outcome.exits(status.parse().unwrap()).stderr_has(word).stderr_has("hint: ");
        for line in lines.split(',') {
            outcome.stderr_has(&format!("[{name}:{line}:"));
        }
    }
}
