//! Points and a straight line on two axes.

use plotters::prelude::*;

use super::axis::Axis;
use super::check_heights;
use super::page::{self, Area, Drawn, GRID_COLOUR, INK, LABEL_FONT, MARGIN, TICK_FONT};
use crate::Result;

/// Pixels beside each axis for its name and tick marks, apart from the tick labels.
const AXIS_NAME_SPACE: i32 = 36;

#[derive(Clone, Debug)]
pub(super) struct LineChart {
    points: Vec<(f64, f64)>,
    line: [(f64, f64); 2],
    x_axis: Axis,
    y_axis: Axis,
}

impl LineChart {
    pub fn new(points: Vec<(f64, f64)>, slope: f64, intercept: f64) -> Result<Self> {
        let x_axis = Axis::covering(points.iter().map(|&(x, _)| x));
        let line = x_axis.ends().map(|x| (x, slope.mul_add(x, intercept)));
        check_heights(&line.map(|(_, y)| y))?;
        let y_axis = Axis::covering(points.iter().chain(&line).map(|&(_, y)| y));
        Ok(Self {
            points,
            line,
            x_axis,
            y_axis,
        })
    }

    pub fn draw(&self, area: &Area, [x_label, y_label]: &[String; 2]) -> Drawn {
        let label_width = |axis: &Axis| page::text_width(TICK_FONT, axis.longest_label());
        let mut chart = ChartBuilder::on(area)
            .margin_top(MARGIN / 2)
            // The last tick label may be centred on the right edge.
            .margin_right(label_width(&self.x_axis) / 2)
            .x_label_area_size(AXIS_NAME_SPACE + TICK_FONT as i32)
            .y_label_area_size(AXIS_NAME_SPACE + label_width(&self.y_axis))
            .build_cartesian_2d(self.x_axis, self.y_axis)?;
        chart
            .configure_mesh()
            .axis_style(INK)
            .bold_line_style(GRID_COLOUR)
            .label_style(page::font(TICK_FONT))
            .axis_desc_style(page::font(LABEL_FONT))
            .x_desc(page::printable(x_label))
            .y_desc(page::printable(y_label))
            .draw()?;

        let count = self.points.len();
        chart.draw_series(self.points.iter().map(|&at| page::point_marker(at, count)))?;
        chart.draw_series(LineSeries::new(self.line, page::fit_stroke()))?;
        Ok(())
    }
}
