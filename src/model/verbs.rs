//! The verbs that fit one target.

use ndarray::ArrayRef;

use super::fitted::LinearRegression;
use super::settings::Params;
use crate::data::{
    design::Design,
    float::{FeatureDim, Float, values},
    inputs::{Features, Row, Target, Weighted},
};
use crate::error::Result;
use crate::factor::triangle::Factor;
use crate::kernel::threads::Engine;
use crate::solve::{
    route::{Start, solve},
    solution::Solution,
    wide::centred::Workspace,
};

impl LinearRegression<f64> {
    /// The default settings, to change and then fit with. They fit `f32` data too.
    #[expect(
        clippy::new_ret_no_self,
        reason = "it is what users of scikit-learn and linfa type"
    )]
    pub fn new() -> Params {
        Params::default()
    }

    /// The same as [`new`](Self::new).
    pub fn builder() -> Params {
        Self::new()
    }
}

impl<F: Float> LinearRegression<F> {
    /// Fits with the default settings.
    ///
    /// # Errors
    /// Those of [`Params::fit`].
    pub fn fit(x: &(impl Features<F> + ?Sized), y: &(impl Target<F> + ?Sized)) -> Result<Self> {
        Params::default().fit(x, y)
    }

    /// Short for [`fit`](Self::fit) with a [`Weighted`] target.
    ///
    /// # Errors
    /// Those of [`Params::fit`].
    pub fn fit_weighted(
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
        weights: &(impl Row<F> + ?Sized),
    ) -> Result<Self> {
        Self::fit(x, &Weighted::new(y, weights))
    }
}

impl Params {
    /// Fits `y` to the rows of `x` by least squares. A 1-D `x` is one feature.
    ///
    /// Dependent columns, or more columns than rows, give the slopes of least norm.
    ///
    /// # Errors
    /// - [`LengthMismatch`](crate::Error::LengthMismatch), [`Uneven`](crate::Error::Uneven), [`NoRows`](crate::Error::NoRows) or [`NonFinite`](crate::Error::NonFinite)
    ///   for such input.
    /// - [`NegativeWeight`](crate::Error::NegativeWeight) or [`ZeroTotalWeight`](crate::Error::ZeroTotalWeight) for such weights.
    /// - [`AllMissing`](crate::Error::AllMissing) if [`skip_missing`](Self::skip_missing) leaves no row.
    /// - [`TooLarge`](crate::Error::TooLarge) past the size limit.
    /// - [`Overflow`](crate::Error::Overflow) if a coefficient does not fit `F`.
    /// - [`IllConditioned`](crate::Error::IllConditioned) if [`Solver::Cholesky`](crate::Solver::Cholesky) was asked for
    ///   and cannot be accurate.
    /// - [`InvalidParameter`](crate::Error::InvalidParameter) for a setting out of range, or the wrong number of names.
    pub fn fit<F: Float>(
        &self,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
    ) -> Result<LinearRegression<F>> {
        let design = self.design(x.values()?, y.values()?, y.weights())?;
        LinearRegression::from_solution(self, self.solve(&design)?, 0)
    }

    /// Short for [`fit`](Self::fit) with a [`Weighted`] target.
    ///
    /// # Errors
    /// Those of [`fit`](Self::fit).
    pub fn fit_weighted<F: Float>(
        &self,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
        weights: &(impl Row<F> + ?Sized),
    ) -> Result<LinearRegression<F>> {
        self.fit(x, &Weighted::new(y, weights))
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
        y: &(impl Target<F> + ?Sized),
    ) -> Result<LinearRegression<F>> {
        let design = self.design(values(x), y.values()?, y.weights())?;
        let may_overwrite =
            !self.get_copy_x() && design.is_wide() && !self.problem.penalty.shrinks();
        let workspace = may_overwrite
            .then(|| Workspace::checked(&design, &self.problem))
            .transpose()?;
        let n_dropped = design.missing().len();
        drop(design);
        let Some((workspace, cells)) = workspace.zip(F::workspace(D::columns_mut(x))) else {
            return self.fit(x, y);
        };
        let solution = solve(
            Start::Centred(workspace.centre_in_place(cells)),
            &self.problem,
        )?;
        LinearRegression::from_solution(
            self,
            Solution {
                n_dropped,
                ..solution
            },
            0,
        )
    }

    pub(crate) fn solve(&self, design: &Design<'_>) -> Result<Solution> {
        solve(Start::Rows(design), &self.problem)
    }

    pub(crate) fn solve_factor(&self, factor: Factor, engine: Engine) -> Result<Solution> {
        solve(Start::Factor(factor, engine), &self.problem)
    }
}
