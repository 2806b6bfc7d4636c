//! Filling the bands' halos from their neighbours, and from across the board's edges.

use super::band::Band;
use super::layout::Layout;
use crate::rule::Edges;

pub fn join(bands: &mut [Band], layout: &Layout) {
    for right in 1..bands.len() {
        exchange(bands, right - 1, right, layout);
    }
    match layout.grid.edges {
        Edges::Dead => {}
        Edges::WRAP => exchange(bands, bands.len() - 1, 0, layout),
        _ => join_cell_by_cell(bands, layout),
    }
}

/// Copies the facing edges of two bands, or of one with itself, into each other's halos.
fn exchange(bands: &mut [Band], left: usize, right: usize, layout: &Layout) {
    let halo = layout.halo * layout.lanes;
    let end = bands[left].span * layout.lanes - halo;
    for line in 0..layout.lines {
        for plane in 0..layout.planes {
            if let Ok([left, right]) = bands.get_disjoint_mut([left, right]) {
                let (left, right) =
                    (left.words_mut(line, plane, layout), right.words_mut(line, plane, layout));
                left[end..].copy_from_slice(&right[halo..2 * halo]);
                right[..halo].copy_from_slice(&left[end - halo..end]);
            } else {
                let words = bands[left].words_mut(line, plane, layout);
                words.copy_within(halo..2 * halo, end);
                words.copy_within(end - halo..end, 0);
            }
        }
    }
}

/// For twisted and shifted seams, where the halo is one column wide.
fn join_cell_by_cell(bands: &mut [Band], layout: &Layout) {
    let is_alive = |bands: &[Band], x: i64, y: i64| {
        layout.grid.resolve(x, y).is_some_and(|(x, y)| {
            let band = &bands[bands.partition_point(|band| band.columns.end <= x as usize)];
            let (line, segment) = layout.place(y as usize);
            let column = x as usize - band.columns.start + 1;
            band.lines[line].view::<u64>()[column * layout.lanes + segment / 64] >> (segment % 64)
                & 1
                == 1
        })
    };
    for index in 0..bands.len() {
        let columns = bands[index].columns.start as i64 - 1..=bands[index].columns.end as i64;
        let beyond = columns.map(|x| [-1, layout.height as i64].map(|y| is_alive(bands, x, y)));
        bands[index].beyond = beyond.collect();
    }
    let last = bands.len() - 1;
    for (index, column, x) in [(0, 0, -1), (last, bands[last].span - 1, layout.width as i64)] {
        for y in 0..layout.height {
            let alive = is_alive(bands, x, y as i64);
            let (line, segment) = layout.place(y);
            let word = &mut bands[index].lines[line].view_mut::<u64>()
                [column * layout.lanes + segment / 64];
            *word = *word & !(1 << (segment % 64)) | u64::from(alive) << (segment % 64);
        }
    }
}
