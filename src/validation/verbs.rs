//! The verbs that cross-validate: k folds, leave-one-out, and the search for a ridge penalty.

use ndarray::Array1;

use super::folds::{Scored, fit_without, score_folds};
use crate::data::{
    design::Design,
    float::{Float, rounded},
    inputs::{Features, Target},
};
use crate::error::{Error, Result};
use crate::inference::diagnostics::Diagnostics;
use crate::linalg::memory::room_for_output;
use crate::model::{fit::Fit, fitted::LinearRegression, settings::Params};

/// A row whose leverage is within this of 1 is refitted: dividing by the rest would cost more
/// than four digits.
const MIN_SLACK: f64 = 1e-4;

/// How each fold was predicted by the fit of the others, from [`Params::cross_validate`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrossValidation {
    /// Each fold's [score](LinearRegression::score), R². It is NaN for a fold of one row.
    pub scores: Array1<f64>,
    /// Each fold's mean squared error, weighted if the target is. Both are NaN for a fold of no weight.
    pub mean_squared_errors: Array1<f64>,
    /// How many rows [`Params::skip_missing`] dropped. The folds divide the others.
    pub n_dropped: usize,
}

/// The outcome of [`Params::fit_ridge_cv`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RidgeSearch<F: Float = f64> {
    /// The value with the least error; the first, if several tie.
    pub alpha: f64,
    /// The fit of all the rows with that value.
    pub model: LinearRegression<F>,
    /// For each value tried, the mean over the folds of their mean squared errors.
    pub mean_squared_errors: Array1<f64>,
}

impl Params {
    /// Scores each of `folds` runs of consecutive rows with the fit of all the others.
    ///
    /// The folds are those of scikit-learn's `KFold`: shuffle sorted rows first. The rows are read
    /// once, unless a fold leaves fewer of them than there are features; then each is refitted.
    ///
    /// ```
    /// use ndarray_ols::{LinearRegression, ndarray::Array1};
    ///
    /// let x = Array1::from_shape_fn(30, |i| (i * 7 % 30) as f64);
    /// let y = x.mapv(|x| 2.0 * x + x.sin());
    /// let folds = LinearRegression::builder().cross_validate(&x, &y, 5)?;
    /// assert!(folds.scores.iter().all(|&score| score > 0.99));
    /// # Ok::<(), ndarray_ols::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`fit`](Self::fit) and [`score`](LinearRegression::score), and
    /// [`Error::InvalidParameter`] unless `2 <= folds <= rows`.
    pub fn cross_validate<F: Float>(
        &self,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
        folds: usize,
    ) -> Result<CrossValidation> {
        let design = self.design(x.values()?, y.values()?, y.weights())?;
        let Scored { scores, errors } =
            score_folds(&design, std::slice::from_ref(self), folds)?.swap_remove(0);
        Ok(CrossValidation {
            n_dropped: design.missing().len(),
            scores,
            mean_squared_errors: errors.pow2(),
        })
    }

    /// Chooses [`ridge`](Self::ridge) among `alphas` by [cross-validation](Self::cross_validate),
    /// and fits all the rows with it. More values cost no more reading of the rows.
    ///
    /// # Errors
    /// Those of [`cross_validate`](Self::cross_validate), and [`Error::InvalidParameter`] if
    /// `alphas` is empty or holds a value that `ridge` refuses.
    pub fn fit_ridge_cv<F: Float>(
        &self,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
        alphas: &[f64],
        folds: usize,
    ) -> Result<RidgeSearch<F>> {
        let design = self.design(x.values()?, y.values()?, y.weights())?;
        let candidates: Vec<Params> = alphas
            .iter()
            .map(|&alpha| self.clone().ridge(alpha))
            .collect();
        candidates
            .iter()
            .try_for_each(|params| params.check(design.x().shape()))?;
        if candidates.is_empty() {
            return Err(Error::invalid("alphas", alphas, "at least one value"));
        }
        let root_mean_square = |scored: &Scored| {
            let errors = || scored.errors.iter().filter(|error| !error.is_nan());
            errors().fold(0.0, |sum: f64, &error| sum.hypot(error))
                / (errors().count() as f64).sqrt()
        };
        let errors: Array1<f64> = score_folds(&design, &candidates, folds)?
            .iter()
            .map(root_mean_square)
            .collect();
        let best = (0..errors.len())
            .min_by(|&a, &b| errors[a].total_cmp(&errors[b]))
            .unwrap_or(0);
        Ok(RidgeSearch {
            alpha: alphas[best],
            model: LinearRegression::from_solution(
                &candidates[best],
                candidates[best].solve(&design.slice(0..design.rows(), design.engine))?,
                0,
            )?,
            mean_squared_errors: errors.pow2(),
        })
    }

    /// Each row's residual under the fit of all the others. Their sum of squares is PRESS.
    /// They are not weighted, and are NaN for a row that is dropped as missing.
    ///
    /// They follow from one fit and its leverages. Only rows of leverage near 1 are refitted, which
    /// with more columns than rows is all of them.
    ///
    /// # Errors
    /// Those of [`fit`](Self::fit), and [`Error::InvalidParameter`] for a single row, for
    /// `positive(true)`, and for `ridge` with `normalize`: there leverages do not give the refits.
    pub fn leave_one_out<F: Float>(
        &self,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
    ) -> Result<Array1<f64>> {
        let x = x.values()?;
        // Before the fit, which could take days on rows too many for their residuals.
        room_for_output::<f64>((x.shape().0, 1))?;
        leave_one_out(
            self,
            self.design(x, y.values()?, y.weights())?,
            rounded::<F>,
        )
    }
}

fn leave_one_out(
    params: &Params,
    design: Design<'_>,
    round: fn(f64) -> f64,
) -> Result<Array1<f64>> {
    params
        .problem
        .penalty
        .check_leave_one_out(params.problem.is_normalized())?;
    let fit = Fit::new(params, params.solve(&design)?.into(), 0, round)?;
    if fit.frame().rows < 2 {
        return Err(Error::invalid(
            "the number of rows",
            fit.frame().rows,
            "at least 2",
        ));
    }
    let diagnostics = Diagnostics::new(&fit, design)?;
    let design = &diagnostics.design;
    let held_out = |(row, (residual, leverage)): (usize, (&f64, &f64))| {
        if 1.0 - leverage >= MIN_SLACK {
            return Ok(residual / (1.0 - leverage));
        }
        let own = design.slice(row..row + 1, design.engine);
        let others = fit_without(design, params, row..row + 1)?;
        Ok(design.target(row) - others.predict::<f64>(*own.x(), false, design.engine)?[0])
    };
    diagnostics
        .residuals()
        .iter()
        .zip(diagnostics.leverage())
        .enumerate()
        .map(held_out)
        .collect()
}
