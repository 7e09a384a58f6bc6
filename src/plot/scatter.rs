//! Points on two axes, with whatever curves, bands and notes go with them.

use plotters::coord::cartesian::Cartesian2d;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use super::marks;
use super::page::{Area, Drawn, GRID_COLOUR, INK, MARGIN};
use super::text::{self, LABEL_FONT, TICK_FONT};

/// Pixels beside each axis for its name and tick marks, apart from the tick labels.
const AXIS_NAME_SPACE: i32 = 36;
/// Pixels from a point to its note.
const NOTE_GAP: i32 = 8;

pub(super) type Point = (f64, f64);
type Frame<'svg> = DrawingArea<SVGBackend<'svg>, Cartesian2d<Axis, Axis>>;

#[derive(Clone, Debug)]
pub(super) struct Scatter {
    pub x_axis: Axis,
    pub y_axis: Axis,
    pub points: Vec<Point>,
    /// Outlines to fill, under the points.
    pub bands: Vec<(Vec<Point>, ShapeStyle)>,
    pub curves: Vec<(Vec<Point>, ShapeStyle)>,
    pub notes: Vec<(Point, String)>,
}

impl Scatter {
    pub fn new(points: Vec<Point>, x_axis: Axis, y_axis: Axis) -> Self {
        Self {
            x_axis,
            y_axis,
            points,
            bands: Vec::new(),
            curves: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Adds the part of a monotone curve that lies within the frame, and returns its last point.
    pub fn add_clipped(&mut self, curve: &[Point], style: ShapeStyle) -> Option<Point> {
        let [low, high] = self.y_axis.ends();
        let mut visible = Vec::new();
        for (&(x0, y0), &(x1, y1)) in curve.iter().zip(&curve[1..]) {
            if y0.max(y1) < low || y0.min(y1) > high {
                continue;
            }
            visible.extend([(x0, y0), (x1, y1)].map(|(x, y)| match y.clamp(low, high) {
                edge if edge == y => (x, y),
                edge => (x0 + (x1 - x0) * (edge - y0) / (y1 - y0), edge),
            }));
        }
        visible.dedup();
        let last = *visible.last()?;
        self.curves.push((visible, style));
        Some(last)
    }

    pub fn draw(&self, area: &Area, [x_label, y_label]: &[String; 2]) -> Drawn {
        let label_width = |axis: &Axis| text::width(TICK_FONT, axis.longest_label());
        let mut chart = ChartBuilder::on(area)
            .margin_top(MARGIN / 2)
            // The last tick label may be centred on the right edge.
            .margin_right(label_width(&self.x_axis) / 2)
            .x_label_area_size(AXIS_NAME_SPACE + TICK_FONT as i32)
            .y_label_area_size(AXIS_NAME_SPACE + label_width(&self.y_axis))
            .build_cartesian_2d(self.x_axis, self.y_axis)?;
        let (width, height) = chart.plotting_area().dim_in_pixel();
        chart
            .configure_mesh()
            .axis_style(INK)
            .bold_line_style(GRID_COLOUR)
            .label_style(text::font(TICK_FONT))
            .axis_desc_style(text::font(LABEL_FONT))
            .x_desc(text::cut_to_fit(LABEL_FONT, x_label, width as i32))
            .y_desc(text::cut_to_fit(LABEL_FONT, y_label, height as i32))
            .draw()?;

        let frame = chart.plotting_area();
        for (outline, style) in &self.bands {
            frame.draw(&Polygon::new(outline.clone(), *style))?;
        }
        let pixels = self.points.iter().map(|at| frame.map_coordinate(at));
        marks::draw(area, pixels, self.points.len())?;
        for (curve, style) in &self.curves {
            frame.draw(&PathElement::new(curve.clone(), *style))?;
        }
        self.draw_notes(frame)
    }

    /// A note runs towards the middle of the frame, and moves that way until it covers no other.
    fn draw_notes(&self, frame: &Frame) -> Drawn {
        const LINE: i32 = TICK_FONT as i32;

        let mut taken: Vec<(i32, i32, i32)> = Vec::new();
        for (at, note) in &self.notes {
            let (x, y) = frame.map_coordinate(at);
            let width = text::width(TICK_FONT, note.len());
            let (gap, side, left) = if self.x_axis.fraction(at.0) < 0.5 {
                (NOTE_GAP, HPos::Left, x + NOTE_GAP)
            } else {
                (-NOTE_GAP, HPos::Right, x - NOTE_GAP - width)
            };
            let is_low = self.y_axis.fraction(at.1) < 0.5;
            let mut row = y;
            while (taken.iter()).any(|&(start, end, other)| {
                left < end && start < left + width && (row - other).abs() < LINE
            }) {
                row += if is_low { -1 } else { 1 };
            }
            taken.push((left, left + width, row));
            let style = text::font(TICK_FONT).pos(Pos::new(side, VPos::Center));
            frame
                .draw(&(EmptyElement::at(*at) + Text::new(note.clone(), (gap, row - y), style)))?;
        }
        Ok(())
    }
}
