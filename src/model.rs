//! The fitted model.

use std::fmt;
use std::sync::Arc;

use ndarray::{Array1, ArrayRef, ArrayRef1, ArrayView1};

use crate::design::Design;
use crate::error::Result;
use crate::fit::Fit;
use crate::float::{FeatureDim, Float, rounded, values};
use crate::params::Params;
use crate::report::Report;
use crate::score::score;
use crate::solve::Solution;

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

impl LinearRegression<f64> {
    /// The default settings, to change and then fit with. They fit `f32` data too.
    pub fn builder() -> Params {
        Params::default()
    }
}

impl<F: Float> LinearRegression<F> {
    /// Fits with the default settings. A 1-D `x` is one feature.
    ///
    /// # Errors
    /// Those of [`Params::fit`].
    pub fn fit<D: FeatureDim>(x: &ArrayRef<F, D>, y: &ArrayRef1<F>) -> Result<Self> {
        Params::default().fit(x, y)
    }

    /// Fits with the default settings and a weight for each row.
    ///
    /// # Errors
    /// Those of [`Params::fit_weighted`].
    pub fn fit_weighted<D: FeatureDim>(
        x: &ArrayRef<F, D>,
        y: &ArrayRef1<F>,
        weights: &ArrayRef1<F>,
    ) -> Result<Self> {
        Params::default().fit_weighted(x, y, weights)
    }

    /// The model of one target of `solution`.
    pub(crate) fn new(
        params: &Params,
        solution: impl Into<Arc<Solution>>,
        index: usize,
    ) -> Result<Self> {
        Fit::new(params, solution.into(), index, rounded::<F>).map(Self::from_fit)
    }

    pub(crate) fn from_fit(fit: Fit) -> Self {
        Self {
            coef: fit
                .predictor
                .terms
                .iter()
                .map(|term| F::narrow(term.slope))
                .collect(),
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
    pub fn predict<D: FeatureDim>(&self, x: &ArrayRef<F, D>) -> Result<Array1<F>> {
        if let (1, Some(row)) = (x.shape()[0], x.as_slice()) {
            return self.predict_one(row).map(|value| Array1::from(vec![value]));
        }
        F::predict(&self.fit.predictor, values(x), self.fit.params.engine()).map(Array1::from)
    }

    /// The same values as [`predict`](Self::predict), under scikit-learn's other name for them.
    ///
    /// # Errors
    /// Those of [`predict`](Self::predict).
    pub fn decision_function<D: FeatureDim>(&self, x: &ArrayRef<F, D>) -> Result<Array1<F>> {
        self.predict(x)
    }

    /// The prediction for one row, with no allocation. It has the same bits as in a batch.
    ///
    /// # Errors
    /// Those of [`predict`](Self::predict).
    #[inline]
    pub fn predict_one(&self, row: &[F]) -> Result<F> {
        self.fit.predictor.predict_one(row)
    }

    /// The coefficient of determination R² on these rows.
    ///
    /// It is centred, also without an intercept, and so can be negative. For a constant `y` it is
    /// 1 if the predictions are exact and 0 if not. For a single row it is NaN.
    ///
    /// # Errors
    /// Those of [`predict`](Self::predict), [`LengthMismatch`](crate::Error::LengthMismatch) and
    /// [`NoRows`](crate::Error::NoRows).
    pub fn score<D: FeatureDim>(&self, x: &ArrayRef<F, D>, y: &ArrayRef1<F>) -> Result<f64> {
        score(
            &self.fit.predictor,
            &Design::new(values(x), values(y), None, self.fit.params.engine())?,
        )
    }

    /// [`score`](Self::score) with a weight for each row.
    ///
    /// # Errors
    /// Those of [`score`](Self::score), [`NegativeWeight`](crate::Error::NegativeWeight) and
    /// [`ZeroTotalWeight`](crate::Error::ZeroTotalWeight).
    pub fn score_weighted<D: FeatureDim>(
        &self,
        x: &ArrayRef<F, D>,
        y: &ArrayRef1<F>,
        weights: &ArrayRef1<F>,
    ) -> Result<f64> {
        score(
            &self.fit.predictor,
            &Design::new(
                values(x),
                values(y),
                Some(values(weights)),
                self.fit.params.engine(),
            )?,
        )
    }
}
