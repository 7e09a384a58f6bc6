//! The plots of a model against rows of data.

use ndarray::{Array1, ArrayRef1};
use plotters::style::Color;

use super::axis::{Axis, check_heights};
use super::legend::{Legend, Symbol};
use super::picture::{Chart, Plot, of_target};
use super::plane::PlaneChart;
use super::scatter::{Point, Scatter};
use super::style::{FIT_COLOUR, INK, fit_stroke};
use super::{marks, text};
use crate::data::{
    design::Design,
    float::Float,
    inputs::{Features, Target},
};
use crate::error::{Error, Result};
use crate::inference::intervals::Intervals;
use crate::linalg::memory::room_for_output;
use crate::model::{fitted::LinearRegression, score::score};

/// The ems that the names of an equation share: the rest of the legend's row is for its numbers.
const ROOM_FOR_NAMES: f64 = 30.0;
/// The straight pieces in the edge of a band.
const BAND_PIECES: u8 = 40;
const CONFIDENCE_OPACITY: f64 = 0.3;
const PREDICTION_OPACITY: f64 = 0.09;

impl Plot {
    /// Plots the rows `x`, `y` with the model's line (one feature) or, in 3-D, its plane (two).
    ///
    /// The legend gives the equation and its R² on these rows, which need not be the ones that the
    /// model was fitted on. Rows of weight zero, and those dropped as missing, are not drawn.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidParameter`] unless the model has one or two features.
    /// - Those of [`LinearRegression::score`]: shapes that differ, no rows, NaN or infinity.
    /// - [`Error::Overflow`] if the line or plane leaves the range of `f64` within the plot.
    pub fn fit<F: Float>(
        model: &LinearRegression<F>,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
    ) -> Result<Self> {
        let sample = Sample::new(model, x, y)?;
        let mut legend = sample.legend(&brief_equation(model));
        let chart = match model.coef().mapv(Into::into).to_vec()[..] {
            [_] => Chart::Scatter(line_chart(model, &sample)?),
            [first, second] => {
                let points =
                    sample.points(|row, y| [sample.feature(row, 0), sample.feature(row, 1), y]);
                let intercept = model.intercept().into();
                let chart = PlaneChart::new(points, [first, second], intercept)?;
                chart.explain_pins(&mut legend);
                Chart::Plane(chart)
            }
            _ => return Err(wrong_features(model, "1 or 2 for a plot")),
        };
        Ok(Self::new(chart, legend).labels(default_labels(model)))
    }

    /// The line plot of [`fit`](Self::fit), with bands at a `level` such as 0.95: the confidence
    /// band for the mean of `y`, and the prediction band for a new observation of weight 1.
    ///
    /// # Errors
    ///
    /// - Those of [`fit`](Self::fit) and of [`LinearRegression::confidence_intervals`].
    /// - [`Error::InvalidParameter`] unless the model has one feature.
    /// - [`Error::NoInference`] if the feature was constant, or no degree of freedom is left.
    pub fn fit_with_bands<F: Float>(
        model: &LinearRegression<F>,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
        level: f64,
    ) -> Result<Self> {
        let sample = Sample::new(model, x, y)?;
        let mut legend = sample.legend(&brief_equation(model));
        if model.n_features() != 1 {
            return Err(wrong_features(model, "1 for a plot with bands"));
        }
        let mut chart = line_chart(model, &sample)?;
        let across = |step| chart.x_axis.at(f64::from(step) / f64::from(BAND_PIECES));
        let grid: Array1<f64> = (0..=BAND_PIECES).map(across).collect();
        // In `f32`, a narrow range has too few numbers for a smooth edge.
        let precise = LinearRegression::<f64>::from_fit(model.fit.clone());
        let confidence = outline(&grid, &precise.confidence_intervals(&grid, level)?)?;
        let prediction = outline(&grid, &precise.prediction_intervals(&grid, level)?)?;
        chart.y_axis = Axis::covering(chart.points.iter().chain(&prediction).map(|at| at.1));

        // Narrowing drops the rounding error of the product: 0.57 is 57%, not 56.99999999999999%.
        let percent = (100.0 * level) as f32;
        for (name, outline, colour, opacity) in [
            ("prediction", prediction, INK, PREDICTION_OPACITY),
            ("confidence", confidence, FIT_COLOUR, CONFIDENCE_OPACITY),
        ] {
            if marks::are_merged(chart.points.len()) {
                // So many points hide the band, so its edges go over them.
                let stroke = colour.stroke_width(1);
                let edges = outline.chunks(grid.len());
                chart
                    .curves
                    .extend(edges.map(|edge| (edge.to_vec(), stroke)));
            }
            let fill = colour.mix(opacity).filled();
            chart.bands.push((outline, fill));
            legend.add(Symbol::Band(fill), format!("{percent}% {name} band"));
        }
        Ok(Self::new(Chart::Scatter(chart), legend).labels(default_labels(model)))
    }

    /// Plots the predictions for `x` against the actual `y`, for any number of features.
    ///
    /// Both axes have the same range, and exact predictions lie on the diagonal.
    ///
    /// # Errors
    ///
    /// Those of [`LinearRegression::score`].
    pub fn predicted<F: Float>(
        model: &LinearRegression<F>,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
    ) -> Result<Self> {
        let (sample, predictions) = (Sample::new(model, x, y)?, model.predict(x)?);
        let legend = sample.legend("predicted = actual");
        let points = sample.points(|row, y| (y, predictions[row].into()));
        let axis = Axis::covering(points.iter().flat_map(|&(x, y)| [x, y]));
        let mut chart = Scatter::new(points, axis, axis);
        let diagonal = axis.ends().map(|end| (end, end));
        chart.curves.push((diagonal.into(), fit_stroke()));
        let labels = ["actual", "predicted"].map(|kind| of_target(kind, model.get_params()));
        Ok(Self::new(Chart::Scatter(chart), legend).labels(labels))
    }
}

fn line_chart<F: Float>(model: &LinearRegression<F>, sample: &Sample<'_>) -> Result<Scatter> {
    let points = sample.points(|row, y| (sample.feature(row, 0), y));
    let (slope, intercept): (f64, f64) = (model.coef()[0].into(), model.intercept().into());
    let x_axis = Axis::covering(points.iter().map(|&(x, _)| x));
    let line = x_axis.ends().map(|x| (x, slope.mul_add(x, intercept)));
    check_heights(line.map(|(_, y)| y))?;
    let y_axis = Axis::covering(points.iter().chain(&line).map(|&(_, y)| y));
    let mut chart = Scatter::new(points, x_axis, y_axis);
    chart.curves.push((line.into(), fit_stroke()));
    Ok(chart)
}

/// The way around a band: along its lower edge, and back along the upper.
fn outline(grid: &ArrayRef1<f64>, intervals: &Intervals) -> Result<Vec<Point>> {
    if intervals.std_errors.iter().any(|error| error.is_nan()) {
        let reason = "bands need a feature that varies, and more rows than coefficients";
        return Err(Error::NoInference { reason });
    }
    let edge = |heights: &Array1<f64>| grid.to_vec().into_iter().zip(heights.to_vec());
    let outline: Vec<Point> = edge(&intervals.lower)
        .chain(edge(&intervals.upper).rev())
        .collect();
    check_heights(outline.iter().map(|&(_, y)| y))?;
    Ok(outline)
}

/// The model's equation, with names short enough for a legend.
fn brief_equation<F: Float>(model: &LinearRegression<F>) -> String {
    let mut brief = model.clone();
    let params = model.get_params();
    let (features, target) = (params.get_feature_names(), params.get_target_name());
    let names = features.into_iter().flatten().map(String::as_str);
    let longest = text::fair_share(names.chain(target), ROOM_FOR_NAMES);
    let shorten = |name: &str| text::shorten(name, longest);
    if let Some(names) = features {
        let names = names.iter().map(|name| shorten(name));
        brief.fit.params = brief.fit.params.feature_names(names);
    }
    if let Some(name) = target {
        brief.fit.params = brief.fit.params.target_name(shorten(name));
    }
    format!("{brief:.5}")
}

/// The rows of a plot: those that count, of any that a model can be scored on.
struct Sample<'a> {
    design: Design<'a>,
    rows: Vec<usize>,
    score: f64,
}

impl<'a> Sample<'a> {
    fn new<F: Float>(
        model: &LinearRegression<F>,
        x: &'a (impl Features<F> + ?Sized),
        y: &'a (impl Target<F> + ?Sized),
    ) -> Result<Self> {
        let mut rows = room_for_output((x.values()?.shape().0, 1))?;
        let design = model.get_params().rows_for(
            model.n_features(),
            x.values()?,
            y.values()?,
            y.weights(),
        )?;
        let score = score(&model.fit.linear, &design)?;
        rows.extend(design.counted_rows());
        Ok(Self {
            design,
            rows,
            score,
        })
    }

    /// A point for each row, from its index and its target.
    fn points<T>(&self, point: impl Fn(usize, f64) -> T) -> Vec<T> {
        self.rows
            .iter()
            .map(|&row| point(row, self.design.target(row)))
            .collect()
    }

    fn feature(&self, row: usize, j: usize) -> f64 {
        self.design.x().get(row, j)
    }

    fn legend(&self, line_name: &str) -> Legend {
        // A score of zero may round to either side of it.
        let score = format!("{:.3}", self.score).replace("-0.000", "0.000");
        let mut legend = Legend::of_points(self.rows.len());
        legend.add(
            Symbol::Curve(fit_stroke()),
            format!("{line_name}, R² = {score}"),
        );
        legend
    }
}

fn wrong_features<F: Float>(model: &LinearRegression<F>, requirement: &'static str) -> Error {
    Error::invalid("the number of features", model.n_features(), requirement)
}

/// The features by the names that they have in the equation, then the target.
fn default_labels<F: Float>(model: &LinearRegression<F>) -> impl Iterator<Item = String> {
    let features = (0..model.n_features()).map(|j| model.fit.feature_name(j));
    features.chain([model.get_params().target_label().to_string()])
}
