//! Golly's own patterns load as they do in bgolly, and bgolly loads what we write.

use std::thread;

use serde_json::Value;

use super::oracle::{self, GOLLY, bgolly};
use crate::support::Folder;

const FAMILIES: [&str; 4] =
    ["rule tables", "Larger than Life", "Wolfram", "von Neumann's constructors"];

#[test]
fn each_file_matches_bgolly_or_is_refused_by_family() {
    let info = Folder::new().life(["info", "--json", &format!("{GOLLY}/Patterns")]);
    let files =
        info.exits(2).stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let (refused, read): (Vec<_>, Vec<_>) = files.partition(|file| file.get("error").is_some());
    for file in &refused {
        assert!(
            FAMILIES.iter().any(|family| file["error"].as_str().unwrap().contains(family)),
            "{file}"
        );
    }
    assert!(read.len() > 200, "only {} files were read", read.len());
    let compare = |file: &Value| {
        let (folder, path) = (Folder::new(), file["file"].as_str().unwrap());
        // bgolly cannot save the position of a pattern under a flashing background.
        if file["rule"].as_str().unwrap().starts_with("B0") {
            bgolly(&folder, "QuickLife", path, 0, "golly.rle");
            folder.life(["diff", "--shape", path, "golly.rle"]).succeeds();
            return;
        }
        let has_marks =
            info.stderr.contains(path) && folder.life(["info", path]).stderr.contains("marks");
        let algorithm = if has_marks {
            "RuleLoader"
        } else {
            oracle::algorithm(file["rule"].as_str().unwrap())
        };
        bgolly(&folder, algorithm, path, 0, "golly.mc");
        folder.life(["diff", path, "golly.mc"]).succeeds();
    };
    thread::scope(|scope| {
        for half in read.chunks(read.len().div_ceil(2)) {
            scope.spawn(move || half.iter().for_each(compare));
        }
    });
}

#[test]
fn bgolly_reads_what_we_write() {
    let notes = "#N Name\n#O Author\n#C A comment! With 3o$ in it\n";
    let runs = "3o70bo$2bo5$bo100b130o$65$obo!";
    let states = "A2B.C$3.pA2yO70.A!";
    let simple = ["rle", "mc", "rle.gz", "mc.gz", "lif", "cells"];
    for (start, rule, runs, extensions) in [
        ("", "B3/S23", runs, &simple[..]),
        ("#CXRLE Pos=-1000,77\n", "B3/S23", runs, &simple[..5]),
        ("#CXRLE Pos=5,-3 Gen=7\n", "B2-a/S12", runs, &simple[..4]),
        ("", "B3/S23:T501,200+3", runs, &simple[..4]),
        ("#CXRLE Pos=0,0\n", "B3/S23:K9*,8", "bo$2bo$3o!", &simple[..4]),
        ("#CXRLE Pos=-40,-2\n", "345/2/256:P0,7", states, &simple[..4]),
    ] {
        let folder = Folder::new()
            .with("in.rle", format!("{start}{notes}x = 3, y = 3, rule = {rule}\n{runs}\n"));
        let through_golly = |name: &str| {
            let output = format!("golly-{name}.mc");
            bgolly(&folder, oracle::algorithm(rule), name, 0, &output);
            let text = folder.read(&output);
            let settings =
                text.lines().filter(|line| line.starts_with("#R") || line.starts_with("#G"));
            (oracle::macrocell(&text), settings.collect::<String>())
        };
        let expected = through_golly("in.rle");
        assert!(!expected.0.is_empty());
        for extension in extensions {
            let name = format!("out.{extension}");
            folder.life(["convert", "in.rle", &name]).is(0, "", "");
            assert_eq!(through_golly(&name), expected, "{rule} as {extension}");
        }
    }
}
