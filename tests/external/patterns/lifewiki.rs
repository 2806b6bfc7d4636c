//! Every file of LifeWiki's collection.

use std::collections::HashMap;
use std::fs;

use serde_json::Value;

use crate::support::{Folder, Outcome, shared};

#[test]
fn lifewiki_loads_and_runs_as_in_golly() {
    let folder = Folder::new();
    Outcome::of(folder.program("tar").arg("xf").arg(shared("patterns/lifewiki.tar.xz"))).succeeds();
    let table = fs::read_to_string(shared("patterns/lifewiki.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();

    let info = folder.life(["info", "--json", "lifewiki"]);
    let lines =
        info.succeeds().stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let files: HashMap<_, _> =
        lines.map(|file| (file["file"].as_str().unwrap().to_owned(), file)).collect();
    assert_eq!(files.len(), rows.len());
    for row in &rows {
        let file = &files[&format!("lifewiki/{}", row[0])];
        assert_eq!(
            ["population", "width", "height"].map(|key| file[key].to_string()),
            row[1..4],
            "{}",
            row[0]
        );
    }

    let rows: Vec<_> = rows.iter().filter(|row| row[4] != "-").collect();
    let run = |row: &&Vec<_>| {
        format!("board 0 load \"lifewiki/{}\"\nstep board 0 100\nboard 0 population\n", row[0])
    };
    folder.write("all.life", rows.iter().map(run).collect::<String>());
    let outcome = folder.life(["run", "--quiet", "all.life"]);
    assert_eq!(outcome.succeeds().stdout.lines().count(), rows.len());
    for (row, population) in rows.iter().zip(outcome.stdout.lines()) {
        assert_eq!(population, row[4], "{} at 100", row[0]);
    }
}
