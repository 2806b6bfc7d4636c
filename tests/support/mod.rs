//! Drives the real `life` binary as a user would.
//!
//! ```ignore
//! let folder = Folder::new().with("a.life", "print 1 + 1\n");
//! folder.life(["run", "--quiet", "a.life"]).is(0, "2\n", "");
//! ```

#![allow(dead_code, unused_imports, reason = "each test target uses a different part")]

mod folder;
mod http;
mod outcome;
mod running;
mod terminal;

use std::env;
use std::path::{Path, PathBuf};

pub use folder::Folder;
pub use http::{Server, request};
pub use outcome::Outcome;
pub use running::Running;
pub use terminal::Terminal;

/// The binary under test.
pub const LIFE: &str = env!("CARGO_BIN_EXE_life");

/// Runs a script, without its echo, in an empty folder.
pub fn run_quietly(script: &str) -> Outcome {
    Folder::new().with("script.life", script).life(["run", "--quiet", "script.life"])
}

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the reference data, which lives at `$LIFE_SHARED` or beside the repository.
#[track_caller]
pub fn shared(path: &str) -> PathBuf {
    let root = env::var_os("LIFE_SHARED").map_or_else(|| repository("../shared"), PathBuf::from);
    let path = root.join(path);
    path.canonicalize().unwrap_or_else(|error| {
        panic!("{}: {error}; set LIFE_SHARED to the reference data", path.display())
    })
}

/// The files directly in `folder` that have this extension, sorted. There must be some.
#[track_caller]
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    assert!(!files.is_empty(), "no .{extension} files in {}", folder.display());
    files.sort();
    files
}
