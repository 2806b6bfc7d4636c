//! The state that outlives one script.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::boards::Boards;
use super::tally::Tallies;
use super::{Event, Host, Machine, Slot, Value};
use crate::analysis::Bestiary;
use crate::board::StepCache;
use crate::budget::{self, Budget};
use crate::check::{self, Known};
use crate::diagnostic::{Code, Diagnostic, Result, SourceFile, quoted};
use crate::limits;
use crate::syntax::{self, Procedure, StatementKind, Symbol};

/// Boards, variables and procedures, which persist from one [`run`](Self::run) to the next.
///
/// An error or an interruption leaves them as the last finished statement did.
#[derive(Default)]
pub struct Session {
    pub(super) options: Options,
    interactive: bool,
    pub(super) boards: Boards,
    pub(super) globals: FxHashMap<Symbol, Value>,
    pub(super) procedures: FxHashMap<Symbol, Arc<Procedure>>,
    pub(super) tallies: Tallies,
    pub(super) bestiary: Bestiary,
    pub(super) echo_is_off: bool,
    /// How many times `random` has drawn with no seed of its own.
    pub(super) draws: u64,
    pub(super) has_explained_b0: bool,
}

#[derive(Clone, Default)]
pub struct Options {
    /// Keeps echo and acknowledgements off, whatever the script says.
    pub quiet: bool,
    /// Decides the cells of every `random` that names no seed.
    pub seed: u64,
    /// Names of top-level `let`s, and the text of the values that replace theirs.
    pub overrides: Vec<(String, String)>,
    /// Where to look for steps that an earlier run has computed.
    pub cache: Option<StepCache>,
}

/// What to run.
#[derive(Clone, Copy)]
pub enum Script<'a> {
    /// A file, which is read through the host.
    File(&'a Path),
    /// Source in any accepted encoding. Messages call it `name`, and its paths start at `folder`.
    Text { name: &'a str, folder: &'a Path, bytes: &'a [u8] },
}

/// How a run went. Its diagnostics have already gone to the host.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// Mistakes found before running, or else the one error that ended the run.
    pub errors: usize,
    /// The `expect` statements that ran, whether or not they held.
    pub expectations: usize,
    pub failed_expectations: usize,
    /// Whether the error was a cancellation.
    pub stopped: bool,
}

impl Session {
    /// A session for one whole script.
    pub fn new(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// A session for a prompt, where a board or a `--set` may wait for later input to use it.
    pub fn interactive(options: Options) -> Self {
        Self { interactive: true, ..Self::new(options) }
    }

    /// Checks a script and, if it has no mistakes, runs it. Needs `limits::STACK_BYTES` of stack.
    pub fn run(&mut self, script: Script, host: &mut dyn Host, budget: &Budget) -> Outcome {
        let (program, diagnostics) = match read(script, host) {
            Ok(file) => {
                let mut checked =
                    check::check(file, &mut Includes(host), &self.known(), &budget.cancel);
                if !checked.has_errors() {
                    checked.diagnostics.extend(self.unknown_overrides(&checked.program.script));
                }
                (Some(checked.program), checked.diagnostics)
            }
            Err(diagnostic) => (None, vec![*diagnostic]),
        };
        let stopped = budget.cancel.is_requested();
        let diagnostics = if stopped { vec![budget::stopped().into()] } else { diagnostics };
        for diagnostic in &diagnostics {
            // A host that cannot hear these will refuse the first line of the transcript too.
            let _ = host.emit(Event::Diagnostic(diagnostic));
        }
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let Some(program) = program.filter(|_| errors == 0) else {
            return Outcome { errors, stopped, ..Outcome::default() };
        };
        let named = |procedure: Arc<Procedure>| (procedure.name.symbol.clone(), procedure);
        self.procedures.extend(program.procedures.into_iter().map(named));
        Machine::new(self, host, budget, program.script.file.clone()).run(&program.script)
    }

    /// The global boards, in the order of their first use.
    pub fn boards(&self) -> impl Iterator<Item = (&str, &Slot)> {
        self.boards.globals().map(|entry| (&*entry.name, &entry.slot))
    }

    pub fn board(&self, name: &str) -> Option<&Slot> {
        self.boards().find(|(known, _)| *known == name).map(|(_, slot)| slot)
    }

    /// The global board that a statement most recently changed or printed.
    pub fn last_board(&self) -> Option<(&str, &Slot)> {
        self.boards.latest().map(|entry| (&*entry.name, &entry.slot))
    }

    /// The names of the top-level variables.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.globals.keys().map(|name| &**name)
    }

    pub fn procedures(&self) -> impl Iterator<Item = &str> {
        self.procedures.keys().map(|name| &**name)
    }

    fn known(&self) -> Known {
        Known {
            interactive: self.interactive,
            boards: self.boards.names().cloned().collect(),
            variables: self.globals.keys().cloned().collect(),
            tallies: self.tallies.names().cloned().collect(),
            procedures: self.procedures.clone(),
        }
    }

    fn unknown_overrides(&self, script: &syntax::Script) -> Vec<Diagnostic> {
        if self.interactive || self.options.overrides.is_empty() {
            return Vec::new();
        }
        let mut declared: Vec<&str> = self.variables().collect();
        add_top_level_lets(script, &mut declared);
        let names = self.options.overrides.iter().map(|(name, _)| &**name);
        let unknown = |name| {
            let message =
                format!("`--set` names {}, which no top-level `let` declares", quoted(name));
            Diagnostic::error(Code::Name, message)
                .hint(format!("give it a default in the script, such as `let {name} = 0`"))
                .suggest(name, declared.iter().copied())
        };
        names.filter(|name| !declared.contains(name)).map(unknown).collect()
    }
}

fn add_top_level_lets<'a>(script: &'a syntax::Script, names: &mut Vec<&'a str>) {
    for statement in &script.statements {
        match &statement.kind {
            StatementKind::Let(name, _) => names.push(&name.symbol),
            StatementKind::Include(include) => {
                include.included.iter().for_each(|file| add_top_level_lets(file, names));
            }
            _ => {}
        }
    }
}

fn read(script: Script, host: &mut dyn Host) -> Result<Arc<SourceFile>, Box<Diagnostic>> {
    let (name, path, bytes) = match script {
        Script::File(path) => {
            let bytes = host.read(path, limits::SCRIPT_BYTES).map_err(Diagnostic::from)?;
            (path.display().to_string(), Some(path.to_path_buf()), bytes)
        }
        Script::Text { name, folder, bytes } => {
            let path = (!folder.as_os_str().is_empty()).then(|| folder.join("-"));
            (name.to_owned(), path, bytes.to_vec())
        }
    };
    Ok(syntax::decode(&name, path.as_deref(), bytes)?)
}

/// Lets the checker read through the host.
struct Includes<'a>(&'a mut dyn Host);

impl check::Files for Includes<'_> {
    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.0.read(path, limits::SCRIPT_BYTES)
    }

    fn identity(&mut self, path: &Path) -> PathBuf {
        self.0.identity(path)
    }
}
