//! What a golden file holds. The form is frozen: stdout, a line for each file saved, and, for a
//! script that must fail, a line for each error.
//!
//! ```text
//! -- saved gun.rle xy 0 0 population 36 digest 5b1f0c2e9d7a4863
//! -- error name at line 3
//! ```

use std::collections::BTreeMap;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, printable};
use crate::interp::{Event, Save};
use crate::limits;
use crate::pattern::Rect;

pub struct Transcript<'a> {
    script: &'a Path,
    stdout: String,
    /// What each file last held, by the name that the script gave it.
    saves: BTreeMap<String, String>,
    errors: String,
}

impl<'a> Transcript<'a> {
    pub fn new(script: &'a Path) -> Self {
        Self { script, stdout: String::new(), saves: BTreeMap::new(), errors: String::new() }
    }

    pub fn record(&mut self, event: Event) -> Result<()> {
        let text = event.stdout();
        if self.stdout.len() + self.errors.len() + text.len() > limits::COMPARED_BYTES {
            let limit = format_args!("{} MB", limits::COMPARED_BYTES >> 20);
            return Err(limits::exceeded("compared output", limit)
                .hint("print less, or `save` large boards, which are compared by digest"));
        }
        self.stdout += text;
        if let Event::Diagnostic(error) = event
            && error.is_error()
            && super::must_fail(self.script)
        {
            self.errors += &format!("-- error {}{}\n", error.code.name(), self.place_of(error));
        }
        Ok(())
    }

    /// Notes a save by its cells, so that a better encoder changes no golden file. `content`
    /// counts only for a file that holds no cells.
    pub fn record_save(&mut self, save: &Save, content: &[u8], budget: &Budget) -> Result<()> {
        let summary = match save.cells {
            Some(cells) => {
                let (Rect { left, top, .. }, population) = (cells.bounds(), cells.population());
                let digest = cells.digest(budget)?;
                format!("xy {left} {top} population {population} digest {digest:016x}")
            }
            None => format!("digest {:016x}", xxh3_64(content)),
        };
        self.saves.insert(printable(save.name).into_owned(), summary);
        Ok(())
    }

    pub fn finish(self) -> String {
        let mut text = self.stdout;
        text.extend(
            self.saves.iter().map(|(name, summary)| format!("-- saved {name} {summary}\n")),
        );
        text + &self.errors
    }

    /// The line of script at fault, in words that do not depend on the working directory.
    fn place_of(&self, error: &Diagnostic) -> String {
        let mut in_scripts = error.labels.iter().filter_map(|it| Some((it, it.file.path()?)));
        let Some((label, path)) = in_scripts.next() else { return String::new() };
        let line = label.file.line(label.span.start);
        if path == self.script {
            return format!(" at line {line}");
        }
        format!(" at line {line} of {}", path.file_name().unwrap_or_default().display())
    }
}
