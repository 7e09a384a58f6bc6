//! Many targets on the same features.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayRef, ArrayRef1, ArrayRef2, Axis, s};

use crate::design::{Design, check_finite, check_width};
use crate::error::{Error, Input, Quantity, Result};
use crate::float::{FeatureDim, Float, values};
use crate::kernel::Values;
use crate::memory::try_zeros;
use crate::model::LinearRegression;
use crate::params::Params;
use crate::solve::solve;

/// Targets that share a pass, or as many as there are features. The Gram matrix holds their
/// products with each other too, which must not come to outweigh the rest.
const TARGETS_PER_PASS: usize = 128;
/// Cells of `x` that every target's prediction reads before the next ones: they stay in cache.
const CACHED_CELLS: usize = 1 << 19;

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
    /// # Errors
    /// Those of [`fit`](Self::fit), and [`Error::InvalidParameter`] if `ys` has no columns.
    pub fn fit_multi<F: Float, D: FeatureDim>(
        &self,
        x: &ArrayRef<F, D>,
        ys: &ArrayRef2<F>,
    ) -> Result<MultiRegression<F>> {
        self.fit_targets(values(x), values(ys), None)
    }

    /// [`fit_multi`](Self::fit_multi) with a weight for each row.
    ///
    /// # Errors
    /// Those of [`fit_multi`](Self::fit_multi) and [`fit_weighted`](Self::fit_weighted).
    pub fn fit_multi_weighted<F: Float, D: FeatureDim>(
        &self,
        x: &ArrayRef<F, D>,
        ys: &ArrayRef2<F>,
        weights: &ArrayRef1<F>,
    ) -> Result<MultiRegression<F>> {
        self.fit_targets(values(x), values(ys), Some(values(weights)))
    }

    fn fit_targets<F: Float>(
        &self,
        x: Values<'_>,
        ys: Values<'_>,
        weights: Option<Values<'_>>,
    ) -> Result<MultiRegression<F>> {
        let (rows, targets) = ys.shape();
        if targets == 0 {
            return Err(Error::invalid("the number of targets", 0, "at least 1"));
        }
        let (mut models, together) = (Vec::new(), TARGETS_PER_PASS.max(x.shape().1));
        for first in (0..targets).step_by(together) {
            let design = self.design(
                x,
                ys.slice(0..rows, first..targets.min(first + together)),
                weights,
            )?;
            let solution =
                Arc::new(solve(&design, &self.problem).map_err(|error| among_targets(error, &ys))?);
            for index in 0..solution.estimates.len() {
                models.push(LinearRegression::new(self, Arc::clone(&solution), index)?);
            }
        }
        Ok(MultiRegression { models })
    }
}

/// The same error, with a bad target's column counted among all of `ys`.
fn among_targets(error: Error, ys: &Values<'_>) -> Error {
    match error {
        Error::NonFinite {
            input: Input::Y, ..
        } => check_finite(ys, Input::Y).err().unwrap_or(error),
        _ => error,
    }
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
    pub fn predict<D: FeatureDim>(&self, x: &ArrayRef<F, D>) -> Result<Array2<F>> {
        let x = D::columns(x);
        check_width(x.dim(), self.models[0].n_features())?;
        let shape = (x.nrows(), self.models.len());
        let mut predictions =
            Array2::from_shape_vec(shape, try_zeros(shape)?).expect("a cell for each");
        let chunk_rows = (CACHED_CELLS / (x.ncols() + self.models.len())).max(1);
        for (index, mut out) in predictions
            .axis_chunks_iter_mut(Axis(0), chunk_rows)
            .enumerate()
        {
            let top = index * chunk_rows;
            let chunk = x.slice(s![top..top + out.nrows(), ..]);
            for (model, mut column) in self.models.iter().zip(out.columns_mut()) {
                column.assign(
                    &model
                        .predict(&chunk)
                        .map_err(|error| rows_from(top, error))?,
                );
            }
        }
        Ok(predictions)
    }

    /// The mean of the targets' [scores](LinearRegression::score).
    ///
    /// # Errors
    /// Those of [`LinearRegression::score`], and [`Error::InvalidParameter`] unless `ys` has a
    /// column for each target.
    pub fn score<D: FeatureDim>(&self, x: &ArrayRef<F, D>, ys: &ArrayRef2<F>) -> Result<f64> {
        Design::new(
            values(x),
            values(ys),
            None,
            self.models[0].get_params().engine(),
        )?;
        if ys.ncols() != self.models.len() {
            return Err(Error::invalid(
                "the number of targets",
                ys.ncols(),
                self.models.len().to_string(),
            ));
        }
        let scores = self
            .models
            .iter()
            .zip(ys.columns())
            .map(|(model, y)| model.score(x, &y));
        let total: f64 = scores
            .sum::<Result<f64>>()
            .map_err(|error| among_targets(error, &values(ys)))?;
        Ok(total / self.models.len() as f64)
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
