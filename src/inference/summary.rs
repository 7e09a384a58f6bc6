//! The coefficient table and the statistics of a whole fit.

use std::f64::consts::{LN_2, TAU};

use ndarray::{Array1, Array2, ArrayView1};

use super::distributions::{t_critical, t_two_sided};
use super::measures::Split;
use super::sandwich::Sandwich;
use super::whitening::Whitening;
use crate::data::{check::MAX_SIDE, float::Float};
use crate::error::{Error, Result};
use crate::linalg::{
    matrix::{Matrix, add_scaled, dot, norm},
    scaling::{exponent, times_power_of_two},
};
use crate::model::{fit::Fit, fitted::LinearRegression};

/// Standard errors, tests and measures of fit, with the conventions of R's `summary.lm`.
///
/// Vectors hold the slopes and then the intercept, if there is one. Whatever is undefined is NaN,
/// and the printed table says why.
///
/// ```
/// use ndarray_ols::{LinearRegression, ndarray::array};
///
/// let (x, y) = (array![1.0, 2.0, 3.0, 4.0], array![1.0, 3.0, 2.0, 4.0]);
/// let summary = LinearRegression::fit(&x, &y)?.summary()?;
/// println!("{summary}");
/// assert!((summary.r_squared() - 0.64).abs() < 1e-12);
/// assert!((summary.p_values()[0] - 0.2).abs() < 1e-12);
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Summary {
    pub(super) fit: Fit,
    /// `None` for the classical covariance.
    pub(super) sandwich: Option<Sandwich>,
    /// Whether the data determine each coefficient.
    pub(super) is_identified: Vec<bool>,
    coef: Array1<f64>,
    std_errors: Array1<f64>,
    t_values: Array1<f64>,
    p_values: Array1<f64>,
    vif: Array1<f64>,
    /// The explained sum of squares, in the frame's units.
    explained: f64,
    df_test: usize,
}

impl<F: Float> LinearRegression<F> {
    /// Standard errors, tests and measures of fit, for errors of equal variance. It needs no rows.
    /// For robust standard errors see [`Diagnostics::summary`](crate::Diagnostics::summary).
    ///
    /// # Errors
    /// [`Error::NoInference`] for a ridge or non-negative fit. What is merely undefined is NaN.
    pub fn summary(&self) -> Result<Summary> {
        self.get_params().check_inference()?;
        Ok(Summary::new(self.fit.clone(), None))
    }
}

/// A coefficient in whitened coordinates, with the power of two from there to the user's units.
struct Coefficient {
    coordinates: Vec<f64>,
    exponent: i32,
}

/// Every coefficient in order, or `None` where it is not identified.
fn coefficients(fit: &Fit) -> Vec<Option<Coefficient>> {
    let frame = fit.frame();
    let Some(whitening) = Whitening::of(fit) else {
        return (0..frame.features + usize::from(frame.is_centred))
            .map(|_| None)
            .collect();
    };
    let (inverse, to_user) = (whitening.basis.r.invert_upper(), -exponent(fit.y_scale()));
    let slope = |j: usize| {
        let row = whitening.identified_position(j)?;
        let coordinates = std::iter::once(0.0)
            .chain((0..inverse.cols()).map(|k| inverse[(row, k)]))
            .collect();
        Some(Coefficient {
            coordinates,
            exponent: to_user + frame.exponent(j),
        })
    };
    let intercept = || {
        whitening
            .combination(|_| 0.0, 1.0)
            .map(|coordinates| Coefficient {
                coordinates,
                exponent: to_user,
            })
    };
    (0..frame.features)
        .map(slope)
        .chain(frame.is_centred.then(intercept))
        .collect()
}

impl Summary {
    pub(crate) fn new(fit: Fit, sandwich: Option<Sandwich>) -> Self {
        let (frame, norms) = (fit.frame(), &fit.solution.norms);
        let (coefficients, whitening) = (coefficients(&fit), Whitening::of(&fit));
        let slopes = fit.linear.terms.iter().map(|term| term.slope);
        let coef: Array1<f64> = slopes
            .chain(frame.is_centred.then_some(fit.intercept))
            .collect();

        let floor = sandwich.as_ref().map(|sandwich| sandwich.floor(&fit));
        let error_and_t = |(coefficient, &value): (&Option<Coefficient>, &f64)| {
            let Some(Coefficient {
                coordinates: u,
                exponent,
            }) = coefficient
            else {
                return (f64::NAN, f64::NAN);
            };
            let variance = dot(u, &covariance_times(&fit, sandwich.as_ref(), u));
            if floor.is_some_and(|floor| variance <= floor * dot(u, u)) {
                return (f64::NAN, f64::NAN);
            }
            let error = times_power_of_two(variance.sqrt(), *exponent);
            let effect = times_power_of_two(value.abs(), -exponent) / norm(u);
            (
                error,
                if fit.is_untestable(effect) {
                    f64::NAN
                } else {
                    value / error
                },
            )
        };
        let (std_errors, t_values): (Vec<f64>, Vec<f64>) =
            coefficients.iter().zip(&coef).map(error_and_t).unzip();
        let (std_errors, t_values) = (Array1::from(std_errors), Array1::from(t_values));
        let vif = |j: usize| match (&coefficients[j], &whitening) {
            (Some(slope), _) if frame.is_centred => (norms[j] * norm(&slope.coordinates)).powi(2),
            (None, Some(whitening)) if frame.is_centred && !whitening.is_constant(j) => {
                f64::INFINITY
            }
            _ => f64::NAN,
        };
        let df_test = sandwich
            .as_ref()
            .map_or(fit.df_resid(), |sandwich| sandwich.df);
        let explained = match &whitening {
            Some(whitening) => norm(&whitening.effects()).powi(2),
            None => fit.split().explained,
        };
        Self {
            is_identified: coefficients.iter().map(Option::is_some).collect(),
            p_values: t_values.mapv(|t| t_two_sided(t, df_test)),
            vif: (0..frame.features).map(vif).collect(),
            coef,
            std_errors,
            t_values,
            explained,
            df_test,
            sandwich,
            fit,
        }
    }

    /// The coefficients, in `f64` for either float type.
    pub fn coef(&self) -> ArrayView1<'_, f64> {
        self.coef.view()
    }

    /// Whether the data determine each coefficient. One that is not identified, as among dependent
    /// columns, shows the choice of least norm.
    pub fn is_identified(&self) -> &[bool] {
        &self.is_identified
    }

    /// The standard errors. They are NaN for a coefficient that dependent columns leave
    /// unidentified, and for all when there are no residual degrees of freedom.
    pub fn std_errors(&self) -> ArrayView1<'_, f64> {
        self.std_errors.view()
    }

    /// Each coefficient over its standard error; NaN if both are only rounding.
    pub fn t_values(&self) -> ArrayView1<'_, f64> {
        self.t_values.view()
    }

    /// The two-sided p-values, from Student's t on [`df_test`](Self::df_test) degrees of freedom.
    pub fn p_values(&self) -> ArrayView1<'_, f64> {
        self.p_values.view()
    }

    /// A row for each coefficient, with its lower and upper confidence limits.
    ///
    /// # Errors
    /// [`Error::InvalidParameter`] unless `0 < level < 1`.
    pub fn conf_int(&self, level: f64) -> Result<Array2<f64>> {
        let critical = t_critical(level, self.df_test)?;
        let limit = |(j, side): (usize, usize)| {
            self.coef[j] + [-critical, critical][side] * self.std_errors[j]
        };
        Ok(Array2::from_shape_fn((self.coef.len(), 2), limit))
    }

    /// The covariance matrix of the coefficients.
    ///
    /// # Errors
    /// [`Error::InvalidParameter`] for more than 16,384 features.
    pub fn covariance(&self) -> Result<Array2<f64>> {
        let features = self.fit.frame().features;
        if features > MAX_SIDE {
            return Err(Error::invalid(
                "the number of features",
                features,
                format!("at most {MAX_SIDE} for a covariance matrix"),
            ));
        }
        let coefficients = coefficients(&self.fit);
        let identified = || {
            coefficients
                .iter()
                .enumerate()
                .filter(|&(j, _)| !self.std_errors[j].is_nan())
                .filter_map(|(j, c)| Some((j, c.as_ref()?)))
        };
        let mut covariance = Array2::from_elem((coefficients.len(), coefficients.len()), f64::NAN);
        for (i, a) in identified() {
            let spread = covariance_times(&self.fit, self.sandwich.as_ref(), &a.coordinates);
            for (j, b) in identified().take_while(|&(j, _)| j <= i) {
                let entry =
                    times_power_of_two(dot(&spread, &b.coordinates), a.exponent + b.exponent);
                (covariance[(i, j)], covariance[(j, i)]) = (entry, entry);
            }
        }
        Ok(covariance)
    }

    /// The variance inflation factor of each slope: infinite for a dependent feature, and NaN for
    /// a constant one or without an intercept.
    pub fn vif(&self) -> ArrayView1<'_, f64> {
        self.vif.view()
    }

    /// The number of rows of positive weight.
    pub fn n_obs(&self) -> usize {
        self.fit.frame().rows
    }

    /// The number of rows that were dropped for a missing value.
    pub fn n_dropped(&self) -> usize {
        self.fit.solution.n_dropped
    }

    /// The model's degrees of freedom: its rank, which does not count the intercept.
    pub fn df_model(&self) -> usize {
        self.fit.solution.rank
    }

    /// The residual degrees of freedom: the rows, less the rank and the intercept.
    pub fn df_resid(&self) -> usize {
        self.fit.df_resid()
    }

    /// The degrees of freedom of the t tests, the confidence limits and the denominator of the F
    /// tests: [`df_resid`](Self::df_resid) or, for `G` clusters, `G - 1`.
    pub fn df_test(&self) -> usize {
        self.df_test
    }

    /// The estimated standard deviation of the error on a row of weight 1.
    pub fn residual_std_error(&self) -> f64 {
        times_power_of_two(
            self.fit.error_variance().sqrt(),
            -self.fit.residual_exponent(),
        )
    }

    /// The share of the squares of `y` that is explained: about the weighted mean, or about zero
    /// without an intercept. It is NaN if there are none to explain.
    pub fn r_squared(&self) -> f64 {
        let split = Split {
            explained: self.explained,
            ..self.fit.split()
        };
        split.r_squared(self.fit.frame(), self.fit.estimate().target)
    }

    /// R², adjusted for the degrees of freedom.
    pub fn adj_r_squared(&self) -> f64 {
        if self.df_resid() == 0 {
            return f64::NAN;
        }
        // Written about R², so that a small one keeps its digits.
        let r_squared = self.r_squared();
        r_squared - (1.0 - r_squared) * self.df_model() as f64 / self.df_resid() as f64
    }

    /// The Gaussian log-likelihood at its maximum.
    pub fn log_likelihood(&self) -> f64 {
        if self.df_resid() == 0 {
            return f64::NAN;
        }
        // The scale on the weights cancels between their logarithms and the residual sum's.
        let n = self.n_obs() as f64;
        let log_variance = (self.fit.estimate().rss / n).ln()
            - 2.0 * LN_2 * f64::from(exponent(self.fit.y_scale()));
        (self.fit.frame().log_weight - n * (TAU.ln() + 1.0 + log_variance)) / 2.0
    }

    /// Akaike's criterion. As in R, the error variance counts as a parameter.
    pub fn aic(&self) -> f64 {
        self.criterion(2.0)
    }

    /// Schwarz's Bayesian criterion. As in R, the error variance counts as a parameter.
    pub fn bic(&self) -> f64 {
        self.criterion((self.n_obs() as f64).ln())
    }

    fn criterion(&self, penalty: f64) -> f64 {
        penalty * (self.fit.parameters() + 1) as f64 - 2.0 * self.log_likelihood()
    }
}

/// The covariance of the whitened coefficients, times `u`.
pub(super) fn covariance_times(fit: &Fit, sandwich: Option<&Sandwich>, u: &[f64]) -> Vec<f64> {
    let Some(sandwich) = sandwich else {
        return u.iter().map(|u| u * fit.error_variance()).collect();
    };
    match &sandwich.meat {
        Ok(meat) if !sandwich.is_blind_to(u) => multiply(meat, u),
        _ => vec![f64::NAN; u.len()],
    }
}

fn multiply(matrix: &Matrix, v: &[f64]) -> Vec<f64> {
    let mut product = vec![0.0; matrix.rows()];
    v.iter()
        .enumerate()
        .for_each(|(j, &factor)| add_scaled(&mut product, factor, matrix.col(j)));
    product
}
