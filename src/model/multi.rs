//! Many targets on the same features.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array1, Array2, Axis, aview1};

use super::fitted::LinearRegression;
use super::score::score;
use super::settings::Params;
use crate::data::{
    design::{check_length, check_width},
    float::Float,
    inputs::{Features, Row, Targets, Weighted},
};
use crate::error::{Error, Input, Quantity, Result};
use crate::kernel::{
    tuning::{PREDICTED_CELLS, TARGETS_PER_PASS},
    values::Values,
};
use crate::linalg::memory::{room_for_output, try_zeros};
use crate::solve::solution::Solution;

/// A [`LinearRegression`] for each column of a target matrix, from [`Params::fit_multi`].
///
/// ```
/// use ndarray_ols::{LinearRegression, ndarray::array};
///
/// let targets = array![[2.0, 9.0], [4.0, 8.0], [6.0, 7.0]];
/// let many = LinearRegression::builder().fit_multi(&array![1.0, 2.0, 3.0], &targets)?;
/// assert_eq!(many.predict(&array![4.0])?, array![[8.0, 6.0]]);
/// assert_eq!(many.models()[1].to_string(), "y = -1x + 10");
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct MultiRegression<F: Float = f64> {
    /// Never empty.
    pub(crate) models: Vec<LinearRegression<F>>,
}

impl Params {
    /// Fits each column of `ys` to `x`. Up to 128 targets, or as many as there are features,
    /// share one pass and one factorisation.
    ///
    /// Under [`skip_missing`](Self::skip_missing) each target drops its own rows, and shares a pass
    /// only with neighbours that drop the same ones.
    ///
    /// # Errors
    /// Those of [`fit`](Self::fit), and [`Error::InvalidParameter`] if `ys` has no columns.
    pub fn fit_multi<F: Float>(
        &self,
        x: &(impl Features<F> + ?Sized),
        ys: &(impl Targets<F> + ?Sized),
    ) -> Result<MultiRegression<F>> {
        let (x, weights, ys) = (x.values()?, ys.weights(), ys.values()?);
        let mut models = room_for_output((ys.shape().1, 1))?;
        for solution in self.solve_targets(x, ys, weights)? {
            for index in 0..solution.estimates.len() {
                models.push(LinearRegression::from_solution(
                    self,
                    Arc::clone(&solution),
                    index,
                )?);
            }
        }
        Ok(MultiRegression { models })
    }

    /// Short for [`fit_multi`](Self::fit_multi) with [`Weighted`] targets.
    ///
    /// # Errors
    /// Those of [`fit_multi`](Self::fit_multi).
    pub fn fit_multi_weighted<F: Float>(
        &self,
        x: &(impl Features<F> + ?Sized),
        ys: &(impl Targets<F> + ?Sized),
        weights: &(impl Row<F> + ?Sized),
    ) -> Result<MultiRegression<F>> {
        self.fit_multi(x, &Weighted::new(ys, weights))
    }

    fn solve_targets(
        &self,
        x: Values<'_>,
        ys: Values<'_>,
        weights: Option<Values<'_>>,
    ) -> Result<Vec<Arc<Solution>>> {
        let (rows, targets) = ys.shape();
        if targets == 0 {
            return Err(Error::invalid("the number of targets", 0, "at least 1"));
        }
        let drop_alike = |a: usize, b: usize| {
            !self.get_skip_missing()
                || (0..rows).all(|row| ys.get(row, a).is_nan() == ys.get(row, b).is_nan())
        };
        let (mut solutions, mut first) = (Vec::new(), 0);
        while first < targets {
            let limit = targets.min(first + TARGETS_PER_PASS.max(x.shape().1));
            let run = first
                ..(first + 1..limit)
                    .find(|&j| !drop_alike(first, j))
                    .unwrap_or(limit);
            let design = self.design(x, ys.slice(0..rows, run.clone()), weights);
            let solution = design.and_then(|design| self.solve(&design));
            solutions.push(Arc::new(
                solution.map_err(|error| among_targets(error, &run, targets))?,
            ));
            first = run.end;
        }
        Ok(solutions)
    }
}

/// The error of a `run` of the targets, with a bad target's column counted among them all.
fn among_targets(mut error: Error, run: &Range<usize>, targets: usize) -> Error {
    if let Error::NonFinite {
        input: Input::Y,
        column,
        ..
    } = &mut error
    {
        *column = (targets > 1).then(|| run.start + column.unwrap_or(0));
    }
    error
}

impl<F: Float> MultiRegression<F> {
    /// The model of each target, complete with its summary.
    pub fn models(&self) -> &[LinearRegression<F>] {
        &self.models
    }

    /// The slopes: a row for each target, as in scikit-learn.
    pub fn coef(&self) -> Array2<F> {
        let shape = (self.models.len(), self.models[0].n_features());
        Array2::from_shape_fn(shape, |(target, j)| self.models[target].coef()[j])
    }

    /// The intercept of each target.
    pub fn intercept(&self) -> Array1<F> {
        self.models
            .iter()
            .map(LinearRegression::intercept)
            .collect()
    }

    /// Predictions: a row for each row of `x`, and a column for each target.
    ///
    /// # Errors
    /// Those of [`LinearRegression::predict`].
    pub fn predict(&self, x: &(impl Features<F> + ?Sized)) -> Result<Array2<F>> {
        let (x, params) = (x.values()?, self.models[0].get_params());
        let (rows, features) = x.shape();
        check_width((rows, features), self.models[0].n_features())?;
        let shape = (rows, self.models.len());
        let mut predictions =
            Array2::from_shape_vec(shape, try_zeros(shape)?).expect("a cell for each");
        let chunk_rows = (PREDICTED_CELLS / (features + self.models.len())).max(1);
        for (top, mut out) in (0..)
            .step_by(chunk_rows)
            .zip(predictions.axis_chunks_iter_mut(Axis(0), chunk_rows))
        {
            let chunk = x.slice(top..top + out.nrows(), 0..features);
            for (model, mut column) in self.models.iter().zip(out.columns_mut()) {
                let values =
                    model
                        .fit
                        .linear
                        .predict(chunk, params.get_skip_missing(), params.engine());
                column.assign(&aview1(&values.map_err(|error| rows_from(top, error))?));
            }
        }
        Ok(predictions)
    }

    /// The mean of the targets' [scores](LinearRegression::score).
    ///
    /// # Errors
    /// Those of [`LinearRegression::score`], and [`Error::InvalidParameter`] unless `ys` has a
    /// column for each target.
    pub fn score(
        &self,
        x: &(impl Features<F> + ?Sized),
        ys: &(impl Targets<F> + ?Sized),
    ) -> Result<f64> {
        let (x, weights, ys) = (x.values()?, ys.weights(), ys.values()?);
        let ((rows, targets), first) = (ys.shape(), &self.models[0]);
        check_length(&x, Input::Y, rows)?;
        if targets != self.models.len() {
            return Err(Error::invalid(
                "the number of targets",
                targets,
                self.models.len().to_string(),
            ));
        }
        let of_target = |(j, model): (usize, &LinearRegression<F>)| {
            (first.get_params().rows_for(
                first.n_features(),
                x,
                ys.slice(0..rows, j..j + 1),
                weights,
            ))
            .and_then(|rows| score(&model.fit.linear, &rows))
            .map_err(|error| among_targets(error, &(j..j + 1), targets))
        };
        Ok(self
            .models
            .iter()
            .enumerate()
            .map(of_target)
            .sum::<Result<f64>>()?
            / targets as f64)
    }
}

/// The error of a chunk of rows that starts at `top`, with its row counted in the whole.
fn rows_from(top: usize, mut error: Error) -> Error {
    if let Error::NonFinite { row, .. }
    | Error::Overflow {
        quantity: Quantity::Prediction(row),
    } = &mut error
    {
        *row += top;
    }
    error
}

impl<F: Float> IntoIterator for MultiRegression<F> {
    type Item = LinearRegression<F>;
    type IntoIter = std::vec::IntoIter<Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.models.into_iter()
    }
}

impl<'a, F: Float> IntoIterator for &'a MultiRegression<F> {
    type Item = &'a LinearRegression<F>;
    type IntoIter = std::slice::Iter<'a, LinearRegression<F>>;

    fn into_iter(self) -> Self::IntoIter {
        self.models.iter()
    }
}
