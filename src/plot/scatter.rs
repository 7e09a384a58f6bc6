//! Points on two axes, with whatever curves, bands and notes go with them.

use plotters::coord::cartesian::Cartesian2d;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use super::style::{Area, Drawn, GRID_COLOUR, INK, MARGIN};
use super::text::{LABEL_FONT, TICK_FONT};
use super::{marks, text};

/// Pixels beside each axis for its name and tick marks, apart from the tick labels.
const AXIS_NAME_SPACE: i32 = 36;
/// Pixels from a point to its note.
const NOTE_GAP: i32 = 8;
/// The pixels of a ring's radius: around the largest marker, and short of the note.
const RING_RADIUS: i32 = 6;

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
    /// Points to circle, so that a note among several points shows which one it names.
    pub rings: Vec<Point>,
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
            rings: Vec::new(),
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
        let mut chart = ChartBuilder::on(area)
            .margin_top(MARGIN / 2)
            // The last tick label may be centred on the right edge.
            .margin_right(self.x_axis.label_width() / 2)
            .x_label_area_size(AXIS_NAME_SPACE + TICK_FONT as i32)
            .y_label_area_size(AXIS_NAME_SPACE + self.y_axis.label_width())
            .build_cartesian_2d(self.x_axis, self.y_axis)?;
        let (width, height) = chart.plotting_area().dim_in_pixel();
        chart
            .configure_mesh()
            .axis_style(INK)
            .bold_line_style(GRID_COLOUR)
            .label_style(text::font(TICK_FONT))
            .x_label_formatter(&|&tick| self.x_axis.label_in_row(tick, width))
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
        for &at in &self.rings {
            frame.draw(&Circle::new(at, RING_RADIUS, INK))?;
        }
        self.draw_notes(frame)
    }

    /// A note runs towards the middle of the frame. If it would cover another, or another's point,
    /// it takes the other side of its own point, or else moves up or down.
    fn draw_notes(&self, frame: &Frame) -> Drawn {
        const LINE: i32 = TICK_FONT as i32;

        let across = frame.get_pixel_range().0;
        let noted = self.notes.iter().map(|(at, _)| frame.map_coordinate(at));
        // From where to where, and in which row, there is a note or its point.
        let mut taken: Vec<_> = noted.map(|(x, y)| (x, x, y)).collect();
        for (at, note) in &self.notes {
            let (x, y) = frame.map_coordinate(at);
            let width = text::width(TICK_FONT, note);
            let mut sides = [
                (NOTE_GAP, HPos::Left, x + NOTE_GAP),
                (-NOTE_GAP, HPos::Right, x - NOTE_GAP - width),
            ];
            if self.x_axis.fraction(at.0) > 0.5 {
                sides.reverse();
            }
            let is_free = |left: i32, row: i32| {
                let covers = |&(start, end, other): &(i32, i32, i32)| {
                    left < end && start < left + width && (row - other).abs() < LINE
                };
                across.contains(&left)
                    && across.contains(&(left + width))
                    && !taken.iter().any(covers)
            };
            let inwards = if self.y_axis.fraction(at.1) < 0.5 {
                -1
            } else {
                1
            };
            let shifts = (0..=LINE * self.notes.len() as i32).map(|pixels| inwards * pixels);
            let (shift, (gap, side, left)) = shifts
                .flat_map(|shift| sides.map(|side| (shift, side)))
                .find(|&(shift, (_, _, left))| is_free(left, y + shift))
                .unwrap_or((0, sides[0]));
            taken.push((left, left + width, y + shift));
            let style = text::font(TICK_FONT).pos(Pos::new(side, VPos::Center));
            frame.draw(&(EmptyElement::at(*at) + Text::new(note.clone(), (gap, shift), style)))?;
        }
        Ok(())
    }
}
