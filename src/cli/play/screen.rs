//! The whole terminal, borrowed while the player runs.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, AnsiColor, Color, RgbColor, Style};
use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::terminal::{
    self, BeginSynchronizedUpdate, Clear, ClearType, DisableLineWrap, EnableLineWrap,
    EndSynchronizedUpdate, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{execute, queue};
use unicode_width::UnicodeWidthChar;

use crate::diagnostic::printable;
use crate::render::{Colour, Glyph, Glyphs, Raster, Theme};

/// Dropping it gives the terminal back as it was, whatever went wrong.
pub struct Screen {
    theme: Theme,
    colours: Colours,
    columns: usize,
    rows: usize,
    /// What each row shows now, so that only those that change are sent.
    shown: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Colours {
    None,
    Indexed,
    True,
}

/// Under the board: the status, then the keys or an error.
const FOOTER_ROWS: usize = 2;

impl Screen {
    pub fn enter(theme: Theme) -> io::Result<Self> {
        let colours = match std::env::var("COLORTERM").as_deref() {
            _ if AutoStream::choice(&io::stdout()) == ColorChoice::Never => Colours::None,
            Ok("truecolor" | "24bit") => Colours::True,
            _ => Colours::Indexed,
        };
        let mut screen = Self { theme, colours, columns: 0, rows: 0, shown: Vec::new() };
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, Hide)?;
        screen.measure();
        Ok(screen)
    }

    /// Takes the terminal's size again, and forgets what it shows.
    pub fn measure(&mut self) {
        let size = terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0);
        let (columns, rows) = size.unwrap_or((80, 24));
        (self.columns, self.rows) = (columns.into(), rows.into());
        self.shown = vec![String::new(); self.rows];
    }

    /// The columns and rows that are left for the board.
    pub fn stage(&self) -> (usize, usize) {
        (self.columns, self.rows.saturating_sub(FOOTER_ROWS).max(1))
    }

    /// With no board, the last one stays.
    pub fn show(
        &mut self,
        board: Option<(&Raster, Glyphs)>,
        status: &str,
        footer: Result<&str, &str>,
    ) -> io::Result<()> {
        let stage = self.stage().1;
        let mut lines: Vec<_> = match board {
            Some((raster, glyphs)) => {
                (0..stage).map(|row| self.cells(glyphs.row(raster, row))).collect()
            }
            None => self.shown[..stage].to_vec(),
        };
        lines.push(self.words(status, Style::new().bold()));
        lines.push(match footer {
            Ok(keys) => self.words(keys, Style::new().dimmed()),
            Err(error) => self.words(error, AnsiColor::Red.on_default().bold()),
        });
        let mut bytes = Vec::new();
        queue!(bytes, BeginSynchronizedUpdate)?;
        for ((row, shown), line) in (0..).zip(&mut self.shown).zip(lines) {
            if *shown != line {
                queue!(bytes, MoveTo(0, row), Clear(ClearType::CurrentLine))?;
                bytes.extend(line.as_bytes());
                *shown = line;
            }
        }
        queue!(bytes, EndSynchronizedUpdate)?;
        io::stdout().write_all(&bytes)?;
        io::stdout().flush()
    }

    fn cells(&self, glyphs: impl Iterator<Item = Glyph>) -> String {
        let (mut line, mut pen) = (String::new(), None);
        for Glyph { symbol, ink, paper } in glyphs {
            if self.colours != Colours::None && pen.replace((ink, paper)) != Some((ink, paper)) {
                let [ink, paper] = [ink, paper].map(|shade| self.nearest(self.theme.colour(shade)));
                line += &ink.on(paper).to_string();
            }
            line.push(symbol);
        }
        if pen.is_some() {
            line += &anstyle::Reset.to_string();
        }
        line
    }

    /// Cleaned, and cut to the terminal's width.
    fn words(&self, text: &str, style: Style) -> String {
        let mut used = 1;
        let fits = |character: &char| {
            used += character.width().unwrap_or(8);
            used <= self.columns
        };
        let text: String = printable(text).chars().take_while(fits).collect();
        let style = if self.colours == Colours::None { Style::new() } else { style };
        format!(" {style}{text}{style:#}")
    }

    fn nearest(&self, Colour([red, green, blue]): Colour) -> Color {
        if self.colours == Colours::True {
            return RgbColor(red, green, blue).into();
        }
        // The 256 colours end in a 6×6×6 cube and 24 greys; only the greys have dark shades.
        let brightest = red.max(green).max(blue);
        let step = |channel: u8| channel.saturating_sub(35) / 40;
        let grey = (u16::from(red) + u16::from(green) + u16::from(blue)) / 3;
        let is_grey = brightest - red.min(green).min(blue) < 40 && (4..243).contains(&grey);
        Ansi256Color(if is_grey {
            232 + ((grey - 3) / 10) as u8
        } else {
            16 + 36 * step(red) + 6 * step(green) + step(blue)
        })
        .into()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), Show, EnableLineWrap, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}
