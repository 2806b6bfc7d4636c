//! The command line: one file per command.

use std::process::ExitCode;

/// Runs the `life` program with the arguments of this process.
pub fn main() -> ExitCode {
    eprintln!("life: no commands yet");
    ExitCode::from(2)
}
