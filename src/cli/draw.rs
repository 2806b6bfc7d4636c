//! Diagnostics as people see them.
//!
//! miette draws each quoted line. It is handed one short, cleaned line at a time, because it
//! neither clips long lines nor disarms control characters, and counts columns in bytes.

use std::fmt::{self, Write as _};
use std::io::Write as _;

use anstyle::{AnsiColor, Style};
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};
use unicode_width::UnicodeWidthChar;

use super::paint::{BAD, CAUTION};
use crate::diagnostic::{
    Diagnostic, Label, Position, counted, is_invisible, printable, printable_lines,
};

/// The most diagnostics that are drawn at once.
const SHOWN: usize = 100;
/// The most columns of a line that are shown, and the fewest of those that may precede the culprit.
const COLUMNS: usize = 100;
const MARGIN: usize = 24;

const ADVICE: Style = AnsiColor::Cyan.on_default().bold();

/// Writes diagnostics to stderr, in colour if it is a terminal that wants it.
pub fn report(diagnostics: &[Diagnostic]) {
    anstream::stderr().write_all(painted(diagnostics).as_bytes()).ok();
}

/// The same as text with no colour.
pub fn plain(diagnostics: &[Diagnostic]) -> String {
    anstream::adapter::strip_str(&painted(diagnostics)).to_string()
}

/// The same in colour, for a stream that removes it where it is not wanted.
pub fn painted(diagnostics: &[Diagnostic]) -> String {
    let mut out = String::new();
    let (shown, hidden) = diagnostics.split_at(diagnostics.len().min(SHOWN));
    for diagnostic in shown {
        draw(&mut out, diagnostic).ok();
    }
    if !hidden.is_empty() {
        let errors = hidden.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let more = [counted(errors, "more error"), counted(hidden.len() - errors, "more warning")];
        let more: Vec<_> = more.into_iter().filter(|count| !count.starts_with('0')).collect();
        writeln!(out, "… and {}; `life check --json` lists them", more.join(" and ")).ok();
    }
    out
}

fn draw(out: &mut String, diagnostic: &Diagnostic) -> fmt::Result {
    let (style, bold) = (if diagnostic.is_error() { BAD } else { CAUTION }, Style::new().bold());
    let (severity, message) = (diagnostic.severity.name(), printable(&diagnostic.message));
    writeln!(out, "{style}{severity}:{style:#} {bold}{message}{bold:#}")?;
    for (index, label) in diagnostic.labels.iter().enumerate() {
        let mut theme = theme();
        let styles = &theme.styles;
        let caret = match (index, diagnostic.is_error()) {
            (0, true) => styles.error,
            (0, false) => styles.warning,
            _ => styles.advice,
        };
        theme.styles.highlights = vec![caret.bold()];
        Quote::new(label).draw(out, theme)?;
    }
    for line in diagnostic.details.iter().flat_map(|details| details.lines()) {
        writeln!(out, "{}", format!("  {}", printable(line)).trim_end())?;
    }
    for note in &diagnostic.notes {
        writeln!(out, "  {bold}note:{bold:#} {}", printable(note))?;
    }
    if let Some(hint) = &diagnostic.hint {
        let hint = printable_lines(hint).replace('\n', "\n        ");
        writeln!(out, "  {ADVICE}hint:{ADVICE:#} {hint}")?;
    }
    writeln!(out)
}

fn theme() -> GraphicalTheme {
    let mut theme = GraphicalTheme::unicode();
    let characters = &mut theme.characters;
    (characters.underline, characters.underbar, characters.uarrow) = ('^', '^', '^');
    theme
}

/// The part of a line around a label.
#[derive(Debug)]
struct Quote {
    name: String,
    position: Position,
    text: String,
    culprit: LabeledSpan,
}

impl Quote {
    fn new(label: &Label) -> Self {
        let line = label.file.line_span(label.span.start).range();
        let source = label.file.text();
        let [start, end] = [label.span.start, label.span.end]
            .map(|at| source.floor_char_boundary((at as usize).clamp(line.start, line.end)));
        let [before, culprit, after] =
            [line.start..start, start..end.max(start), end.max(start)..line.end]
                .map(|it| &source[it]);

        let (culprit, culprit_width, whole) = clip(culprit.chars(), COLUMNS - MARGIN);
        let after = if whole { after } else { "" };
        let (_, after_width, _) = clip(after.chars(), MARGIN);
        let room = (COLUMNS - culprit_width).saturating_sub(after_width).max(MARGIN);
        let (before, before_width, _) = clip(before.chars().rev(), room);
        let (after, ..) = clip(after.chars(), COLUMNS.saturating_sub(culprit_width + before_width));

        let before: String = before.chars().rev().collect();
        // A caret after the last character needs something to stand under.
        let culprit = if culprit.is_empty() && after.is_empty() { " ".into() } else { culprit };
        let words = Some(printable(&label.text).into_owned()).filter(|words| !words.is_empty());
        Self {
            name: printable(label.file.name()).into(),
            position: label.position(),
            text: format!("{before}{culprit}{after}"),
            culprit: LabeledSpan::new(words, before.len(), culprit.len()),
        }
    }

    fn draw(&self, out: &mut String, theme: GraphicalTheme) -> fmt::Result {
        let mut drawn = String::new();
        GraphicalReportHandler::new_themed(theme).render_report(&mut drawn, self)?;
        // The first line is for a message, which is written above all the quotes instead.
        drawn.lines().skip(1).try_for_each(|line| writeln!(out, "{}", line.trim_end()))
    }
}

/// As many of the characters as fit, made safe to show; their width; and whether that is all.
fn clip(characters: impl Iterator<Item = char>, columns: usize) -> (String, usize, bool) {
    let (mut text, mut width) = (String::new(), 0);
    for c in characters {
        let shown = match c {
            '\t' => "    ".to_owned(),
            _ if is_invisible(c) => "\u{fffd}".into(),
            _ => printable(c.encode_utf8(&mut [0; 4])).into_owned(),
        };
        width += shown.chars().map(|c| c.width().unwrap_or(0).max(1)).sum::<usize>();
        if width > columns {
            return (text + "…", columns, false);
        }
        text += &shown;
    }
    (text, width, true)
}

impl SourceCode for Quote {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (name, text, Position { line, column }) =
            (self.name.clone(), &self.text, self.position);
        let all = (0..text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            name,
            text.as_bytes(),
            all,
            line - 1,
            column - 1,
            1,
        )))
    }
}

impl miette::Diagnostic for Quote {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(self.culprit.clone())))
    }
}

impl std::error::Error for Quote {}

impl fmt::Display for Quote {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}
