//! The four plots that R draws for a linear model.

use plotters::style::{Color, RGBColor, ShapeStyle};

use super::axis::{Axis, check_heights};
use super::legend::{Legend, Symbol};
use super::lowess::{lowess, quantile};
use super::marks;
use super::picture::{Chart, Plot, of_target};
use super::scatter::{Point, Scatter};
use super::style::{INK, fit_stroke};
use crate::error::Result;
use crate::inference::{diagnostics::Diagnostics, distributions::normal_quantile};

/// How many of the most extreme rows are labelled.
const LABELLED_ROWS: usize = 3;
const COOK_LEVELS: [f64; 2] = [0.5, 1.0];
/// Bluish green, which stays distinct from the points and the smoother under colour blindness.
const CONTOUR_COLOUR: RGBColor = RGBColor(0, 158, 115);
/// The straight pieces in a contour.
const CONTOUR_PIECES: u8 = 100;
/// The share of the vertical axis between a contour and its name, which it must not cross.
const CONTOUR_NAME_GAP: f64 = 0.025;
/// Points within this share of the horizontal axis are a column, with no trend to smooth.
const MIN_TREND_WIDTH: f64 = 0.01;
/// Up to this many rows, R's `ppoints` takes Blom's plotting positions.
const SMALL_SAMPLE: usize = 10;

const STANDARDIZED: &str = "standardized residuals";

/// The diagnostic plots, as R 4.6's `plot(lm(...))` draws them.
///
/// Each circles and numbers its three most extreme rows. Rows that were selected from a table have
/// their number there, from 1, as in R; others have their index in `x`, from 0. Rows of weight
/// zero are left out. So are rows without a standardized residual, where that is plotted: those of
/// leverage 1, and all those of a perfect fit. The legend says what is left out, and why.
impl Plot {
    /// Residuals, not weighted, against fitted values. A bend in the smoother (R's `lowess`)
    /// suggests a missing term. The residuals of a perfect fit are only rounding, and are drawn as 0.
    ///
    /// # Errors
    ///
    /// [`Error::Overflow`](crate::Error::Overflow) if a point or the smoother exceeds `f64`.
    pub fn residuals_vs_fitted(diagnostics: &Diagnostics<'_>) -> Result<Self> {
        let (fitted, residuals) = (predictions(diagnostics)?, diagnostics.residuals());
        let is_perfect = diagnostics.fit.is_perfect();
        let point = |row: usize| (fitted[row], if is_perfect { 0.0 } else { residuals[row] });
        let mut panel = Panel::new(diagnostics, point, None)?;
        panel.add_zero_line();
        panel.add_smoother()?;
        if !is_perfect {
            panel.label_largest(diagnostics, |row| residuals[row].abs());
        }
        let across = of_target("fitted", &diagnostics.fit.params);
        Ok(panel.into_plot("Residuals vs fitted", [&across, "residuals"]))
    }

    /// Standardized residuals against the quantiles of a normal distribution. Normal errors
    /// follow the line, which passes through the quartiles.
    ///
    /// # Errors
    ///
    /// Those of [`residuals_vs_fitted`](Self::residuals_vs_fitted).
    pub fn normal_qq(diagnostics: &Diagnostics<'_>) -> Result<Self> {
        let residuals = diagnostics.standardized_residuals().to_vec();
        let mut ranked: Vec<(f64, usize)> = residuals.iter().copied().zip(0..).collect();
        ranked.retain(|(residual, _)| !residual.is_nan());
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let offset = if ranked.len() <= SMALL_SAMPLE {
            0.375
        } else {
            0.5
        };
        let mut expected = vec![f64::NAN; residuals.len()];
        for (rank, &(_, row)) in ranked.iter().enumerate() {
            let share = (rank as f64 + 1.0 - offset) / (ranked.len() as f64 + 1.0 - 2.0 * offset);
            expected[row] = normal_quantile(share);
        }

        let mut panel = Panel::new(diagnostics, |row| (expected[row], residuals[row]), None)?;
        let sorted: Vec<f64> = ranked.iter().map(|&(residual, _)| residual).collect();
        panel.add_quartile_line(&sorted);
        panel.label_largest(diagnostics, |row| residuals[row].abs());
        Ok(panel.into_plot("Normal Q-Q", ["theoretical quantiles", STANDARDIZED]))
    }

    /// The root of the size of each standardized residual, against fitted values. The smoother is
    /// level if the error variance is constant, or in inverse proportion to the weights.
    ///
    /// # Errors
    ///
    /// Those of [`residuals_vs_fitted`](Self::residuals_vs_fitted).
    pub fn scale_location(diagnostics: &Diagnostics<'_>) -> Result<Self> {
        let (fitted, residuals) = (
            predictions(diagnostics)?,
            diagnostics.standardized_residuals(),
        );
        let point = |row: usize| (fitted[row], residuals[row].abs().sqrt());
        let mut panel = Panel::new(diagnostics, point, None)?;
        panel.add_smoother()?;
        panel.label_largest(diagnostics, |row| residuals[row].abs());
        let across = of_target("fitted", &diagnostics.fit.params);
        Ok(panel.into_plot("Scale-location", [&across, "√|standardized residuals|"]))
    }

    /// Standardized residuals against leverage, with the contours of Cook's distance 0.5 and 1
    /// where they are in view. The labelled rows are those of the largest Cook's distance.
    ///
    /// # Errors
    ///
    /// Those of [`residuals_vs_fitted`](Self::residuals_vs_fitted).
    pub fn residuals_vs_leverage(diagnostics: &Diagnostics<'_>) -> Result<Self> {
        let (leverage, residuals) = (diagnostics.leverage(), diagnostics.standardized_residuals());
        let distances = diagnostics.cooks_distance();
        let mut panel = Panel::new(
            diagnostics,
            |row| (leverage[row], residuals[row]),
            Some(0.0),
        )?;
        panel.add_zero_line();
        panel.label_largest(diagnostics, |row| distances[row]);
        panel.add_cook_contours(diagnostics.fit.parameters());
        Ok(panel.into_plot("Residuals vs leverage", ["leverage", STANDARDIZED]))
    }
}

/// Unlike `y` less the residuals, these tie for equal rows, so rounding cannot pass for a trend.
fn predictions(Diagnostics { fit, design, .. }: &Diagnostics<'_>) -> Result<Vec<f64>> {
    fit.linear
        .predict(*design.x(), !design.missing().is_empty(), design.engine)
}

/// A diagnostic plot in the making.
struct Panel {
    chart: Scatter,
    legend: Legend,
    /// The row of each point.
    rows: Vec<usize>,
    /// Why rows are missing or flat.
    remarks: Vec<String>,
}

impl Panel {
    /// Plots the rows whose `point` has a height, on axes that reach a height of 0 and `left`.
    fn new(
        diagnostics: &Diagnostics<'_>,
        point: impl Fn(usize) -> Point,
        left: Option<f64>,
    ) -> Result<Self> {
        let mut rows: Vec<usize> = diagnostics.design.counted_rows().collect();
        let counted = rows.len();
        rows.retain(|&row| !point(row).1.is_nan());
        let points: Vec<Point> = rows.iter().map(|&row| point(row)).collect();
        check_heights(points.iter().flat_map(|&(x, y)| [x, y]))?;

        let left_out = |count: usize, cause: &str| {
            let noun = if count == 1 { "row" } else { "rows" };
            (count > 0).then(|| format!("not shown: {count} {noun} of {cause}"))
        };
        let undefined = if diagnostics.fit.is_perfect() {
            Some("perfect fit: the residuals are only rounding".to_owned())
        } else {
            left_out(counted - rows.len(), "leverage 1")
        };
        let missing = diagnostics.design.missing().len();
        let weightless = left_out(diagnostics.design.rows() - counted - missing, "weight 0");

        let left = left.or(points.is_empty().then_some(0.0));
        let x_axis = Axis::covering(points.iter().map(|at| at.0).chain(left));
        let y_axis = Axis::covering(points.iter().map(|at| at.1).chain([0.0]));
        Ok(Self {
            legend: Legend::of_points(points.len()),
            chart: Scatter::new(points, x_axis, y_axis),
            rows,
            remarks: undefined
                .into_iter()
                .chain(weightless)
                .chain(left_out(missing, "missing values"))
                .collect(),
        })
    }

    fn add_zero_line(&mut self) {
        let line = self.chart.x_axis.ends().map(|x| (x, 0.0));
        self.chart.curves.push((line.into(), reference_stroke()));
    }

    fn add_quartile_line(&mut self, sorted: &[f64]) {
        if sorted.is_empty() {
            return;
        }
        let [lower, upper] = [0.25, 0.75].map(|share| quantile(sorted, share));
        let slope = (upper - lower) / (2.0 * normal_quantile(0.75));
        let line = (self.chart.x_axis.ends()).map(|x| (x, lower.midpoint(upper) + slope * x));
        self.chart.add_clipped(&line, fit_stroke());
        let symbol = Symbol::Curve(fit_stroke());
        self.legend.add(symbol, "line through the quartiles");
    }

    fn add_smoother(&mut self) -> Result<()> {
        let Scatter {
            x_axis,
            y_axis,
            ref points,
            ..
        } = self.chart;
        if points.is_empty() {
            return Ok(());
        }
        // In shares of the axes, data of any scale can be squared.
        let shares = (points.iter()).map(|&(x, y)| (x_axis.fraction(x), y_axis.fraction(y)));
        let knots = lowess(shares.collect());
        if knots[knots.len() - 1].0 - knots[0].0 < MIN_TREND_WIDTH {
            return Ok(());
        }
        let curve: Vec<Point> = (knots.iter())
            .map(|&(x, y)| (x_axis.at(x), y_axis.at(y)))
            .collect();
        check_heights(curve.iter().map(|at| at.1))?;
        if knots.iter().any(|knot| !(0.0..=1.0).contains(&knot.1)) {
            self.chart.y_axis = Axis::covering(curve.iter().map(|at| at.1).chain(y_axis.ends()));
        }
        self.chart.curves.push((curve, fit_stroke()));
        self.legend.add(Symbol::Curve(fit_stroke()), "smoother");
        Ok(())
    }

    /// Cook's distance is `r² h / (p (1 - h))`, for standardized residual `r` and leverage `h`.
    fn add_cook_contours(&mut self, parameters: usize) {
        if self.rows.is_empty() || parameters == 0 {
            return;
        }
        let (stroke, curves) = (CONTOUR_COLOUR.stroke_width(1), self.chart.curves.len());
        let right = self.chart.x_axis.ends()[1].min(1.0);
        for level in COOK_LEVELS {
            for sign in [1.0, -1.0] {
                let on_contour = |step| {
                    // The steps are short on the left, where a contour is steep.
                    let h = right * (f64::from(step) / f64::from(CONTOUR_PIECES)).powi(2);
                    (h, sign * (level * parameters as f64 * (1.0 - h) / h).sqrt())
                };
                let contour: Vec<Point> = (1..=CONTOUR_PIECES).map(on_contour).collect();
                if let Some((x, y)) = self.chart.add_clipped(&contour, stroke) {
                    let axis = self.chart.y_axis;
                    let beside = axis.at(axis.fraction(y) - sign * CONTOUR_NAME_GAP);
                    self.chart.notes.push(((x, beside), format!("D = {level}")));
                }
            }
        }
        if self.chart.curves.len() > curves {
            self.legend.add(Symbol::Curve(stroke), "Cook's distance D");
        }
    }

    fn label_largest(&mut self, diagnostics: &Diagnostics<'_>, size_of_row: impl Fn(usize) -> f64) {
        let Diagnostics { fit, design, .. } = diagnostics;
        let targets = (0..design.rows()).map(|row| design.target(row));
        let in_table = fit.params.table_rows.numbers(targets);
        if in_table.is_some() {
            self.remarks
                .push("labels: rows of the table, from 1".into());
        }
        let number = |row| in_table.as_ref().map_or(row, |number| number(row));
        let points = self.rows.iter().zip(&self.chart.points);
        let sized = points.map(|(&row, &at)| (size_of_row(row), (at, row)));
        let largest = marks::largest(LABELLED_ROWS, sized);
        let notes = largest
            .iter()
            .map(|&(at, row)| (at, number(row).to_string()));
        self.chart.notes.extend(notes);
        self.chart.rings.extend(largest.iter().map(|&(at, _)| at));
    }

    fn into_plot(mut self, title: &str, labels: [&str; 2]) -> Plot {
        for remark in self.remarks {
            self.legend.add(Symbol::Blank, remark);
        }
        let plot = Plot::new(Chart::Scatter(self.chart), self.legend);
        plot.title(title).labels(labels)
    }
}

fn reference_stroke() -> ShapeStyle {
    INK.mix(0.6).stroke_width(1)
}
