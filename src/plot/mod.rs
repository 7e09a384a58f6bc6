//! Pictures of a fit, as SVG. They need no fonts or other system libraries.
//!
//! ```
//! use ndarray_ols::{LinearRegression, ndarray::array, plot::Plot};
//!
//! let hours = array![1.0, 2.0, 3.0, 4.0];
//! let marks = array![52.0, 61.0, 68.0, 79.0];
//! let model = LinearRegression::fit(&hours, &marks)?;
//!
//! let plot = Plot::fit(&model, &hours, &marks)?
//!     .title("Study pays")
//!     .labels(["hours", "mark"]);
//! let svg = plot.to_svg()?; // or plot.save("marks.svg")?
//! assert!(svg.contains("y = 8.80000x + 43.00000"));
//! # Ok::<(), ndarray_ols::Error>(())
//! ```

mod axis;
mod line;
mod page;
mod plane;

use std::fs;
use std::path::Path;

use ndarray::{ArrayRef, ArrayRef1};

use crate::{Error, FeatureDim, Float, LinearRegression, Quantity, Result};
use line::LineChart;
use page::Legend;
use plane::PlaneChart;

/// A chart with its title and axis labels, ready to be written as SVG.
///
/// Titles and labels are shown as text, whatever they contain: markup is escaped, and control
/// characters, which SVG cannot hold, become spaces.
#[derive(Clone, Debug)]
#[must_use = "a plot is drawn only by `to_svg` or `save`"]
pub struct Plot {
    chart: Chart,
    legend: Legend,
    title: String,
    labels: Vec<String>,
}

#[derive(Clone, Debug)]
enum Chart {
    Line(LineChart),
    Plane(PlaneChart),
}

impl Plot {
    /// Plots the rows `x`, `y` with the model's line (one feature) or, in 3-D, its plane (two).
    ///
    /// The legend gives the equation and its R² on these rows, which need not be the ones that
    /// the model was fitted on.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidParameter`] unless the model has one or two features.
    /// - Those of [`LinearRegression::score`]: shapes that differ, no rows, NaN or infinity.
    /// - [`Error::Overflow`] if the line or plane leaves the range of `f64` within the plot.
    pub fn fit<F: Float, D: FeatureDim>(
        model: &LinearRegression<F>,
        x: &ArrayRef<F, D>,
        y: &ArrayRef1<F>,
    ) -> Result<Self> {
        // Scoring comes first because it checks the rows.
        let r_squared = model.score(x, y)?;
        let features: Vec<f64> = x.iter().map(|&value| value.into()).collect();
        let targets = y.iter().map(|&value| value.into());
        let slopes = model.coef().mapv(Into::into).to_vec();
        let intercept = model.intercept().into();

        let chart = match slopes[..] {
            [slope] => {
                let points = features.iter().zip(targets).map(|(&x, y)| (x, y));
                Chart::Line(LineChart::new(points.collect(), slope, intercept)?)
            }
            [first, second] => {
                let rows = features.chunks_exact(2).zip(targets);
                let points = rows.map(|(x, y)| [x[0], x[1], y]);
                Chart::Plane(PlaneChart::new(
                    points.collect(),
                    [first, second],
                    intercept,
                )?)
            }
            _ => {
                let name = "the number of features";
                return Err(Error::invalid(name, slopes.len(), "1 or 2 for a plot"));
            }
        };
        let legend = Legend {
            points: format!("data (n = {})", y.len()),
            fit: format!("{model:.5}, R² = {r_squared:.3}"),
        };
        Ok(Self {
            chart,
            legend,
            title: String::new(),
            labels: default_labels(model),
        })
    }

    /// Sets the title. There is none by default.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    /// Names the axes: each feature in order, then the target. By default they have the names
    /// that the equation uses.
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
            Chart::Line(chart) => {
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
            let requirement = format!("{AXES} names: each feature, then the target");
            Error::invalid("labels", labels, requirement)
        })
    }
}

/// Refuses heights of a line or plane that overflowed: no axis can hold them.
fn check_heights(heights: &[f64]) -> Result<()> {
    if heights.iter().all(|height| height.is_finite()) {
        return Ok(());
    }
    let quantity = Quantity::PlottedFit;
    Err(Error::Overflow { quantity })
}

/// The features by the names that they have in the equation, then the target.
fn default_labels<F: Float>(model: &LinearRegression<F>) -> Vec<String> {
    let mut labels: Vec<String> = (0..model.n_features())
        .map(|j| model.fit.feature_name(j))
        .collect();
    labels.push("y".to_owned());
    labels
}
