//! The builder, which holds the settings of a fit.

use std::sync::Arc;

use super::table_rows::TableRows;
use crate::data::design::{Design, check_width};
use crate::error::{Error, Result};
use crate::kernel::{threads::Engine, values::Values};
use crate::solve::problem::{Problem, Solver};

/// The settings of a fit, from [`LinearRegression::new`](crate::LinearRegression::new).
///
/// Each setter takes and returns `self`, and has a getter named `get_…`. Fitting only borrows the
/// settings, so one value can fit any number of models, of either float type.
///
/// ```
/// use ndarray_ols::{LinearRegression, ndarray::array};
///
/// let through_origin = LinearRegression::new().fit_intercept(false);
/// let model = through_origin.fit(&array![1.0, 2.0, 3.0], &array![2.0, 4.0, 6.0])?;
/// assert_eq!(model.to_string(), "y = 2x");
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Params {
    pub(crate) problem: Problem,
    skip_missing: bool,
    copy_x: bool,
    n_jobs: Option<usize>,
    feature_names: Option<Arc<[String]>>,
    target_name: Option<Arc<str>>,
    pub(crate) coding: Coding,
    pub(crate) table_rows: TableRows,
}

/// How the indicators of categorical columns stand to the intercept, where that is known.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(not(any(feature = "io", feature = "serde")), expect(dead_code))]
pub(crate) enum Coding {
    #[default]
    Unknown,
    /// The first level of this column has no indicator: the intercept stands for it.
    NeedsIntercept(Arc<str>),
    /// A column has an indicator for every level, and together they stand for the intercept.
    SpansIntercept,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            problem: Problem::default(),
            skip_missing: false,
            copy_x: true,
            n_jobs: None,
            feature_names: None,
            target_name: None,
            coding: Coding::Unknown,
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

    /// Whether a row with a NaN among its features, target or weight is dropped and counted. By
    /// default it is an error, as an infinity always is.
    ///
    /// It holds for every verb, also of the fitted model. Where a result has an entry for each row,
    /// as predictions and residuals do, such a row keeps its place and gets NaN.
    #[must_use]
    pub fn skip_missing(mut self, skip_missing: bool) -> Self {
        self.skip_missing = skip_missing;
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
        self.problem.penalty.ridge = alpha;
        self
    }

    /// Whether the slopes must be zero or more. Off by default; the intercept is always free.
    ///
    /// Among dependent columns the fit is a best one, but not necessarily the one of least norm.
    #[must_use]
    pub fn positive(mut self, positive: bool) -> Self {
        self.problem.penalty.positive = positive;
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

    /// The setting of [`skip_missing`](Self::skip_missing).
    pub fn get_skip_missing(&self) -> bool {
        self.skip_missing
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
        self.problem.penalty.ridge
    }

    /// The setting of [`positive`](Self::positive).
    pub fn get_positive(&self) -> bool {
        self.problem.penalty.positive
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

    pub(crate) fn check_inference(&self) -> Result<()> {
        self.problem.penalty.check_inference()
    }

    /// What a feature is called in print, among so many `features`.
    pub(crate) fn feature_label(&self, j: usize, features: usize) -> String {
        match self.get_feature_names() {
            Some(names) => names[j].clone(),
            None if features == 1 => "x".into(),
            None => format!("x{j}"),
        }
    }

    pub(crate) fn target_label(&self) -> &str {
        self.get_target_name().unwrap_or("y")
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
        if let (Coding::NeedsIntercept(column), false) = (&self.coding, self.get_fit_intercept()) {
            return Err(Error::NeedsIntercept {
                column: column.to_string(),
            });
        }
        self.problem.penalty.check(x_shape)
    }

    /// The rows for a fit with these settings, which it checks.
    pub(crate) fn design<'a>(
        &self,
        x: Values<'a>,
        y: Values<'a>,
        weights: Option<Values<'a>>,
    ) -> Result<Design<'a>> {
        let design = Design::new(x, y, weights, self.engine())?;
        self.check(x.shape())?;
        self.screen(design)
    }

    /// The rows for a model of so many `features` to be scored or checked on.
    pub(crate) fn rows_for<'a>(
        &self,
        features: usize,
        x: Values<'a>,
        y: Values<'a>,
        weights: Option<Values<'a>>,
    ) -> Result<Design<'a>> {
        let design = Design::new(x, y, weights, self.engine())?;
        check_width(x.shape(), features)?;
        self.screen(design)
    }

    /// Drops the rows with missing values, if that is asked for.
    #[inline]
    pub(crate) fn screen<'a>(&self, design: Design<'a>) -> Result<Design<'a>> {
        if self.skip_missing {
            design.without_missing()
        } else {
            Ok(design)
        }
    }
}
