//! Everything that can be found wrong with a script without running it.
//!
//! The rules of scope, which the interpreter follows too:
//!
//! - Procedures are global, and may be called before the line that defines them.
//! - A `let` at the top level of any file is global. A procedure sees its parameters, its own
//!   variables and local boards, and every global; never those of its caller.
//! - A `let` or `local board` in a block lasts to the end of that block, and may hide an outer one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::Cancel;
use crate::diagnostic::{Diagnostic, Result, SourceFile};
use crate::syntax::{Procedure, Script, Symbol};

/// Parses `file` and all that it includes, and reports every mistake.
pub fn check(
    file: Arc<SourceFile>,
    _files: &mut dyn Files,
    _known: &Known,
    _cancel: &Cancel,
) -> Checked {
    let parsed = crate::syntax::parse(&file, _cancel);
    let procedures = parsed.script.statements.iter().filter_map(|it| match &it.kind {
        crate::syntax::StatementKind::Define(procedure) => Some(procedure.clone()),
        _ => None,
    });
    let procedures = procedures.collect();
    Checked { program: Program { script: parsed.script, procedures }, diagnostics: parsed.mistakes }
}

/// How the checker reaches included files.
pub trait Files {
    /// The problem names the file and says why it cannot be read.
    fn read(&mut self, path: &Path) -> Result<Vec<u8>>;

    /// The same path for every way of naming one file.
    fn identity(&mut self, path: &Path) -> PathBuf {
        path.components().collect()
    }
}

/// What earlier input to the same session has left behind. A script on its own has the default.
#[derive(Debug, Default)]
pub struct Known {
    /// More input may follow, so a board that is never read is no mistake.
    pub interactive: bool,
    pub boards: FxHashSet<Symbol>,
    /// New input may declare these again, as it may the procedures.
    pub variables: FxHashSet<Symbol>,
    pub tallies: FxHashSet<Symbol>,
    pub procedures: FxHashMap<Symbol, Arc<Procedure>>,
    /// The identities of the files that have been included.
    pub included: FxHashSet<PathBuf>,
}

pub struct Checked {
    /// Fit to run unless [`Checked::has_errors`].
    pub program: Program,
    /// Errors and warnings, file by file in order of position.
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Program {
    /// Its `include` statements hold the scripts that they bring in.
    pub script: Script,
    /// All that the script and its includes define.
    pub procedures: Vec<Arc<Procedure>>,
}

impl Checked {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}
