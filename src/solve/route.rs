//! The choice of route. [`solve`] is the whole algorithm, a step to a line; each step is elsewhere.

use super::deficient::rank;
use super::normal::Attempt;
use super::penalty::ridge::Ridge;
use super::problem::{MAX_CHOLESKY_CONDITION, Problem, Solver, ill_conditioned};
use super::projection::Projection;
use super::reduction::Reduction;
use super::solution::Solution;
use super::system::System;
use super::wide::centred::Centred;
use super::wide::dual;
use crate::data::design::Design;
use crate::error::Result;
use crate::factor::{
    moments::Moments,
    triangle::{Factor, Route},
};
use crate::kernel::threads::Engine;

/// What a fit starts from.
pub(crate) enum Start<'a> {
    Rows(&'a Design<'a>),
    /// The centred rows of a wide design. A caller passes them if the originals are overwritten.
    Centred(Centred<'a>),
    /// The factor of rows that will not be seen again.
    Factor(Factor, Engine),
}

/// Takes the quickest route that is accurate. Each ends in an answer, or leaves a matrix whose
/// columns have the products of the data's, for the last and most general.
pub(crate) fn solve(start: Start<'_>, problem: &Problem) -> Result<Solution> {
    let Problem {
        solver, penalty, ..
    } = *problem;
    let (rows, engine) = match &start {
        Start::Rows(design) => (Some(*design), design.engine),
        Start::Centred(centred) => (None, centred.engine),
        Start::Factor(_, engine) => (None, *engine),
    };
    let start = match start {
        Start::Rows(design) if design.is_wide() => {
            Start::Centred(Centred::copy_of(design, problem)?)
        }
        other => other,
    };

    let (frame, columns, route) = match start {
        // 1. More features than rows: through the Gram matrix of the rows, if they are independent.
        Start::Centred(centred) => match dual::solve(&centred, rows, problem)? {
            Some(answer) => return Ok(Solution::new(centred.frame, centred.norms, answer, rows)),
            None => centred.into_columns(),
        },
        Start::Rows(design) => {
            // 2. One pass, and Cholesky of the normal equations.
            let mut moments = Moments::of(design, problem.fit_intercept)?;
            let ridge = Ridge::new(problem, &moments.frame, &moments.norms)?;
            ridge.add_to_moments(&mut moments);
            let Moments { frame, norms, .. } = &moments;
            let system = System {
                frame,
                norms,
                ridge: &ridge,
                route: Route::Cholesky,
                rows,
            };
            let varying = system.varying_features();
            let mut on_all = (solver != Solver::Qr)
                .then(|| Attempt::on(&moments, &varying))
                .flatten();

            // 3. Exactly dependent features, such as a full set of indicators, need no QR: set them
            //    aside, and let the rows confirm that they were dependent.
            let may_set_aside = solver == Solver::Auto && !penalty.selects();
            let trusted = (on_all.take_if(|it| it.is_well_conditioned()))
                .or_else(|| may_set_aside.then(|| Attempt::without_suspects(&moments, &varying))?)
                .filter(Attempt::is_well_conditioned);
            if let Some(attempt) = trusted
                && let Some(reduction) = attempt.confirmed(system, &varying, penalty)?
            {
                let answer = reduction.solve(system, problem)?;
                return Ok(Solution::new(moments.frame, moments.norms, answer, rows));
            }
            if solver == Solver::Cholesky {
                return Err(ill_conditioned(
                    on_all.map_or(f64::INFINITY, |it| it.condition()),
                ));
            }

            // 4. QR: by a second Gram pass where that will do, and otherwise by Householder's method.
            let first = on_all.and_then(|it| it.into_first_triangle(design.features()));
            let Factor { frame, r, route } = moments.into_qr(design, first);
            (frame, r, route)
        }
        Start::Factor(Factor { frame, r, route }, _) => (frame, r, route),
    };

    // 5. The rank rule, refinement if there are rows, and the least norm.
    let mut norms = columns.column_norms();
    let ridge = Ridge::new(problem, &frame, &norms)?;
    let unpenalized = (penalty.shrinks() && rows.is_none()).then(|| columns.clone());
    let columns = ridge.added_to(columns, engine);
    ridge.add_to_norms(&mut norms);
    let system = System {
        frame: &frame,
        norms: &norms,
        ridge: &ridge,
        route,
        rows,
    };
    let varying = system.varying_features();
    let projection = rank::independent(&columns, system, &varying)?;
    if solver == Solver::Cholesky {
        check_suits_cholesky(&projection, &varying)?;
    }
    let mut answer =
        Reduction::new(columns, system, &varying, projection, penalty).solve(system, problem)?;
    if let Some(columns) = unpenalized {
        answer
            .estimates
            .iter_mut()
            .for_each(|it| it.measure_on(&columns));
    }
    Ok(Solution::new(frame, norms, answer, rows))
}

/// Merged factors are made whatever the solver, and Cholesky refuses them as it would their rows.
fn check_suits_cholesky(projection: &Projection, varying: &[usize]) -> Result<()> {
    match projection.spectrum.condition() {
        _ if projection.columns.len() < varying.len() => Err(ill_conditioned(f64::INFINITY)),
        condition if condition > MAX_CHOLESKY_CONDITION => Err(ill_conditioned(condition)),
        _ => Ok(()),
    }
}
