//! Feeds libFuzzer's inputs to the parser that `$TARGET` names. See README.md.

#![no_main]

mod checks;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, io};

use checks::{APGCODE, CHESS, PATTERN, REVERSI, RULE};
use lifescript::{Host, Message, Runner};

static TARGET: LazyLock<String> = LazyLock::new(|| env::var("TARGET").expect("set $TARGET"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let runner = Runner::new().threads(1).max_memory(32 << 20).timeout(Duration::from_millis(100));
    let text = String::from_utf8_lossy(input);
    let mut world = World::default();
    match TARGET.as_str() {
        // Overriding a variable that no script can declare stops the run once it is checked.
        "script" => _ = runner.set("no such name", 0).run(&text, &mut world),
        "interpreter" => _ = runner.run(&text, &mut world),
        "rle" => world.with("in.rle", input).verify(runner.set("name", "in.rle"), PATTERN),
        "plaintext" => {
            world.with("in.cells", input).verify(runner.set("name", "in.cells"), PATTERN)
        }
        "lif" => world.with("in.lif", input).verify(runner.set("name", "in.lif"), PATTERN),
        "macrocell" => world.with("in.mc", input).verify(runner.set("name", "in.mc"), PATTERN),
        "rule" => world.verify(runner.set("text", text), RULE),
        "apgcode" => world.verify(runner.set("text", text), APGCODE),
        "record" => {
            for script in [CHESS, REVERSI] {
                World::default().with("in.pgn", input).verify(runner.clone(), script);
            }
        }
        other => panic!("there is no target called {other}"),
    }
});

/// Files in memory, and the errors of a run.
#[derive(Default)]
struct World {
    files: HashMap<PathBuf, Vec<u8>>,
    accepted: bool,
    faults: Vec<Message>,
}

impl World {
    fn with(mut self, name: &str, content: &[u8]) -> Self {
        self.files.insert(name.into(), content.into());
        self
    }

    /// The script may refuse its input. Once it has printed `accepted`, only a limit may stop it.
    fn verify(mut self, runner: Runner, script: &str) {
        runner.quiet(true).run(script, &mut self);
        if let Some(fault) = self.faults.first() {
            panic!("{fault}");
        }
    }
}

impl Host for World {
    fn print(&mut self, lines: &str) {
        self.accepted |= lines == "accepted\n";
    }

    fn report(&mut self, message: &Message) {
        // Drawing a message slices the input, so it is under test too.
        let drawn = message.to_string();
        let is_limit = ["limit", "memory", "stopped"].contains(&message.code())
            || drawn.contains("out of memory");
        let is_ours = ["syntax", "name"].contains(&message.code());
        if message.is_error() && (is_ours || self.accepted && !is_limit) {
            self.faults.push(message.clone());
        }
    }

    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn write(&mut self, path: &Path, content: &[u8]) -> io::Result<()> {
        self.files.insert(path.into(), content.into());
        Ok(())
    }
}
