//! What the training rows say about a fit: residuals, influence and tests of its assumptions.

use std::fmt;

use ndarray::{Array1, ArrayView1};

use super::measures::SAME_SQUARES;
use super::outcome::Test;
use super::whitening::Whitening;
use crate::data::{
    check::check_finite,
    design::Design,
    float::Float,
    inputs::{Features, Row, Target, Weighted},
    linear::Linear,
};
use crate::error::{Error, Input, Result};
use crate::kernel::predict::Term;
use crate::linalg::{matrix::dot, memory::room_for_output};
use crate::model::{fit::Fit, fitted::LinearRegression, settings::Params};

/// A fit together with its training rows, from [`LinearRegression::diagnostics`].
///
/// Vectors have an entry for each row, and follow R. A row of weight zero keeps its residual, has
/// leverage zero, and takes no part in anything else. So does a row that was dropped for a missing
/// value, but its residual is NaN. Whatever is undefined is NaN, as is every statistic of residuals
/// that are only rounding.
///
/// ```
/// use ndarray_ols::{Covariance, LinearRegression, ndarray::array};
///
/// let (x, y) = (array![1.0, 2.0, 3.0, 4.0], array![1.0, 3.0, 2.0, 4.0]);
/// let model = LinearRegression::fit(&x, &y)?;
/// let diagnostics = model.diagnostics(&x, &y)?;
/// assert!((diagnostics.leverage()[0] - 0.7).abs() < 1e-12);
/// println!("{}", diagnostics.summary(Covariance::Hc3)?);
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
pub struct Diagnostics<'a> {
    pub(crate) fit: &'a Fit,
    pub(crate) design: Design<'a>,
    residuals: Vec<f64>,
    /// The residuals times the root weights, in the frame's units.
    pub(super) weighted: Vec<f64>,
    pub(super) leverage: Vec<f64>,
}

impl<F: Float> LinearRegression<F> {
    /// Residuals, influence, tests of assumptions and robust summaries, from the training rows
    /// and, for a weighted fit, the same [`Weighted`] target.
    ///
    /// # Errors
    /// [`Error::DifferentRows`] if the number of rows or their residual sum of squares is not the
    /// fit's, and those of [`score`](Self::score) and [`summary`](Self::summary).
    pub fn diagnostics<'a>(
        &'a self,
        x: &'a (impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
    ) -> Result<Diagnostics<'a>> {
        self.get_params().check_inference()?;
        let x = x.values()?;
        room_for_output::<f64>((x.shape().0, 1))?;
        let rows = self
            .get_params()
            .rows_for(self.n_features(), x, y.values()?, y.weights())?;
        Diagnostics::new(&self.fit, rows.detached(x)?)
    }

    /// Short for [`diagnostics`](Self::diagnostics) with a [`Weighted`] target.
    ///
    /// # Errors
    /// Those of [`diagnostics`](Self::diagnostics).
    pub fn diagnostics_weighted<'a>(
        &'a self,
        x: &'a (impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
        weights: &(impl Row<F> + ?Sized),
    ) -> Result<Diagnostics<'a>> {
        self.diagnostics(x, &Weighted::new(y, weights))
    }
}

impl<'a> Diagnostics<'a> {
    pub(crate) fn new(fit: &'a Fit, design: Design<'a>) -> Result<Self> {
        design.heaviest_weight()?;
        let residuals = residuals(fit, &design)?;
        let weigh = |(row, residual): (usize, &f64)| match root_weight(fit, &design, row) {
            // The residual of a dropped row may overflow in the frame's units.
            0.0 => 0.0,
            root => residual * fit.y_scale() * root,
        };
        let weighted: Vec<f64> = residuals.iter().enumerate().map(weigh).collect();
        check_same_rows(fit, &design, &weighted)?;
        let leverage = leverage(fit, &design);
        Ok(Self {
            fit,
            design,
            residuals,
            weighted,
            leverage,
        })
    }

    /// `y` less the fitted values, not weighted.
    pub fn residuals(&self) -> ArrayView1<'_, f64> {
        ArrayView1::from(&self.residuals)
    }

    /// The fitted values.
    pub fn fitted(&self) -> Array1<f64> {
        self.per_row(|row| self.design.target(row) - self.residuals[row])
    }

    /// The diagonal of the hat matrix. It is exactly 1 for a row that the fit must pass through.
    pub fn leverage(&self) -> ArrayView1<'_, f64> {
        ArrayView1::from(&self.leverage)
    }

    /// Each residual over its estimated standard deviation: R's `rstandard`. NaN at leverage 1.
    pub fn standardized_residuals(&self) -> Array1<f64> {
        self.per_row(|row| self.standardized(row))
    }

    /// As [`standardized_residuals`](Self::standardized_residuals), with the variance estimated
    /// from the other rows: R's `rstudent`.
    pub fn studentized_residuals(&self) -> Array1<f64> {
        let df = self.fit.df_resid() as f64;
        self.per_row(|row| match self.standardized(row) {
            residual if df > 1.0 => {
                residual * ((df - 1.0) / (df - residual * residual).max(0.0)).sqrt()
            }
            _ => f64::NAN,
        })
    }

    /// How far each row moves the fitted values: Cook's distance. NaN at leverage 1.
    pub fn cooks_distance(&self) -> Array1<f64> {
        self.per_row(|row| {
            let leverage = self.leverage[row];
            self.standardized(row).powi(2) * leverage
                / ((1.0 - leverage) * self.fit.parameters() as f64)
        })
    }

    /// The Durbin-Watson statistic of the weighted residuals in row order: near 2 if neighbours
    /// are uncorrelated.
    pub fn durbin_watson(&self) -> f64 {
        if self.fit.is_perfect() {
            return f64::NAN;
        }
        let steps = self.counted().zip(self.counted().skip(1));
        steps.map(|(a, b)| (b - a).powi(2)).sum::<f64>() / dot(&self.weighted, &self.weighted)
    }

    /// The Jarque-Bera test that the weighted residuals have the skewness and kurtosis of a normal
    /// distribution.
    pub fn jarque_bera(&self) -> Test {
        let n = self.fit.frame().rows as f64;
        let mean = self.counted().sum::<f64>() / n;
        let deviation = (self.counted().map(|e| (e - mean).powi(2)).sum::<f64>() / n).sqrt();
        let moment = |power| {
            self.counted()
                .map(|e| ((e - mean) / deviation).powi(power))
                .sum::<f64>()
                / n
        };
        let statistic = n / 6.0 * (moment(3).powi(2) + (moment(4) - 3.0).powi(2) / 4.0);
        Test::chi_squared(
            if self.fit.is_perfect() {
                f64::NAN
            } else {
                statistic
            },
            2,
        )
    }

    /// The Breusch-Pagan test that the error variance does not depend on the features, in Koenker's
    /// studentised form: `n R²` of the squared weighted residuals on the features and an intercept.
    ///
    /// # Errors
    /// [`Error::Factorization`], which valid input is not known to cause.
    pub fn breusch_pagan(&self) -> Result<Test> {
        let mut design = self
            .design
            .retargeted(self.weighted.iter().map(|e| e * e).collect());
        if design.is_weighted() {
            design = design.reweighted(
                (0..design.rows())
                    .map(|row| f64::from(design.weight(row) > 0.0))
                    .collect(),
            );
        }
        let solution = Params::default().solve(&design)?;
        let (frame, estimate) = (&solution.frame, &solution.estimates[0]);
        let total = solution.norms[estimate.target];
        // Residuals of one size differ only by rounding, which must not pass for a pattern.
        let is_defined = !self.fit.is_perfect()
            && solution.rank > 0
            && total > SAME_SQUARES * frame.raw_norm(estimate.target, total);
        let r_squared = if is_defined {
            (1.0 - estimate.rss / (total * total)).max(0.0)
        } else {
            f64::NAN
        };
        Ok(Test::chi_squared(
            frame.rows as f64 * r_squared,
            solution.rank,
        ))
    }

    fn standardized(&self, row: usize) -> f64 {
        if self.fit.is_perfect() || self.leverage[row] == 1.0 || self.design.weight(row) == 0.0 {
            return f64::NAN;
        }
        self.weighted[row] / (self.fit.error_variance() * (1.0 - self.leverage[row])).sqrt()
    }

    /// The weighted residuals of the rows that count.
    fn counted(&self) -> impl Iterator<Item = f64> {
        self.design.counted_rows().map(|row| self.weighted[row])
    }

    fn per_row(&self, value: impl Fn(usize) -> f64) -> Array1<f64> {
        Array1::from_shape_fn(self.design.rows(), value)
    }
}

impl fmt::Debug for Diagnostics<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Diagnostics")
            .field("residuals", &self.residuals())
            .field("leverage", &self.leverage())
            .finish_non_exhaustive()
    }
}

pub(super) fn root_weight(fit: &Fit, design: &Design<'_>, row: usize) -> f64 {
    design.weight(row).sqrt() * fit.frame().root_scale
}

/// The residuals, with every column taken from its origin so that no offset costs a digit.
fn residuals(fit: &Fit, design: &Design<'_>) -> Result<Vec<f64>> {
    let (maps, estimate) = (&fit.frame().maps, fit.estimate());
    let origin = |j: usize| maps[j].origin / maps[j].scale;
    let anchored = |(j, term): (usize, &Term)| Term {
        anchor: origin(j),
        slope: term.slope,
    };
    let rise = Linear {
        level: estimate.plane.level.value() / fit.y_scale(),
        terms: fit.linear.terms.iter().enumerate().map(anchored).collect(),
    };
    let mut residuals = if design.missing().is_empty() {
        let rises = rise.predict::<f64>(*design.x(), false, design.engine)?;
        check_finite(&design.y(), Input::Y)?;
        rises
    } else {
        // The other rows have been checked, and a dropped one may hold anything.
        rise.evaluate::<f64>(design.x(), design.engine)?.0
    };
    let y_origin = origin(estimate.target);
    for (row, residual) in residuals.iter_mut().enumerate() {
        *residual = (design.target(row) - y_origin) - *residual;
    }
    design
        .missing()
        .iter()
        .for_each(|&row| residuals[row] = f64::NAN);
    Ok(residuals)
}

fn check_same_rows(fit: &Fit, design: &Design<'_>, weighted: &[f64]) -> Result<()> {
    let (frame, estimate, norms) = (fit.frame(), fit.estimate(), &fit.solution.norms);
    let rows = design.counted_rows().count();
    if rows != frame.rows {
        return Err(Error::DifferentRows {
            what: "number of rows",
            expected: frame.rows as f64,
            found: rows as f64,
        });
    }
    let noise = |j: usize| frame.noise(j, norms[j]);
    let from_slopes: f64 = estimate
        .plane
        .slopes
        .iter()
        .enumerate()
        .map(|(j, slope)| slope.hi.abs() * noise(j))
        .sum();
    let (expected, found) = (estimate.rss, dot(weighted, weighted));
    if (found.sqrt() - expected.sqrt()).abs()
        <= SAME_SQUARES * expected.sqrt() + from_slopes + fit.target_noise()
    {
        return Ok(());
    }
    let [expected, found] = [expected, found].map(|rss| frame.user_squares(estimate.target, rss));
    Err(Error::DifferentRows {
        what: "residual sum of squares",
        expected,
        found,
    })
}

fn leverage(fit: &Fit, design: &Design<'_>) -> Vec<f64> {
    // With no rows to spare the fit passes through them all, unless a penalty holds it back.
    let has_slack = fit.df_resid() > 0 || fit.params.problem.penalty.shrinks();
    let Some(whitening) = Whitening::of(fit).filter(|_| has_slack) else {
        return (0..design.rows())
            .map(|row| f64::from(design.weight(row) > 0.0))
            .collect();
    };
    let nearly_one = 1.0 - whitening.length_error().min(0.5);
    let mut lengths = whitening.squared_lengths(design);
    for (row, length) in lengths.iter_mut().enumerate() {
        let leverage = *length * root_weight(fit, design, row).powi(2);
        *length = if leverage >= nearly_one {
            1.0
        } else {
            leverage
        };
    }
    lengths
}
