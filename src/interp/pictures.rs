//! The statements that write pictures.

use std::path::Path;

use super::{At, Machine, Result};
use crate::board::Board;
use crate::diagnostic::{Code, Problem, one_of, quoted};
use crate::limits;
use crate::pattern::{Int, Point};
use crate::render::{self, Animation, AnimationFormat, PlotFormat, StillFormat, Style, Theme};
use crate::syntax::{Expr, PictureOptions, Recording};

/// In milliseconds.
const LONGEST_DELAY: u16 = 60_000;

impl Machine<'_> {
    /// Saves a picture if `name` is that of one, and says whether it is.
    pub fn save_picture(
        &mut self,
        board: &Board,
        name: &str,
        options: Option<&PictureOptions>,
    ) -> Result<bool> {
        let Some(format) = format_of(name, &StillFormat::EXTENSIONS) else {
            let hint = match format_of(name, &AnimationFormat::EXTENSIONS) {
                Some(_) => "an animation is made by `animate board B FRAMES to \"FILE\"`",
                None if options.is_some() => {
                    "`scale`, `rect`, `theme` and `grid` are for `.png` and `.svg`"
                }
                None => return Ok(false),
            };
            return Err(Problem::new(
                Code::File,
                format!("{} is not a still picture", quoted(name)),
            )
            .hint(hint)
            .into());
        };
        let (style, budget) =
            (self.style(name, options.unwrap_or(&PictureOptions::default()))?, self.budget);
        self.write_file(name, Some(&board.cells), &mut |out| {
            render::still(board, format, &style, out, budget)
        })?;
        Ok(true)
    }

    pub fn animate(&mut self, Recording { board, count, path, options }: &Recording) -> Result<()> {
        let (board, frames, name) =
            (self.read_board(board)?, self.frames(count)?, self.text(path)?);
        let format =
            required_format("an animation", &name, &AnimationFormat::EXTENSIONS).at(path.span)?;
        let mut animation = Animation {
            follow: options.follow,
            ..Animation::new(frames, self.style(&name, options)?)
        };
        if let Some(every) = &options.every {
            animation.every = self.generations(every, "step between frames")?;
            if animation.every.is_zero() {
                let problem = Problem::new(Code::Value, "the step between frames cannot be 0");
                return Err(problem.hint("use 1 or more")).at(every.span);
            }
        }
        if let Some(delay) = &options.delay {
            animation.delay = self.within(delay, "delay", 1..=LONGEST_DELAY)?;
        }
        self.working()?;
        let budget = self.budget;
        self.write_file(&name, Some(&board.cells), &mut |out| {
            animation.write(&board, format, out, budget)
        })
    }

    pub fn plot(&mut self, Recording { board, count, path, options }: &Recording) -> Result<()> {
        let (board, generations) =
            (self.read_board(board)?, self.generations(count, "number of generations")?);
        let name = self.text(path)?;
        let format = required_format("a plot", &name, &PlotFormat::EXTENSIONS).at(path.span)?;
        let (style, budget) = (self.style(&name, options)?, self.budget);
        self.working()?;
        self.write_file(&name, Some(&board.cells), &mut |out| {
            render::plot(&board, &generations, format, &style, out, budget)
        })
    }

    fn style(&mut self, name: &str, options: &PictureOptions) -> Result<Style> {
        let title = Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut style = Style { title, grid: options.grid, ..Style::default() };
        if let Some(scale) = &options.scale {
            style.scale = Some(self.within(scale, "scale", 1..=limits::IMAGE_SIDE)?);
        }
        if let Some(rect) = &options.rect {
            style.rect = Some(self.rect(rect)?);
        }
        if let Some(theme) = &options.theme {
            style.theme = Theme::named(&self.text(theme)?).at(theme.span)?;
        }
        Ok(style)
    }

    fn frames(&mut self, count: &Expr) -> Result<usize> {
        let frames = self.natural(count, "number of frames")?;
        let problem = match usize::try_from(frames) {
            Ok(frames @ 1..=limits::FRAMES) => return Ok(frames),
            Ok(0) => {
                Problem::new(Code::Value, "an animation cannot have 0 frames").hint("use 1 or more")
            }
            _ => limits::exceeded("animation length", format_args!("{} frames", limits::FRAMES))
                .hint("cover more generations in fewer frames with `every N`"),
        };
        Err(problem).at(count.span)
    }

    fn generations(&mut self, count: &Expr, what: &str) -> Result<Int> {
        let generations = self.natural(count, what)?;
        Point::new(generations.clone(), 0).check().at(count.span)?;
        Ok(generations)
    }
}

fn format_of<F: Copy>(name: &str, formats: &[(&str, F)]) -> Option<F> {
    let (_, extension) = name.rsplit_once('.')?;
    formats
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(extension))
        .map(|&(_, format)| format)
}

fn required_format<F: Copy>(what: &str, name: &str, formats: &[(&str, F)]) -> Result<F, Problem> {
    format_of(name, formats).ok_or_else(|| {
        let extensions: Vec<_> =
            formats.iter().map(|(extension, _)| format!("`.{extension}`")).collect();
        Problem::new(Code::File, format!("{} cannot hold {what}", quoted(name)))
            .hint(format!("end the name in {}", one_of(&extensions)))
    })
}
