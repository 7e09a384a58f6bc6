//! The page on which a chart stands, under its title and legend.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::legend::Legend;
use super::style::{Area, Drawn, MARGIN};
use super::text::TITLE_FONT;
use super::{marks, text};

// Sizes are in pixels.
const PAGE_SIZE: (u32, u32) = (800, 600);

const TITLE_HEIGHT: i32 = 34;

/// Returns the SVG of a page on which `draw_chart` fills the space under the title and legend.
pub(super) fn render(
    title: &str,
    legend: &Legend,
    draw_chart: impl FnOnce(&Area) -> Drawn,
) -> String {
    let mut svg = String::new();
    let page = SVGBackend::with_string(&mut svg, PAGE_SIZE).into_drawing_area();
    draw_page(page, title, legend, draw_chart)
        .expect("the SVG backend fails only on files, and this one writes to a string");
    // Plotters repeats these defaults on every point, where they take a third of the bytes.
    marks::finish(&svg).replace(r#" stroke="none" stroke-width="1""#, "")
}

fn draw_page(
    page: Area,
    title: &str,
    legend: &Legend,
    draw_chart: impl FnOnce(&Area) -> Drawn,
) -> Drawn {
    page.fill(&WHITE)?;
    let mut body = page.margin(MARGIN, MARGIN, MARGIN, MARGIN);
    if !title.is_empty() {
        let (row, rest) = body.split_vertically(TITLE_HEIGHT);
        let width = row.dim_in_pixel().0 as i32;
        let (title, font) = text::shrink_to_fit(TITLE_FONT, title, width);
        row.draw_text(
            &title,
            &font.pos(Pos::new(HPos::Center, VPos::Top)),
            (width / 2, 0),
        )?;
        body = rest;
    }
    // Above the chart, the legend can hide no point.
    draw_chart(&legend.draw_above(&body)?)?;
    page.present()
}
