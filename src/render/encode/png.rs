//! PNG, still and animated.

use std::io::Write;

use png::{ColorType, Compression, Encoder, Filter};

use super::{Film, Frame, unwritten};
use crate::diagnostic::Result;
use crate::render::{Raster, Theme};

pub fn still(raster: &Raster, theme: &Theme, out: &mut dyn Write) -> Result<()> {
    single(indexed(raster.width, raster.height, theme, out), &raster.pixels)
}

/// A PNG that will be shown once and thrown away, so speed matters more than size.
pub fn quick_png(raster: &Raster, theme: &Theme) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = indexed(raster.width, raster.height, theme, &mut bytes);
    encoder.set_compression(Compression::Fastest);
    single(encoder, &raster.pixels)?;
    Ok(bytes)
}

pub fn true_colour(width: usize, pixels: &[[u8; 3]], out: &mut dyn Write) -> Result<()> {
    let mut encoder = Encoder::new(out, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(ColorType::Rgb);
    single(encoder, pixels.as_flattened())
}

pub fn animated(
    film: &Film,
    frames: impl Iterator<Item = Result<Frame>>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut encoder = indexed(film.width, film.height, &film.style.theme, out);
    encoder.set_animated(film.count as u32, 0).map_err(unwritten)?;
    encoder.set_frame_delay(film.delay, 1000).map_err(unwritten)?;
    let mut writer = encoder.write_header().map_err(unwritten)?;
    for frame in frames {
        writer.write_image_data(&frame?.raster.pixels).map_err(unwritten)?;
    }
    writer.finish().map_err(unwritten)
}

fn indexed<'a>(
    width: usize,
    height: usize,
    theme: &Theme,
    out: &'a mut dyn Write,
) -> Encoder<'static, &'a mut dyn Write> {
    let mut encoder = Encoder::new(out, width as u32, height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(theme.palette());
    // Most rows repeat the one above, and this turns them into zeros.
    encoder.set_filter(Filter::Up);
    encoder
}

fn single(encoder: Encoder<&mut dyn Write>, pixels: &[u8]) -> Result<()> {
    let mut writer = encoder.write_header().map_err(unwritten)?;
    writer.write_image_data(pixels).map_err(unwritten)?;
    writer.finish().map_err(unwritten)
}
