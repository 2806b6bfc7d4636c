//! `life repl`

mod completion;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Editor};

use self::completion::Completion;
use super::console::{Console, Reader};
use super::disk::Disk;
use super::flags::RunFlags;
use super::run::RealHost;
use super::{Status, interrupt};
use crate::diagnostic::{Code, Problem, Result};
use crate::interp::{Options, Script, Session};
use crate::{limits, syntax};

/// Type statements at a prompt
///
/// Boards, variables and procedures last until you leave. Tab completes, Up recalls, Ctrl-C stops
/// a statement, and Ctrl-D leaves.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("quiet", |arg| arg.hide(true)))]
pub struct Args {
    #[command(flatten)]
    flags: RunFlags,
}

const EXAMPLES: &str = "\
Example:
  $ life repl
  life> board g add pattern glider
  life> step board g 4
  life> board g";

const HELP: &str = "\
board g add pattern glider   Put a built-in pattern on a board
board g load \"gun.rle\"       Or a file
step board g 100             Run it
board g                      Print it
identify board g             Say what it is
board g save \"g.png\"         Save it as a pattern or a picture
include \"parts.life\"         Run a script, and keep its boards
Tab lists what can come next. Ctrl-C stops a statement. Ctrl-D or `exit` leaves.";

const HISTORY_ENTRIES: usize = 5_000;

pub fn run(Args { flags }: Args) -> Result<Status> {
    let mut prompt = Prompt::open().map_err(failed)?;
    let mut session = Session::interactive(Options { quiet: true, ..flags.options() });
    let mut budget = flags.budget();
    interrupt::on_ctrl_c(&budget.cancel);
    let mut worst = Status::Success;
    while let Some(entry) = prompt.entry(&session).map_err(failed)? {
        match entry.trim() {
            "exit" | "quit" => break,
            "help" | "?" => _ = writeln!(io::stdout(), "{HELP}"),
            "" => {}
            _ => {
                budget.cancel.reset();
                let console = Console::start(&mut budget, flags.timeout);
                let mut host = RealHost { disk: Disk::new(None, &flags.allow_write), console };
                let script =
                    Script::Text { name: "input", folder: Path::new(""), bytes: entry.as_bytes() };
                let outcome = session.run(script, &mut host, &budget);
                if host.console.finish(&outcome)? == Reader::Gone {
                    break;
                }
                worst = worst.max(Status::from(&outcome));
            }
        }
    }
    // Someone at a terminal has already seen their mistakes, but a pipe has only the status.
    Ok(if prompt.is_terminal { Status::Success } else { worst })
}

struct Prompt {
    editor: Editor<Completion, FileHistory>,
    is_terminal: bool,
    history: Option<PathBuf>,
}

impl Prompt {
    fn open() -> rustyline::Result<Self> {
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .max_history_size(HISTORY_ENTRIES)?;
        let mut editor = Editor::with_config(config.build())?;
        let is_terminal = io::stdin().is_terminal();
        let history = history_file().filter(|_| is_terminal);
        // History is a convenience, and the prompt works without it.
        if let Some(file) = &history {
            let _ = file.parent().map(fs::create_dir_all);
            let _ = editor.load_history(file);
        }
        if is_terminal {
            writeln!(
                io::stdout(),
                "life {}. Type `help` for a start, or Ctrl-D to leave.",
                env!("CARGO_PKG_VERSION")
            )?;
        }
        Ok(Self { editor, is_terminal, history })
    }

    /// One statement, with all the lines of its literal or block. `None` at the end of input.
    fn entry(&mut self, session: &Session) -> rustyline::Result<Option<String>> {
        self.editor.set_helper(self.is_terminal.then(|| Completion::of(session)));
        let mut entry = String::new();
        loop {
            let prompt = match (self.is_terminal, entry.is_empty()) {
                (false, _) => "",
                (true, true) => "life> ",
                (true, false) => " ...> ",
            };
            match self.editor.readline(prompt) {
                Ok(line) => {
                    // Asking at every row would take quadratic time over a long literal or block.
                    let may_end = entry.is_empty() || line.contains(['}', '"']);
                    entry.extend([&line, "\n"]);
                    if entry.len() > limits::SCRIPT_BYTES
                        || (may_end && !syntax::is_unfinished(&entry))
                    {
                        break;
                    }
                }
                Err(ReadlineError::Interrupted) if self.is_terminal => {
                    self.remember(&std::mem::take(&mut entry))
                }
                Err(ReadlineError::Eof) if entry.is_empty() => return Ok(None),
                Err(ReadlineError::Eof) => break,
                Err(error) => return Err(error),
            }
        }
        self.remember(&entry);
        Ok(Some(entry))
    }

    fn remember(&mut self, entry: &str) {
        if self.is_terminal && !matches!(entry.trim(), "" | "exit" | "quit") {
            let _ = self.editor.add_history_entry(entry.trim_end());
            let _ = self.history.as_ref().map(|file| self.editor.append_history(file));
        }
    }
}

fn history_file() -> Option<PathBuf> {
    let named =
        ["XDG_STATE_HOME", "LOCALAPPDATA"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let mut folders = named.chain(env::home_dir().map(|home| home.join(".local/state")));
    Some(folders.find(|folder| folder.is_absolute())?.join("life").join("history"))
}

fn failed(error: ReadlineError) -> Problem {
    Problem::new(Code::File, format!("cannot read from the prompt: {error}"))
}
