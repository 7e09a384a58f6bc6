//! Points and a plane on three axes.

use plotters::coord::cartesian::Cartesian3d;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::{Axis, check_heights};
use super::legend::{Legend, Symbol};
use super::style::{Area, Drawn, FIT_COLOUR, GRID_COLOUR, INK};
use super::text::{LABEL_FONT, TICK_FONT};
use super::{marks, text};
use crate::error::Result;

// The view, in radians, and the box, in pixels.
const YAW: f64 = -0.65;
const PITCH: f64 = 0.33;
const TALLEST_BOX: i32 = 290;
const WIDEST_BOX_SIDE: i32 = 380;
/// Pixels of height that the depth of the floor and the labels under it take.
const FLOOR_SPACE: i32 = 220;
/// Pixels by which the box is raised, to leave room for the labels under it.
const BOX_LIFT: i32 = 8;
const TICK_LENGTH: i32 = 5;
/// Pixels from an edge to its tick labels.
const TICK_GAP: i32 = 13;
/// Pixels from a floor edge down to its name, which clears the tick labels.
const NAME_DROP: i32 = 54;
/// Long tick labels reach over the name, which then drops this much further.
const LONG_LABEL_DROP: i32 = 20;
/// Pixels from the vertical edge to its name, apart from the tick labels.
const NAME_GAP: i32 = 32;
/// The cells along each side of the mesh that shows the plane's tilt.
const MESH_CELLS: u8 = 8;
const PLANE_OPACITY: f64 = 0.25;
/// How many rows are pinned over a dense cloud. More stems would hide it.
const PINNED_ROWS: usize = 10;

type Chart3d<'a, 'svg> = ChartContext<'a, SVGBackend<'svg>, Cartesian3d<Axis, Axis, Axis>>;

#[derive(Clone, Debug)]
pub(super) struct PlaneChart {
    /// The two features and the target of each row.
    points: Vec<[f64; 3]>,
    /// The points farthest from the plane, if a dense cloud could hide them.
    pinned: Vec<[f64; 3]>,
    plane: Plane,
    axes: [Axis; 3],
}

#[derive(Clone, Copy, Debug)]
struct Plane {
    slopes: [f64; 2],
    intercept: f64,
}

impl Plane {
    fn height(&self, x0: f64, x1: f64) -> f64 {
        self.slopes[0].mul_add(x0, self.slopes[1].mul_add(x1, self.intercept))
    }
}

impl PlaneChart {
    pub fn new(points: Vec<[f64; 3]>, slopes: [f64; 2], intercept: f64) -> Result<Self> {
        let plane = Plane { slopes, intercept };
        // Each axis runs so that the plane rises away from the viewer. Then it is never seen
        // edge-on, and the points in front of it are exactly those above it.
        let first = Axis::covering(points.iter().map(|p| p[0])).reversed_if(slopes[0] < 0.0);
        let second = Axis::covering(points.iter().map(|p| p[1])).reversed_if(slopes[1] >= 0.0);

        let corners = first
            .ends()
            .map(|x0| second.ends().map(|x1| plane.height(x0, x1)));
        let corners = corners.as_flattened();
        check_heights(corners.iter().copied())?;
        let target = Axis::covering(points.iter().map(|p| p[2]).chain(corners.iter().copied()));
        let pins = if marks::are_merged(points.len()) {
            PINNED_ROWS
        } else {
            0
        };
        let by_distance = |&p: &[f64; 3]| ((p[2] - plane.height(p[0], p[1])).abs(), p);
        Ok(Self {
            pinned: marks::largest(pins, points.iter().map(by_distance)),
            points,
            plane,
            axes: [first, second, target],
        })
    }

    pub fn explain_pins(&self, legend: &mut Legend) {
        if !self.pinned.is_empty() {
            let text = format!("the {PINNED_ROWS} rows farthest from the plane");
            legend.add(Symbol::Highlight, text);
        }
    }

    /// The box shrinks to leave room for long tick labels and a tall legend.
    fn box_size(&self, area: &Area) -> (i32, i32, i32) {
        let labels = self.axes.iter().map(Axis::label_width).fold(0, i32::max);
        let (width, height) = area.dim_in_pixel();
        let room = width as i32 - 2 * (labels + NAME_GAP);
        let side = f64::from(room) / (YAW.cos() + YAW.sin().abs());
        let side = WIDEST_BOX_SIDE.min(side as i32);
        (side, TALLEST_BOX.min(height as i32 - FLOOR_SPACE), side)
    }

    pub fn draw(&self, area: &Area, labels: &[String; 3]) -> Drawn {
        let [first, second, target] = self.axes;
        // The vertical axis is the second one in plotters.
        let mut chart = ChartBuilder::on(area)
            .margin_bottom(2 * BOX_LIFT)
            .build_cartesian_3d(first, target, second)?;
        chart
            .set_3d_pixel_range(self.box_size(area))
            .with_projection(|mut view| {
                (view.yaw, view.pitch) = (YAW, PITCH);
                view.into_matrix()
            });
        let no_label = |_: &f64| String::new();
        chart
            .configure_axes()
            .tick_size(TICK_LENGTH)
            .axis_panel_style(INK.mix(0.03))
            .bold_grid_style(GRID_COLOUR)
            .x_formatter(&no_label)
            .y_formatter(&no_label)
            .z_formatter(&no_label)
            .draw()?;

        let (frame, count) = (chart.plotting_area(), self.points.len());
        let draw_points = |above: bool| {
            let pixels = (self.points.iter())
                .filter(|&&[x0, x1, y]| (y >= self.plane.height(x0, x1)) == above)
                .map(|&[x0, x1, y]| frame.map_coordinate(&(x0, y, x1)));
            marks::draw(area, pixels, count)
        };
        let on_plane = |along_first: f64, along_second: f64| {
            let (x0, x1) = (first.at(along_first), second.at(along_second));
            (x0, self.plane.height(x0, x1), x1)
        };
        let outline = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(u, v)| on_plane(u, v));
        let mesh = (0..=MESH_CELLS).flat_map(|line| {
            let at = f64::from(line) / f64::from(MESH_CELLS);
            [
                [on_plane(at, 0.0), on_plane(at, 1.0)],
                [on_plane(0.0, at), on_plane(1.0, at)],
            ]
        });
        let draw_mesh = || {
            let mut lines = mesh.clone();
            lines.try_for_each(|ends| frame.draw(&PathElement::new(ends, FIT_COLOUR.mix(0.6))))
        };
        draw_points(false)?;
        frame.draw(&Polygon::new(outline, FIT_COLOUR.mix(PLANE_OPACITY)))?;
        draw_mesh()?;
        draw_points(true)?;
        if marks::are_merged(count) {
            // So many points would hide the plane.
            draw_mesh()?;
        }
        for &[x0, x1, y] in &self.pinned {
            let pixel = |height| frame.map_coordinate(&(x0, height, x1));
            marks::pin(area, pixel(y), pixel(self.plane.height(x0, x1)))?;
        }
        self.label_axes(&chart, labels)
    }

    /// Plotters does not name 3-D axes, and centres tick labels so that they collide at the near
    /// corner. So all text is placed here, running outwards from the edges that it ticks.
    fn label_axes(&self, chart: &Chart3d, names: &[String; 3]) -> Drawn {
        let [first, second, target] = &self.axes;
        let ([left, right], [_, front]) = (first.ends(), second.ends());
        let floor = target.ends()[0];
        let write = |text: &str, at, offset: (i32, i32), font: TextStyle, side| {
            let style = font.pos(Pos::new(side, VPos::Center));
            let text = Text::new(text.to_owned(), offset, style);
            chart.plotting_area().draw(&(EmptyElement::at(at) + text))
        };

        let small = || text::font(TICK_FONT);
        for tick in first.ticks() {
            write(
                &first.label(tick),
                (tick, floor, front),
                (0, TICK_GAP),
                small(),
                HPos::Left,
            )?;
        }
        for tick in second.ticks() {
            write(
                &second.label(tick),
                (left, floor, tick),
                (0, TICK_GAP),
                small(),
                HPos::Right,
            )?;
        }
        for tick in target.ticks() {
            write(
                &target.label(tick),
                (right, tick, front),
                (TICK_GAP, 0),
                small(),
                HPos::Left,
            )?;
        }

        // A name runs outwards from the middle of its edge, and shrinks to stay on the page.
        let across = chart.plotting_area().get_pixel_range().0;
        let large = |axis: usize, room| text::shrink_to_fit(LABEL_FONT, &names[axis], room);
        let below = |axis: &Axis| {
            (
                0,
                NAME_DROP + LONG_LABEL_DROP * i32::from(axis.has_long_labels()),
            )
        };
        let at = (first.at(0.5), floor, front);
        let room = across.end - chart.plotting_area().map_coordinate(&at).0;
        let (name, font) = large(0, room);
        write(&name, at, below(first), font, HPos::Left)?;
        let at = (left, floor, second.at(0.5));
        let room = chart.plotting_area().map_coordinate(&at).0 - across.start;
        let (name, font) = large(1, room);
        write(&name, at, below(second), font, HPos::Right)?;

        let (name, font) = large(2, TALLEST_BOX);
        let upright = font.transform(FontTransform::Rotate270);
        let beside = (NAME_GAP + target.label_width(), 0);
        write(
            &name,
            (right, target.at(0.5), front),
            beside,
            upright,
            HPos::Center,
        )
    }
}
