//! The kinds of file that a script may write.

use std::path::Path;

use super::checker::Checker;
use super::values::Type;
use crate::diagnostic::{Code, Diagnostic, Problem, Result, quoted};
use crate::formats;
use crate::syntax::{Expr, ExprKind};

/// Pattern, picture and record files: nothing that a shell, an editor or `life` would run.
const WRITABLE: [&str; 10] =
    ["rle", "cells", "lif", "mc", "png", "svg", "gif", "html", "csv", "pgn"];

/// Refuses a file of a kind that no script may write.
pub fn check_file_kind(path: &Path) -> Result<()> {
    match extension(&path.file_name().unwrap_or_default().to_string_lossy()).as_deref() {
        Some(extension) if WRITABLE.contains(&extension) => Ok(()),
        Some("life") => Err(formats::script_extension()),
        _ => {
            let name = quoted(&path.to_string_lossy());
            Err(Problem::new(
                Code::File,
                format!("{name} is not a pattern, picture or record file"),
            )
            .hint(format!("a script writes only .{}", WRITABLE.join(" ."))))
        }
    }
}

/// In lower case, and looking past a `.gz`.
fn extension(name: &str) -> Option<String> {
    let name = name.to_ascii_lowercase();
    Some(name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?.1.into())
}

impl<'a> Checker<'a> {
    /// A file to write. A mistyped extension should not come to light only after a long search.
    pub fn destination(&mut self, path: &'a Expr) {
        self.expect(Type::Text, path);
        let ending = match &path.kind {
            ExprKind::Text(name) => name,
            ExprKind::Template(template) => match template.parts.last().map(|part| &part.kind) {
                Some(ExprKind::Text(ending)) if extension(ending).is_some() => ending,
                _ => return,
            },
            _ => return,
        };
        if let Err(problem) = check_file_kind(Path::new(&**ending)) {
            self.findings.add(Diagnostic::from(problem).at(self.file, path.span));
        }
    }
}
