//! A factor to coefficients: the choice of route, the rank, refinement and the least norm.

mod centring;
mod dependence;
mod dual;
mod dual_ridge;
mod estimate;
mod exchange;
mod least_norm;
mod nonnegative;
mod projection;
mod rank;
mod reduction;
mod refine;
mod ridge;
mod solution;
mod spectrum;
mod units;
mod wide;

use std::ops::Range;

use dependence::Dependence;
pub(crate) use estimate::Estimate;
use estimate::{MAX_UNREFINED_GROWTH, Route};
use projection::Projection;
pub(crate) use rank::ESTIMATE_MARGIN;
use reduction::Reduction;
pub(crate) use solution::{Basis, Relations, Solution};
pub(crate) use wide::Workspace;

use crate::design::Design;
use crate::error::{Error, Result};
use crate::factor::{Factor, Merger, Moments};
use crate::kernel::Engine;
use crate::lapack;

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

/// The largest condition number of the normal equations that Cholesky takes on. The factor then
/// has ten good digits: enough for standard errors, and for refinement to finish in one pass.
const MAX_CHOLESKY_CONDITION: f64 = 1e6;

/// The settings that decide the answer or the route to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Problem {
    pub fit_intercept: bool,
    pub normalize: bool,
    pub solver: Solver,
    pub ridge: f64,
    pub positive: bool,
}

impl Problem {
    /// Whether norms of slopes are taken on columns of unit length.
    pub fn is_normalized(&self) -> bool {
        self.normalize && self.fit_intercept
    }
}

pub(crate) fn solve(design: &Design<'_>, problem: &Problem) -> Result<Solution> {
    if design.is_wide() {
        return Workspace::solve_on_copy(design, problem);
    }
    let mut moments = Moments::of(design, problem.fit_intercept)?;
    ridge::penalize_moments(&mut moments, problem)?;
    if problem.solver != Solver::Qr {
        match Reduction::by_cholesky(design, &moments, problem)? {
            Ok(reduction) => {
                return reduction.solve(moments.frame, moments.norms, Some(design), problem);
            }
            Err(condition) if problem.solver == Solver::Cholesky => {
                return Err(ill_conditioned(condition));
            }
            Err(_) => {}
        }
    }
    let factor = stable_factor(design, moments, problem);
    solve_factor(factor, Some(design), problem, design.engine)
}

/// A QR factor: by a second Gram pass where that will do, and otherwise by Householder's method.
fn stable_factor(design: &Design<'_>, moments: Moments, problem: &Problem) -> Factor {
    let may_try = problem.solver != Solver::Qr && moments.frame.rows > design.columns();
    match may_try.then(|| moments.cholesky_qr(design)).flatten() {
        Some(r) => Factor {
            frame: moments.frame,
            r,
        },
        None => {
            drop(moments.products);
            Factor::by_qr(design, moments.frame)
        }
    }
}

/// Solves from a factor that is as good as QR's, and refines from `rows` if they are there.
pub(crate) fn solve_factor(
    mut factor: Factor,
    rows: Option<&Design<'_>>,
    problem: &Problem,
    engine: Engine,
) -> Result<Solution> {
    let unpenalized = (problem.ridge > 0.0 && rows.is_none()).then(|| factor.r.clone());
    ridge::penalize_factor(&mut factor, problem, engine)?;
    let norms = factor.norms();
    let reduction = Reduction::by_qr(factor.r, &factor.frame, &norms, rows, problem)?;
    let mut solution = reduction.solve(factor.frame, norms, rows, problem)?;
    if let Some(r) = unpenalized {
        for estimate in &mut solution.estimates {
            estimate.rss = ridge::residual_squares(&r, estimate);
        }
    }
    Ok(solution)
}

/// A triangular factor of rows that will not be seen again: by Cholesky only where a fit would
/// need no refinement, and by QR elsewhere.
pub(crate) fn mergeable_factor(design: &Design<'_>, problem: &Problem) -> Result<Factor> {
    let moments = Moments::of(design, problem.fit_intercept)?;
    let Moments { frame, norms, .. } = &moments;
    let columns: Vec<usize> = (0..frame.features).filter(|&j| norms[j] > 0.0).collect();
    let is_easy = |r: &_| {
        let projection = Projection::new(r, norms, columns.clone(), &frame.targets());
        projection.spectrum.condition() <= MAX_UNREFINED_GROWTH
            && projection
                .estimates(frame, norms, Route::Cholesky)
                .iter()
                .all(|estimate| !estimate.needs_refinement)
    };
    let may_try = problem.solver != Solver::Qr && columns.len() < frame.max_rank();
    Ok(
        match may_try
            .then(|| moments.cholesky(&columns))
            .flatten()
            .filter(is_easy)
        {
            Some(mut r) => {
                if columns.len() < frame.features {
                    lapack::triangularize(&mut r);
                }
                Factor {
                    frame: moments.frame,
                    r,
                }
            }
            None => stable_factor(design, moments, problem),
        },
    )
}

/// Adds some checked, unweighted rows of `design` to `factor`.
pub(crate) fn add_rows(
    merger: &mut Merger,
    factor: &mut Factor,
    design: &Design<'_>,
    rows: Range<usize>,
    problem: &Problem,
) -> Result<()> {
    /// Up to this many rows, or as many as there are columns, adding them one by one beats
    /// factoring them together.
    const FEW_ROWS: usize = 32;
    if rows.len() <= FEW_ROWS.max(design.columns()) {
        let mut cells = vec![0.0; design.columns()];
        for row in rows {
            design.read_row(row, &mut cells);
            merger.push(factor, &cells);
        }
    } else {
        merger.merge(
            factor,
            &mergeable_factor(&design.slice(rows, design.engine.serial()), problem)?,
        );
    }
    Ok(())
}

/// The refusal of [`Solver::Cholesky`], given the condition number of the normal equations.
fn ill_conditioned(condition: f64) -> Error {
    Error::IllConditioned {
        condition_number: condition.sqrt(),
    }
}
