//! `life run`

use std::path::PathBuf;

use super::Status;
use super::flags::RunFlags;
use crate::diagnostic::Result;

/// Run a script
#[derive(clap::Args)]
pub struct Args {
    /// The script, or `-` for standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: RunFlags,
}

pub fn run(_: Args) -> Result<Status> {
    Ok(Status::Error)
}
