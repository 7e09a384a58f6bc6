//! The builder, and fitting with its settings.

use std::sync::Arc;

use ndarray::{ArrayRef, ArrayRef1};

use crate::design::{Design, check_size};
use crate::error::{Error, Result};
use crate::float::{FeatureDim, Float, values};
use crate::kernel::{Engine, Values};
use crate::model::LinearRegression;
use crate::solve::{Problem, Solution, Solver, Workspace, solve};
use crate::table_rows::TableRows;

/// The settings of a fit, from [`LinearRegression::builder`].
///
/// Each setter takes and returns `self`, and has a getter named `get_…`. Fitting only borrows the
/// settings, so one value can fit any number of models, of either float type.
///
/// ```
/// use ndarray_ols::{LinearRegression, ndarray::array};
///
/// let through_origin = LinearRegression::builder().fit_intercept(false);
/// let model = through_origin.fit(&array![1.0, 2.0, 3.0], &array![2.0, 4.0, 6.0])?;
/// assert_eq!(model.to_string(), "y = 2x");
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Params {
    pub(crate) problem: Problem,
    copy_x: bool,
    n_jobs: Option<usize>,
    feature_names: Option<Arc<[String]>>,
    target_name: Option<Arc<str>>,
    /// A categorical column whose base level has no indicator, so that it needs the intercept.
    pub(crate) needs_intercept: Option<Arc<str>>,
    pub(crate) table_rows: TableRows,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            problem: Problem {
                fit_intercept: true,
                normalize: false,
                solver: Solver::Auto,
                ridge: 0.0,
                positive: false,
            },
            copy_x: true,
            n_jobs: None,
            feature_names: None,
            target_name: None,
            needs_intercept: None,
            table_rows: TableRows::default(),
        }
    }
}

impl Params {
    /// Whether to fit an intercept (the default) or a plane through the origin.
    #[must_use]
    pub fn fit_intercept(mut self, fit_intercept: bool) -> Self {
        self.problem.fit_intercept = fit_intercept;
        self
    }

    /// Whether norms of slopes are taken on columns that are centred and divided by their
    /// weighted Euclidean norm. Off by default; slopes are reported in your units either way.
    ///
    /// It changes only what a norm decides, such as the choice among dependent columns, and
    /// nothing without an intercept. Accuracy never needs it.
    #[must_use]
    pub fn normalize(mut self, normalize: bool) -> Self {
        self.problem.normalize = normalize;
        self
    }

    /// Whether [`fit_mut`](Self::fit_mut) must leave `x` as it is (the default).
    #[must_use]
    pub fn copy_x(mut self, copy_x: bool) -> Self {
        self.copy_x = copy_x;
        self
    }

    /// How to factorise the design. The default, [`Solver::Auto`], is both safe and fast.
    #[must_use]
    pub fn solver(mut self, solver: Solver) -> Self {
        self.problem.solver = solver;
        self
    }

    /// Adds `alpha` times the squared norm of the slopes to the residual sum of squares, as
    /// scikit-learn's `Ridge` does. The intercept is not penalised. The default is 0.
    ///
    /// The penalty makes all features that vary independent, so they all count in the rank.
    #[must_use]
    pub fn ridge(mut self, alpha: f64) -> Self {
        self.problem.ridge = alpha;
        self
    }

    /// Whether the slopes must be zero or more. Off by default; the intercept is always free.
    ///
    /// Among dependent columns the fit is a best one, but not necessarily the one of least norm.
    #[must_use]
    pub fn positive(mut self, positive: bool) -> Self {
        self.problem.positive = positive;
        self
    }

    /// The most threads that fitting and predicting may use, at least 1. They come from rayon's
    /// current pool, and by default all of it may be used. The count changes no bit of a result.
    ///
    /// A threaded LAPACK has threads of its own, which it uses from about 64 features on.
    #[must_use]
    pub fn n_jobs(mut self, n_jobs: usize) -> Self {
        self.n_jobs = Some(n_jobs);
        self
    }

    /// A name for each column of `x`, to print in place of `x0`, `x1` and so on.
    #[must_use]
    pub fn feature_names(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.feature_names = Some(
            names
                .into_iter()
                .map(|name| name.as_ref().to_owned())
                .collect(),
        );
        self
    }

    /// A name for the target, to print in place of `y`. The models of
    /// [`fit_multi`](Self::fit_multi) all bear it.
    #[must_use]
    pub fn target_name(mut self, name: impl AsRef<str>) -> Self {
        self.target_name = Some(name.as_ref().into());
        self
    }

    /// The setting of [`fit_intercept`](Self::fit_intercept).
    pub fn get_fit_intercept(&self) -> bool {
        self.problem.fit_intercept
    }

    /// The setting of [`normalize`](Self::normalize).
    pub fn get_normalize(&self) -> bool {
        self.problem.normalize
    }

    /// The setting of [`copy_x`](Self::copy_x).
    pub fn get_copy_x(&self) -> bool {
        self.copy_x
    }

    /// The setting of [`solver`](Self::solver).
    pub fn get_solver(&self) -> Solver {
        self.problem.solver
    }

    /// The setting of [`ridge`](Self::ridge).
    pub fn get_ridge(&self) -> f64 {
        self.problem.ridge
    }

    /// The setting of [`positive`](Self::positive).
    pub fn get_positive(&self) -> bool {
        self.problem.positive
    }

    /// The setting of [`n_jobs`](Self::n_jobs), if there is one.
    pub fn get_n_jobs(&self) -> Option<usize> {
        self.n_jobs
    }

    /// The setting of [`feature_names`](Self::feature_names), if there is one.
    pub fn get_feature_names(&self) -> Option<&[String]> {
        self.feature_names.as_deref()
    }

    /// The setting of [`target_name`](Self::target_name), if there is one.
    pub fn get_target_name(&self) -> Option<&str> {
        self.target_name.as_deref()
    }

    /// Fits `y` to the rows of `x` by least squares. A 1-D `x` is one feature.
    ///
    /// Dependent columns, or more columns than rows, give the slopes of least norm.
    ///
    /// # Errors
    /// - [`Error::LengthMismatch`], [`Error::NoRows`] or [`Error::NonFinite`] for such input.
    /// - [`Error::TooLarge`] past the size limit.
    /// - [`Error::Overflow`] if a coefficient does not fit `F`.
    /// - [`Error::IllConditioned`] if [`Solver::Cholesky`] was asked for and cannot be accurate.
    /// - [`Error::InvalidParameter`] for a setting out of range, or the wrong number of names.
    pub fn fit<F: Float, D: FeatureDim>(
        &self,
        x: &ArrayRef<F, D>,
        y: &ArrayRef1<F>,
    ) -> Result<LinearRegression<F>> {
        LinearRegression::new(self, self.solve(values(x), values(y), None)?, 0)
    }

    /// Fits with a weight on each row's squared residual. A weight of 2 counts a row twice in the
    /// coefficients, and a weight of 0 drops it.
    ///
    /// # Errors
    /// Those of [`fit`](Self::fit), [`Error::NegativeWeight`] and [`Error::ZeroTotalWeight`].
    pub fn fit_weighted<F: Float, D: FeatureDim>(
        &self,
        x: &ArrayRef<F, D>,
        y: &ArrayRef1<F>,
        weights: &ArrayRef1<F>,
    ) -> Result<LinearRegression<F>> {
        LinearRegression::new(
            self,
            self.solve(values(x), values(y), Some(values(weights)))?,
            0,
        )
    }

    /// Like [`fit`](Self::fit), but with [`copy_x(false)`](Self::copy_x) it may use `x` as its
    /// workspace and leave its contents unspecified.
    ///
    /// That saves a copy of an `f64` matrix with more columns than rows; no other fit makes one.
    /// Ridge keeps the copy, since it refines from the original. Input that is refused stays
    /// untouched. If the rows are dependent too, there is then nothing to refine against, and
    /// columns in very different units may lose digits.
    ///
    /// # Errors
    /// Those of [`fit`](Self::fit).
    pub fn fit_mut<F: Float, D: FeatureDim>(
        &self,
        x: &mut ArrayRef<F, D>,
        y: &ArrayRef1<F>,
    ) -> Result<LinearRegression<F>> {
        let design = self.design(values(x), values(y), None)?;
        let may_overwrite = !self.copy_x && design.is_wide() && self.problem.ridge == 0.0;
        let workspace = may_overwrite
            .then(|| Workspace::checked(&design, &self.problem))
            .transpose()?;
        match workspace.zip(F::workspace(D::columns_mut(x))) {
            Some((workspace, x)) => {
                LinearRegression::new(self, workspace.solve_in_place(x, &self.problem)?, 0)
            }
            None => self.fit(x, y),
        }
    }

    /// Checks that the formulas of inference hold for a fit with these settings.
    pub(crate) fn check_inference(&self) -> Result<()> {
        let reason = match self.problem {
            Problem { ridge, .. } if ridge > 0.0 => {
                "ridge biases the slopes, so the least-squares formulas would mislead"
            }
            Problem { positive: true, .. } => {
                "positive(true) holds slopes at zero, so they are not normally distributed"
            }
            _ => return Ok(()),
        };
        Err(Error::NoInference { reason })
    }

    /// Takes on the names that `other` has and these settings lack.
    pub(crate) fn adopt_names(&mut self, other: &Self) {
        self.feature_names = self
            .feature_names
            .take()
            .or_else(|| other.feature_names.clone());
        self.target_name = self
            .target_name
            .take()
            .or_else(|| other.target_name.clone());
    }

    pub(crate) fn engine(&self) -> Engine {
        Engine::new(self.n_jobs)
    }

    /// Checks the settings against data of this shape.
    pub(crate) fn check(&self, x_shape: (usize, usize)) -> Result<()> {
        if self.n_jobs == Some(0) {
            return Err(Error::invalid("n_jobs", 0, "at least 1"));
        }
        if let Some(names) = self
            .get_feature_names()
            .filter(|names| names.len() != x_shape.1)
        {
            let requirement = format!("{}, one for each column of x", x_shape.1);
            return Err(Error::invalid(
                "the number of feature_names",
                names.len(),
                requirement,
            ));
        }
        if let Some(column) = self
            .needs_intercept
            .as_ref()
            .filter(|_| !self.get_fit_intercept())
        {
            let requirement = format!(
                "true, as the intercept stands for the first level of {column:?}: for a model \
                 without one, set Selection::fit_intercept, which gives that level an indicator"
            );
            return Err(Error::invalid("fit_intercept", false, requirement));
        }
        let Problem {
            ridge, positive, ..
        } = self.problem;
        if !(ridge >= 0.0 && ridge.is_finite()) {
            return Err(Error::invalid("ridge", ridge, "finite, and zero or more"));
        }
        // Together they need a square factor, however few the rows.
        check_size(x_shape, positive && ridge > 0.0)
    }

    pub(crate) fn design<'a, 'x: 'a, 'y: 'a, 'w: 'a>(
        &self,
        x: Values<'x>,
        y: Values<'y>,
        weights: Option<Values<'w>>,
    ) -> Result<Design<'a>> {
        let design = Design::new(x, y, weights, self.engine())?;
        self.check(x.shape())?;
        Ok(design)
    }

    fn solve(&self, x: Values<'_>, y: Values<'_>, weights: Option<Values<'_>>) -> Result<Solution> {
        solve(&self.design(x, y, weights)?, &self.problem)
    }
}
