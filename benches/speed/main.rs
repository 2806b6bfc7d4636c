//! Times whole runs of `life` beside bgolly and lifelib. `docs/speed.md` explains the method.
//!
//! `cargo bench` prints every table. `cargo bench -- TABLE [WORD]` prints one of `peers`, `nearby`,
//! `engines` and `tools`, and only the rows whose names contain the word.

mod race;
mod rows;
mod soup;
mod tools;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use race::{Entrant, Outcome, race};
use rows::Row;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const LIFE: &str = env!("CARGO_BIN_EXE_life");

fn main() -> Result<()> {
    // `cargo test --all-targets` runs benchmarks too, but without this flag.
    if !env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let words: Vec<_> = env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    let wants = |table: &str| words.first().is_none_or(|word| word == table);
    let chosen = |rows: Vec<Row>| {
        rows.into_iter().filter(|row| words.get(1).is_none_or(|word| row.name.contains(word)))
    };
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    fs::create_dir_all(&folder)?;
    env::set_current_dir(&folder)?;

    if wants("peers") {
        beside_peers(chosen(rows::standard()))?;
    }
    if wants("nearby") {
        beside_peers(chosen(rows::nearby()))?;
    }
    if wants("engines") {
        beside_forced_engines(chosen(rows::standard()))?;
    }
    if wants("tools") {
        tools::table()?;
    }
    Ok(())
}

fn beside_peers(rows: impl Iterator<Item = Row>) -> Result<()> {
    let build = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/lifelib/build");
    if !Command::new("bash").args([build, "lifelib"]).status()?.success() {
        return Err("building lifelib's driver needs Python, pip and g++".into());
    }
    heading(&[
        "Work",
        "life",
        "One thread",
        "bgolly",
        "lifelib",
        "Ratio",
        "Target",
        "MB: life, bgolly, lifelib",
    ]);
    for row in rows {
        row.prepare()?;
        let [life, alone] =
            [row.life(&[]), row.life(&["--threads", "1"])].map(|entrant| vec![entrant]);
        let [life, alone, bgolly, lifelib] = race([life, alone, row.bgolly(), row.lifelib()])?;
        agree(&row, [&life, &alone, &bgolly, &lifelib])?;
        let ratio = seconds(&bgolly).min(seconds(&lifelib)) / seconds(&life);
        let megabytes = [&life, &bgolly, &lifelib].map(|outcome| {
            outcome.as_ref().map_or("-".into(), |outcome| outcome.megabytes.to_string())
        });
        let times =
            [&life, &alone, &bgolly, &lifelib].map(|outcome| time(seconds(outcome))).join(" | ");
        println!(
            "| {} | {times} | **{ratio:.1}×** | {} | {} |",
            row.name,
            row.target,
            megabytes.join(", ")
        );
    }
    Ok(())
}

fn beside_forced_engines(rows: impl Iterator<Item = Row>) -> Result<()> {
    heading(&["Work", "Automatic", "Dense", "Tiled", "HashLife", "Automatic over best"]);
    for row in rows.filter(Row::is_stepping) {
        row.prepare()?;
        let automatic = vec![row.life(&[])];
        let [once] = race([automatic.clone()])?;
        // An engine that is hopeless at a row would run for years.
        let patience = (seconds(&once) * 3.0).max(0.5).to_string();
        let forced = |engine| Entrant {
            may_fail: true,
            ..row.life(&["--engine", engine, "--timeout", &patience])
        };
        let dense = Vec::from_iter(row.is_sized().then(|| forced("dense")));
        let outcomes = race([automatic, dense, vec![forced("tiled")], vec![forced("hashlife")]])?;
        agree(&row, outcomes.each_ref())?;
        let times = outcomes.each_ref().map(seconds);
        let best = times[1..].iter().copied().fold(f64::INFINITY, f64::min);
        println!("| {} | {} | {:.2} |", row.name, times.map(time).join(" | "), times[0] / best);
    }
    Ok(())
}

/// A time only counts if everyone reached the same population.
fn agree(row: &Row, outcomes: [&Option<Outcome>; 4]) -> Result<()> {
    let populations: Vec<_> = outcomes.into_iter().flatten().map(|it| it.population).collect();
    let is_like_the_first = |count: &Option<u128>| count.is_some() && *count == populations[0];
    if row.is_stepping() && !populations.iter().all(is_like_the_first) {
        return Err(format!("{}: the populations are {populations:?}", row.name).into());
    }
    Ok(())
}

fn seconds(outcome: &Option<Outcome>) -> f64 {
    outcome.as_ref().map_or(f64::INFINITY, |outcome| outcome.seconds)
}

fn time(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.1} ms", seconds * 1e3),
        0.01..1.0 => format!("{:.0} ms", seconds * 1e3),
        1.0..f64::INFINITY => format!("{seconds:.2} s"),
        _ => "-".into(),
    }
}

fn heading(columns: &[&str]) {
    println!("\n| {} |\n|---|{}", columns.join(" | "), "--:|".repeat(columns.len() - 1));
}
