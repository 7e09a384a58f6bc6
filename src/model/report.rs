//! How a fit was solved.

use std::fmt;

use crate::solve::{estimate::Estimate, problem::Solver, solution::Solution};

/// The route that a fit took and how far to trust it, from
/// [`LinearRegression::report`](crate::LinearRegression::report).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    solver: Solver,
    passes: usize,
    condition_number: f64,
    refinement_steps: usize,
    error_bound: f64,
}

impl Report {
    pub(crate) fn new(solution: &Solution, estimate: &Estimate) -> Self {
        // The solver's bound is relative to its own answer, and this one to the exact answer.
        let bound = estimate.error_bound + solution.frame.epsilon;
        Self {
            solver: solution.route.into(),
            passes: solution.passes,
            condition_number: solution.condition.sqrt(),
            refinement_steps: estimate.refinement_steps,
            error_bound: if bound < 1.0 {
                bound / (1.0 - bound)
            } else {
                f64::INFINITY
            },
        }
    }

    /// The factorisation behind the answer: [`Solver::Cholesky`] or [`Solver::Qr`]. Under
    /// [`Solver::Auto`] it may be that of the independent columns only, or of the rows of a wide `x`.
    /// For a stream it is Cholesky if any of its chunks took that.
    pub fn solver(&self) -> Solver {
        self.solver
    }

    /// How often the rows were read, in whole or in part. Easy data takes one pass.
    pub fn passes(&self) -> usize {
        self.passes
    }

    /// An estimate of the 2-norm condition number of the weighted, centred design, over its
    /// independent columns scaled to unit length. With more columns than rows it may be that of
    /// the rows instead.
    pub fn condition_number(&self) -> f64 {
        self.condition_number
    }

    /// How many corrections followed the first solution.
    pub fn refinement_steps(&self) -> usize {
        self.refinement_steps
    }

    /// A bound on `‖D (coef - exact)‖ / ‖D exact‖`, where `exact` is the least-squares solution
    /// of the stored data and `D` holds the weighted, centred norms of the columns.
    ///
    /// Its constants are empirical. It is infinite if the slopes cannot be told from zero.
    pub fn error_bound(&self) -> f64 {
        self.error_bound
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "solver: {:?}, passes: {}, refinement steps: {}, condition number: {:.1e}, error bound: {:.1e}",
            self.solver,
            self.passes,
            self.refinement_steps,
            self.condition_number,
            self.error_bound,
        )
    }
}
