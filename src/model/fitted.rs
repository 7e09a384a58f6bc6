//! The fitted model.

use std::fmt;
use std::sync::Arc;

use ndarray::{Array1, ArrayView1};

use super::equation::write_equation;
use super::fit::Fit;
use super::predictor::{Predictor, predict, score_on};
use super::report::Report;
use super::settings::Params;
use crate::data::{
    float::{Float, rounded},
    inputs::{Features, Row, Target, Weighted},
};
use crate::error::{Result, listing};
use crate::solve::solution::Solution;

/// A fitted linear model, `y ≈ x · coef + intercept`.
///
/// It is immutable, `Send` and `Sync`, and holds no training rows. `Display` prints its equation.
///
/// ```
/// use ndarray_ols::{LinearRegression, ndarray::array};
///
/// let x = array![[1.0, 1.0], [1.0, 2.0], [2.0, 2.0], [2.0, 3.0]];
/// let model = LinearRegression::fit(&x, &array![6.0, 8.0, 9.0, 11.0])?;
/// assert_eq!(format!("{model:.1}"), "y = 1.0x0 + 2.0x1 + 3.0");
/// assert_eq!(model.predict_one(&[3.0, 5.0])?, 16.0);
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct LinearRegression<F = f64> {
    pub(crate) fit: Fit,
    coef: Vec<F>,
    report: Report,
}

impl<F: Float> fmt::Debug for LinearRegression<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LinearRegression")
            .field("coef", &self.coef)
            .field("intercept", &self.intercept())
            .field("rank", &self.rank())
            .field("params", self.get_params())
            .field("report", &self.report)
            .finish_non_exhaustive()
    }
}

/// Prints `y = 0.94531x + 1.54286` for `{:.5}`, and every digit without a precision.
///
/// A number that the precision would show as zero gets an exponent, unless it is an intercept
/// too small to matter to the target. A short rank is noted, and so are nearly dependent features.
impl<F: Float> fmt::Display for LinearRegression<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (fit, rank, features) = (&self.fit, self.rank(), self.n_features());
        write_equation(
            f,
            &fit.params,
            (&self.coef, self.intercept()),
            fit.intercept_matters(),
        )?;
        if rank < features {
            write!(
                f,
                " (rank {rank} of {features}: some features are dependent or constant)"
            )?;
        }
        match listing(
            fit.nearly_dependent()
                .into_iter()
                .map(|j| fit.feature_name(j)),
        ) {
            Some(names) => write!(f, " (nearly dependent: {names})"),
            None => Ok(()),
        }
    }
}

impl<F: Float> LinearRegression<F> {
    /// The model of one target of `solution`.
    pub(crate) fn from_solution(
        params: &Params,
        solution: impl Into<Arc<Solution>>,
        index: usize,
    ) -> Result<Self> {
        Fit::new(params, solution.into(), index, rounded::<F>).map(Self::from_fit)
    }

    pub(crate) fn from_fit(fit: Fit) -> Self {
        Self {
            coef: fit.linear.slopes(),
            report: Report::new(&fit.solution, fit.estimate()),
            fit,
        }
    }

    /// The slopes, one for each feature.
    pub fn coef(&self) -> ArrayView1<'_, F> {
        ArrayView1::from(&self.coef)
    }

    /// The intercept; zero if none was fitted.
    pub fn intercept(&self) -> F {
        F::narrow(self.fit.intercept)
    }

    /// The number of features.
    pub fn n_features(&self) -> usize {
        self.coef.len()
    }

    /// The number of independent directions among the features. The intercept is not counted.
    pub fn rank(&self) -> usize {
        self.fit.solution.rank
    }

    /// The weighted residual sum of squares on the training rows; infinite if it exceeds `f64`.
    pub fn rss(&self) -> f64 {
        let estimate = self.fit.estimate();
        self.fit.frame().user_squares(estimate.target, estimate.rss)
    }

    /// How many rows [`Params::skip_missing`] dropped from the fit.
    pub fn n_dropped(&self) -> usize {
        self.fit.solution.n_dropped
    }

    /// The model without its statistics: all that prediction needs, and far smaller to save.
    pub fn predictor(&self) -> Predictor<F> {
        let Fit {
            params,
            linear,
            intercept,
            ..
        } = &self.fit;
        Predictor::from_parts(params.clone(), linear.clone(), *intercept)
    }

    /// The settings that the model was fitted with.
    pub fn get_params(&self) -> &Params {
        &self.fit.params
    }

    /// How the model was solved, and a bound on its error.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// A prediction for each row of `x`. A 1-D `x` is many rows of one feature; for one row of
    /// many features see [`predict_one`](Self::predict_one).
    ///
    /// # Errors
    /// [`FeatureCount`](crate::Error::FeatureCount) or [`NonFinite`](crate::Error::NonFinite) for
    /// such input, [`Overflow`](crate::Error::Overflow) if a prediction does not fit `F`, and
    /// [`OutOfMemory`](crate::Error::OutOfMemory) if the predictions do not fit in memory.
    pub fn predict(&self, x: &(impl Features<F> + ?Sized)) -> Result<Array1<F>> {
        predict(&self.fit.params, &self.fit.linear, x)
    }

    /// The same values as [`predict`](Self::predict), under scikit-learn's other name for them.
    ///
    /// # Errors
    /// Those of [`predict`](Self::predict).
    pub fn decision_function(&self, x: &(impl Features<F> + ?Sized)) -> Result<Array1<F>> {
        self.predict(x)
    }

    /// The prediction for one row, with no allocation. It has the same bits as in a batch.
    ///
    /// # Errors
    /// Those of [`predict`](Self::predict).
    #[inline]
    pub fn predict_one(&self, row: impl Row<F>) -> Result<F> {
        self.fit
            .linear
            .predict_one(row.list(), self.fit.params.get_skip_missing())
    }

    /// The coefficient of determination R² on these rows.
    ///
    /// It is centred, also without an intercept, and so can be negative. For a `y` that is constant
    /// to within rounding it is 1 if the predictions are as exact, and 0 if not. For a single row it
    /// is NaN.
    ///
    /// # Errors
    /// Those of [`predict`](Self::predict), and those that [`Params::fit`] has for its input.
    pub fn score(
        &self,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
    ) -> Result<f64> {
        score_on(&self.fit.params, &self.fit.linear, x, y)
    }

    /// Short for [`score`](Self::score) with a [`Weighted`] target.
    ///
    /// # Errors
    /// Those of [`score`](Self::score).
    pub fn score_weighted(
        &self,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
        weights: &(impl Row<F> + ?Sized),
    ) -> Result<f64> {
        self.score(x, &Weighted::new(y, weights))
    }
}
