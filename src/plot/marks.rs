//! The marks for the data: one for each point, or for each occupied cell if there are many.

use plotters::prelude::*;

use super::style::{Area, Drawn, INK, POINT_COLOUR};

type Pixel = (i32, i32);

/// Up to this many points are drawn large; more would overlap.
const FEW_POINTS: usize = 100;
/// Beyond this many points, those that share a cell share a dot.
const MANY_POINTS: usize = 2000;
/// The side of a cell, in pixels. Dots are wider, so that those of full cells leave no gaps.
const CELL: usize = 4;
/// The diameter of a cell's dot. No line is this wide, which is how [`finish`] knows the dots.
const DOT_WIDTH: u32 = 7;
/// From the cells with one point, which must stay easy to see, to the fullest.
const SHADES: [RGBColor; 6] = [
    RGBColor(108, 172, 214),
    RGBColor(74, 150, 200),
    RGBColor(40, 126, 184),
    RGBColor(14, 102, 162),
    RGBColor(6, 78, 132),
    RGBColor(4, 54, 100),
];
/// Yellow with a dark rim shows against the darkest shade and against the page.
const HIGHLIGHT_COLOUR: RGBColor = RGBColor(240, 228, 66);
const HIGHLIGHT_RADIUS: i32 = 4;

pub(super) fn are_merged(count: usize) -> bool {
    count > MANY_POINTS
}

/// The marker of one of `count` points: translucent, so that dense regions read darker.
pub(super) fn marker(centre: Pixel, count: usize) -> Circle<Pixel, i32> {
    let (radius, opacity) = if count <= FEW_POINTS {
        (5, 0.85)
    } else {
        (3, 0.55)
    };
    Circle::new(centre, radius, POINT_COLOUR.mix(opacity).filled())
}

/// Marks a pixel of `area` so that it stands out from any cloud of points.
pub(super) fn highlight(area: &Area, centre: Pixel) -> Drawn {
    area.draw(&Circle::new(
        centre,
        HIGHLIGHT_RADIUS,
        HIGHLIGHT_COLOUR.filled(),
    ))?;
    area.draw(&Circle::new(centre, HIGHLIGHT_RADIUS, INK))
}

/// Highlights the pixel `point` of the page, with a stem down or up to `foot`.
pub(super) fn pin(area: &Area, point: Pixel, foot: Pixel) -> Drawn {
    let ends = [point, foot].map(|pixel| within(area, pixel));
    area.draw(&PathElement::new(ends, HIGHLIGHT_COLOUR.stroke_width(3)))?;
    area.draw(&PathElement::new(ends, INK))?;
    highlight(area, ends[0])
}

/// The `count` items of the largest sizes, the largest first. Of equal ones, the earlier wins.
pub(super) fn largest<T>(count: usize, items: impl Iterator<Item = (f64, T)>) -> Vec<T> {
    let mut largest: Vec<(f64, T)> = Vec::new();
    for item in items {
        largest.insert(largest.partition_point(|other| other.0 >= item.0), item);
        largest.truncate(count);
    }
    largest.into_iter().map(|(_, item)| item).collect()
}

fn within(area: &Area, (x, y): Pixel) -> Pixel {
    let (left, top) = area.get_base_pixel();
    (x - left, y - top)
}

/// Marks `pixels` of the page, which lie within `area` and are among the chart's `count` points.
pub(super) fn draw(area: &Area, pixels: impl Iterator<Item = Pixel>, count: usize) -> Drawn {
    let (width, height) = area.dim_in_pixel();
    let mut pixels = pixels.map(|pixel| within(area, pixel));
    if !are_merged(count) {
        return pixels.try_for_each(|centre| area.draw(&marker(centre, count)));
    }

    let columns = width as usize / CELL + 1;
    let mut cells = vec![Cell::default(); columns * (height as usize / CELL + 1)];
    for (x, y) in pixels {
        let x = x.clamp(0, width as i32) as usize;
        let y = y.clamp(0, height as i32) as usize;
        cells[y / CELL * columns + x / CELL].add(x, y);
    }
    cells.retain(|cell| cell.count > 0);
    let fullest = cells.iter().map(|cell| cell.count).fold(1, u64::max);
    for (shade, colour) in SHADES.iter().enumerate() {
        let alike = cells.iter().filter(|cell| cell.shade(fullest) == shade);
        let centres: Vec<Pixel> = alike.map(Cell::centre).collect();
        if !centres.is_empty() {
            area.draw(&PathElement::new(centres, colour.stroke_width(DOT_WIDTH)))?;
        }
    }
    Ok(())
}

/// Turns the lines that [`draw`] ran through the cells into dots at their vertices.
///
/// A round stroke of no length takes a ninth of the bytes of a circle, but plotters cannot write one.
pub(super) fn finish(svg: &str) -> String {
    let vertices_follow = format!(r#"stroke-width="{DOT_WIDTH}" points=""#);
    let as_dots = |line: &str| {
        let (style, rest) = line
            .strip_prefix("<polyline")?
            .split_once(&vertices_follow)?;
        let vertices = rest.split_once('"')?.0.split_whitespace();
        let dots = vertices.flat_map(|at| ["M", at, "h0"]).collect::<String>();
        Some(format!(
            r#"<path{style}stroke-width="{DOT_WIDTH}" stroke-linecap="round" d="{dots}"/>"#
        ))
    };
    svg.lines()
        .map(|line| as_dots(line).unwrap_or_else(|| line.to_owned()) + "\n")
        .collect()
}

#[derive(Clone, Default)]
struct Cell {
    count: u64,
    sums: [u64; 2],
}

impl Cell {
    fn add(&mut self, x: usize, y: usize) {
        self.count += 1;
        self.sums[0] += x as u64;
        self.sums[1] += y as u64;
    }

    /// The mean of its points, so that a lone one is drawn exactly where it is.
    fn centre(&self) -> Pixel {
        let mean = |sum: u64| ((sum + self.count / 2) / self.count) as i32;
        self.sums.map(mean).into()
    }

    /// The scale is logarithmic, as the counts span orders of magnitude.
    fn shade(&self, fullest: u64) -> usize {
        let share = (self.count as f64).ln() / (fullest as f64 + 1.0).ln();
        (share * SHADES.len() as f64) as usize
    }
}
