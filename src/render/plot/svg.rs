//! A chart as SVG.

use std::io::{self, Write};

use super::chart::{
    AREA_OPACITY, Anchor, BOTTOM, CURVE_WIDTH, Chart, HEIGHT, LEFT, Label, Line, WIDTH,
};
use crate::render::encode::svg::opening;
use crate::render::{Style, Theme};

pub fn write(chart: &Chart, style: &Style, out: &mut dyn Write) -> io::Result<()> {
    let Theme { dead, alive, ink, .. } = style.theme;
    writeln!(out, "{}", opening((WIDTH * 3 / 4, HEIGHT * 3 / 4), (WIDTH, HEIGHT), &style.title))?;
    writeln!(out, r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="{dead}"/>"#)?;
    for Line { ends: [(x1, y1), (x2, y2)], opacity } in &chart.lines {
        writeln!(out, r#"<path d="M{x1} {y1}L{x2} {y2}" stroke="{ink}" opacity="{opacity}"/>"#)?;
    }
    let curve: String = chart.curve.iter().map(|(x, y)| format!(" {x:.1},{y:.1}")).collect();
    writeln!(
        out,
        r#"<path d="M{LEFT},{BOTTOM}{curve}V{BOTTOM}z" fill="{alive}" opacity="{AREA_OPACITY}"/>"#
    )?;
    write!(out, r#"<polyline points="{}" fill="none" stroke="{alive}" "#, curve.trim_start())?;
    writeln!(
        out,
        r#"stroke-width="{CURVE_WIDTH}" stroke-linejoin="round" stroke-linecap="round"/>"#
    )?;
    writeln!(out, r#"<g fill="{ink}" font-family="system-ui, sans-serif" font-size="20">"#)?;
    for Label { text, at: (x, y), anchor } in &chart.labels {
        let anchor = match anchor {
            Anchor::Start => "start",
            Anchor::Middle => "middle",
            Anchor::End => "end",
        };
        writeln!(out, r#"<text x="{x}" y="{}" text-anchor="{anchor}">{text}</text>"#, y + 7.0)?;
    }
    writeln!(out, "</g>\n</svg>")
}
