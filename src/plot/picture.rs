//! A chart with its title and labels, and its way to SVG.

use std::fs;
use std::path::Path;

use super::legend::Legend;
use super::page;
use super::plane::PlaneChart;
use super::scatter::Scatter;
use crate::error::{Error, Result};
use crate::model::settings::Params;

/// A chart with its title and axis labels, ready to be written as SVG.
///
/// Titles and labels are shown as text, whatever they contain: markup is escaped, and control
/// characters, which SVG cannot hold, become spaces. Text too long for the page loses its middle.
#[derive(Clone, Debug)]
#[must_use = "a plot is drawn only by `to_svg` or `save`"]
pub struct Plot {
    chart: Chart,
    legend: Legend,
    title: String,
    labels: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Chart {
    Scatter(Scatter),
    Plane(PlaneChart),
}

impl Plot {
    pub(super) fn new(chart: Chart, legend: Legend) -> Self {
        Self {
            chart,
            legend,
            title: String::new(),
            labels: Vec::new(),
        }
    }

    /// Sets the title. Only the diagnostic plots have one by default.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    /// Names the axes: the horizontal one (in 3-D, each feature in order), then the vertical one.
    /// By default the features and the target have the names that the model was given.
    pub fn labels(mut self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.labels = labels.into_iter().map(Into::into).collect();
        self
    }

    /// Draws the plot as an SVG document.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidParameter`] unless [`labels`](Self::labels) named each axis once.
    pub fn to_svg(&self) -> Result<String> {
        let (title, legend) = (&self.title, &self.legend);
        Ok(match &self.chart {
            Chart::Scatter(chart) => {
                let labels = self.axis_labels()?;
                page::render(title, legend, |area| chart.draw(area, labels))
            }
            Chart::Plane(chart) => {
                let labels = self.axis_labels()?;
                page::render(title, legend, |area| chart.draw(area, labels))
            }
        })
    }

    /// Writes the plot to an SVG file, replacing any file at `path`.
    ///
    /// # Errors
    ///
    /// Those of [`to_svg`](Self::to_svg), and [`Error::Write`] if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        fs::write(path, self.to_svg()?).map_err(|cause| Error::Write {
            path: path.to_owned(),
            cause,
        })
    }

    fn axis_labels<const AXES: usize>(&self) -> Result<&[String; AXES]> {
        let labels = self.labels.as_slice();
        labels.try_into().map_err(|_| {
            let requirement = format!("{AXES} names: one for each axis, the vertical one last");
            Error::invalid("labels", labels, requirement)
        })
    }
}

/// An axis label such as "fitted price", or "fitted values" if the target has no name.
pub(super) fn of_target(kind: &str, params: &Params) -> String {
    format!("{kind} {}", params.get_target_name().unwrap_or("values"))
}
