//! Confidence and prediction intervals for new rows.

use ndarray::Array1;

use super::distributions::t_critical;
use super::whitening::Whitening;
use crate::data::{
    design::Design,
    float::{Float, values},
    inputs::{Features, Row},
};
use crate::error::{Error, Result};
use crate::kernel::values::Values;
use crate::model::{fit::Fit, fitted::LinearRegression};

/// Predictions with their intervals, an entry for each row.
///
/// All but `fit` are NaN without residual degrees of freedom, and for a row that breaks a
/// dependence which the training rows obeyed: the data say nothing about such a row.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Intervals {
    /// The predictions.
    pub fit: Array1<f64>,
    /// The standard errors of the predicted means: R's `se.fit`, for both kinds of interval.
    pub std_errors: Array1<f64>,
    /// The lower limits.
    pub lower: Array1<f64>,
    /// The upper limits.
    pub upper: Array1<f64>,
}

impl<F: Float> LinearRegression<F> {
    /// Intervals for the mean of `y` at each row of `x`, at a `level` such as 0.95.
    ///
    /// # Errors
    /// Those of [`predict`](Self::predict) and [`summary`](Self::summary), and
    /// [`Error::InvalidParameter`] unless `0 < level < 1`.
    pub fn confidence_intervals(
        &self,
        x: &(impl Features<F> + ?Sized),
        level: f64,
    ) -> Result<Intervals> {
        intervals(&self.fit, x.values()?, None, level, false)
    }

    /// Intervals for a new observation of weight 1 at each row of `x`.
    ///
    /// # Errors
    /// Those of [`confidence_intervals`](Self::confidence_intervals).
    pub fn prediction_intervals(
        &self,
        x: &(impl Features<F> + ?Sized),
        level: f64,
    ) -> Result<Intervals> {
        intervals(&self.fit, x.values()?, None, level, true)
    }

    /// Intervals for new observations whose error variance is `σ² / weight`. A weight of zero
    /// gives infinite limits.
    ///
    /// # Errors
    /// Those of [`confidence_intervals`](Self::confidence_intervals), and
    /// [`Error::LengthMismatch`], [`Error::NonFinite`] or [`Error::NegativeWeight`] for such weights.
    pub fn prediction_intervals_weighted(
        &self,
        x: &(impl Features<F> + ?Sized),
        weights: &(impl Row<F> + ?Sized),
        level: f64,
    ) -> Result<Intervals> {
        intervals(
            &self.fit,
            x.values()?,
            Some(values(&weights.list())),
            level,
            true,
        )
    }
}

fn intervals(
    fit: &Fit,
    x: Values<'_>,
    weights: Option<Values<'_>>,
    level: f64,
    adds_error: bool,
) -> Result<Intervals> {
    fit.params.check_inference()?;
    let (critical, engine) = (t_critical(level, fit.df_resid())?, fit.params.engine());
    let predictions = Array1::from(fit.linear.predict::<f64>(
        x,
        fit.params.get_skip_missing(),
        engine,
    )?);
    let weighted = match Design::of_features(x, weights, engine) {
        Err(Error::NoRows) => return Ok(Intervals::default()),
        design => design?,
    };
    weighted.check_weights()?;

    let mut lengths = match Whitening::of(fit) {
        None => vec![f64::NAN; predictions.len()],
        Some(whitening) => {
            let mut lengths = whitening.squared_lengths(&Design::of_features(x, None, engine)?);
            if fit.solution.rank < fit.frame().features {
                for (row, length) in lengths.iter_mut().enumerate() {
                    if !whitening.is_identified(|j| x.get(row, j), 1.0, length.sqrt()) {
                        *length = f64::NAN;
                    }
                }
            }
            lengths
        }
    };

    // A missing value may sit in a column that the lengths do not read.
    for (length, prediction) in lengths.iter_mut().zip(&predictions) {
        if prediction.is_nan() {
            *length = f64::NAN;
        }
    }

    let (sigma, root_scale) = (
        fit.error_variance().sqrt() / fit.y_scale(),
        fit.frame().root_scale,
    );
    let margin = |(row, length): (usize, &f64)| {
        let own = if adds_error {
            (weighted.weight(row) * root_scale * root_scale).recip()
        } else {
            0.0
        };
        critical * sigma * (length + own).sqrt()
    };
    let margins: Array1<f64> = lengths.iter().enumerate().map(margin).collect();
    Ok(Intervals {
        std_errors: lengths.iter().map(|length| sigma * length.sqrt()).collect(),
        lower: &predictions - &margins,
        upper: &predictions + &margins,
        fit: predictions,
    })
}
