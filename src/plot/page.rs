//! What all charts share: the page with its title and legend, colours, and text.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Blue and vermilion stay distinct under the common kinds of colour blindness.
const POINT_COLOUR: RGBColor = RGBColor(0, 114, 178);
pub(super) const FIT_COLOUR: RGBColor = RGBColor(213, 94, 0);
pub(super) const INK: RGBColor = RGBColor(50, 50, 50);
pub(super) const GRID_COLOUR: RGBColor = RGBColor(225, 225, 225);

// Sizes are in pixels.
const PAGE_SIZE: (u32, u32) = (800, 600);
pub(super) const MARGIN: i32 = 20;
const TITLE_HEIGHT: i32 = 34;
const LEGEND_HEIGHT: i32 = 24;
const TITLE_FONT: f64 = 26.0;
pub(super) const LABEL_FONT: f64 = 18.0;
pub(super) const TICK_FONT: f64 = 15.0;

/// The width of a character over the font size. It is a generous guess, as the viewer picks the font.
const CHARACTER_WIDTH: f64 = 0.5;
/// Up to this many points are drawn large; more would overlap.
const FEW_POINTS: usize = 100;

/// What the points and the line or plane stand for.
#[derive(Clone, Debug)]
pub(super) struct Legend {
    pub points: String,
    pub fit: String,
}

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
    svg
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
        let style = font_to_fit(TITLE_FONT, title, width).pos(Pos::new(HPos::Center, VPos::Top));
        row.draw_text(&printable(title), &style, (width / 2, 0))?;
        body = rest;
    }
    // Above the chart, the legend can hide no point.
    let (row, rest) = body.split_vertically(LEGEND_HEIGHT);
    draw_legend(&row, legend)?;
    draw_chart(&rest)?;
    page.present()
}

fn draw_legend(row: &Area, legend: &Legend) -> Drawn {
    const SYMBOL_WIDTH: i32 = 24;
    const GAP: i32 = 8;

    let middle = LEGEND_HEIGHT / 2;
    let entry_width =
        |text: &str| SYMBOL_WIDTH + 2 * GAP + text_width(TICK_FONT, text.chars().count());
    let width = row.dim_in_pixel().0 as i32;
    let points_left = ((width - entry_width(&legend.points) - entry_width(&legend.fit)) / 2).max(0);
    let fit_left = points_left + entry_width(&legend.points);

    row.draw(&point_marker(
        (points_left + SYMBOL_WIDTH - GAP / 2, middle),
        1,
    ))?;
    let stroke = [(fit_left, middle), (fit_left + SYMBOL_WIDTH, middle)];
    row.draw(&PathElement::new(stroke, fit_stroke()))?;
    for (text, entry_left) in [(&legend.points, points_left), (&legend.fit, fit_left)] {
        let left = entry_left + SYMBOL_WIDTH + GAP;
        let style =
            font_to_fit(TICK_FONT, text, width - left).pos(Pos::new(HPos::Left, VPos::Center));
        row.draw_text(&printable(text), &style, (left, middle))?;
    }
    Ok(())
}

/// The marker of one of `count` points: translucent, so that dense regions read darker.
pub(super) fn point_marker<Position>(centre: Position, count: usize) -> Circle<Position, i32> {
    let (radius, opacity) = if count <= FEW_POINTS {
        (5, 0.85)
    } else {
        (3, 0.55)
    };
    Circle::new(centre, radius, POINT_COLOUR.mix(opacity).filled())
}

pub(super) fn fit_stroke() -> ShapeStyle {
    FIT_COLOUR.stroke_width(2)
}

pub(super) fn font(size: f64) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

/// The font of `size`, or a smaller one if `text` would be wider than `width`.
pub(super) fn font_to_fit(size: f64, text: &str, width: i32) -> TextStyle<'static> {
    let needed = text_width(size, text.chars().count()).max(width);
    font(size * f64::from(width) / f64::from(needed))
}

pub(super) fn text_width(font_size: f64, characters: usize) -> i32 {
    (font_size * CHARACTER_WIDTH * characters as f64).ceil() as i32
}

/// Replaces the characters that XML forbids. Plotters escapes markup, but lets these through.
pub(super) fn printable(text: &str) -> String {
    let forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(forbidden, " ")
}
