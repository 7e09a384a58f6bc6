//! A model that only predicts.

use std::fmt;

use ndarray::{Array1, ArrayView1};

use super::equation::write_equation;
use super::score::score;
use super::settings::Params;
use crate::data::{
    float::Float,
    inputs::{Features, Row, Target},
    linear::Linear,
};
use crate::error::{Error, Result};

/// The coefficients of a linear model, without the statistics of a fit.
///
/// It takes space linear in its features, where a [`LinearRegression`](crate::LinearRegression)
/// keeps a triangle of them for its standard errors. Take one from a model with
/// [`predictor`](crate::LinearRegression::predictor), whose predictions it has to the bit, or build
/// one from coefficients that were found elsewhere. `Display` prints its equation.
///
/// ```
/// use ndarray_ols::Predictor;
///
/// let predictor = Predictor::new(&[2.0, -0.5], 3.0)?;
/// assert_eq!(predictor.predict_one(&[10.0, 4.0])?, 21.0);
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Predictor<F = f64> {
    pub(crate) params: Params,
    pub(crate) linear: Linear,
    pub(crate) intercept: f64,
    coef: Vec<F>,
}

impl<F: Float> Predictor<F> {
    /// The model `y = x · coef + intercept`.
    ///
    /// # Errors
    /// [`Error::InvalidParameter`] for a coefficient that is not finite.
    pub fn new(coef: impl Row<F>, intercept: F) -> Result<Self> {
        let (coef, level) = (coef.list(), intercept.into());
        if let Some(value) = coef
            .iter()
            .chain([&intercept])
            .find(|&&it| !it.into().is_finite())
        {
            return Err(Error::invalid("a coefficient", value, "finite"));
        }
        let linear = Linear {
            level,
            ..Linear::through_origin(coef.iter().map(|&slope| slope.into()))
        };
        Ok(Self::from_parts(Params::default(), linear, level))
    }

    pub(crate) fn from_parts(params: Params, linear: Linear, intercept: f64) -> Self {
        Self {
            coef: linear.slopes(),
            params,
            linear,
            intercept,
        }
    }

    /// The slopes, one for each feature.
    pub fn coef(&self) -> ArrayView1<'_, F> {
        ArrayView1::from(&self.coef)
    }

    /// The intercept.
    pub fn intercept(&self) -> F {
        F::narrow(self.intercept)
    }

    /// The number of features.
    pub fn n_features(&self) -> usize {
        self.coef.len()
    }

    /// The settings that the model was fitted with, or the defaults.
    pub fn get_params(&self) -> &Params {
        &self.params
    }

    /// As [`LinearRegression::predict`](crate::LinearRegression::predict).
    ///
    /// # Errors
    /// The same.
    pub fn predict(&self, x: &(impl Features<F> + ?Sized)) -> Result<Array1<F>> {
        predict(&self.params, &self.linear, x)
    }

    /// As [`LinearRegression::predict_one`](crate::LinearRegression::predict_one).
    ///
    /// # Errors
    /// The same.
    #[inline]
    pub fn predict_one(&self, row: impl Row<F>) -> Result<F> {
        self.linear
            .predict_one(row.list(), self.params.get_skip_missing())
    }

    /// As [`LinearRegression::score`](crate::LinearRegression::score).
    ///
    /// # Errors
    /// The same.
    pub fn score(
        &self,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
    ) -> Result<f64> {
        score_on(&self.params, &self.linear, x, y)
    }
}

pub(super) fn predict<F: Float>(
    params: &Params,
    linear: &Linear,
    x: &(impl Features<F> + ?Sized),
) -> Result<Array1<F>> {
    let skips_missing = params.get_skip_missing();
    Ok(Array1::from(match x.single_row() {
        Some(row) => vec![linear.predict_one(row.into(), skips_missing)?],
        None => linear.predict(x.values()?, skips_missing, params.engine())?,
    }))
}

pub(super) fn score_on<F: Float>(
    params: &Params,
    linear: &Linear,
    x: &(impl Features<F> + ?Sized),
    y: &(impl Target<F> + ?Sized),
) -> Result<f64> {
    let rows = params.rows_for(linear.terms.len(), x.values()?, y.values()?, y.weights())?;
    score(linear, &rows)
}

impl<F: Float> fmt::Display for Predictor<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_equation(f, &self.params, (&self.coef, self.intercept()), true)
    }
}

impl<F: Float> fmt::Debug for Predictor<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Predictor")
            .field("coef", &self.coef)
            .field("intercept", &self.intercept())
            .finish_non_exhaustive()
    }
}
