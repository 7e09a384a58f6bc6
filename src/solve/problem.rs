//! The problem to solve: those of the user's settings that decide the answer, or the route to it.

use super::penalty::settings::Penalty;
use crate::error::Error;
use crate::factor::triangle::Route;

/// How the design is factorised.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Solver {
    /// Cholesky where the condition number allows it, and QR elsewhere.
    #[default]
    Auto,
    /// Cholesky of the normal equations. Dependent or nearly dependent columns, and so more
    /// columns than rows, give [`Error::IllConditioned`].
    Cholesky,
    /// Householder QR of the rows: ten times slower or more, and sound at any condition number.
    Qr,
}

impl From<Route> for Solver {
    fn from(route: Route) -> Self {
        match route {
            Route::Cholesky | Route::EasyCholesky => Self::Cholesky,
            Route::Qr => Self::Qr,
        }
    }
}

/// The largest condition number of the normal equations that Cholesky takes on. The factor then
/// has ten good digits: enough for standard errors, and for refinement to finish in one pass.
pub(crate) const MAX_CHOLESKY_CONDITION: f64 = 1e6;

/// The refusal of [`Solver::Cholesky`], given the condition number of the normal equations.
pub(crate) fn ill_conditioned(condition: f64) -> Error {
    Error::IllConditioned {
        condition_number: condition.sqrt(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Problem {
    pub fit_intercept: bool,
    pub normalize: bool,
    pub solver: Solver,
    pub penalty: Penalty,
}

impl Default for Problem {
    fn default() -> Self {
        Self {
            fit_intercept: true,
            normalize: false,
            solver: Solver::Auto,
            penalty: Penalty::default(),
        }
    }
}

impl Problem {
    /// Whether norms of slopes are taken on columns of unit length.
    pub fn is_normalized(&self) -> bool {
        self.normalize && self.fit_intercept
    }
}
