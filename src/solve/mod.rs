//! A factor to coefficients: the choice of route, the rank, refinement and the least norm.

mod dependence;
mod estimate;
mod exchange;
mod least_norm;
mod projection;
mod rank;
mod refine;
mod spectrum;
mod units;
mod wide;

use dependence::Dependence;
pub(crate) use estimate::Estimate;
use estimate::Route;
use projection::Projection;
pub(crate) use wide::Workspace;

use crate::design::Design;
use crate::error::{Error, Result};
use crate::factor::{Factor, Frame, Moments};
use crate::matrix::{Matrix, norm};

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
    /// Householder QR of the rows: several times slower, and sound at any condition number.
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
}

impl Problem {
    /// Whether norms of slopes are taken on columns of unit length.
    fn is_normalized(&self) -> bool {
        self.normalize && self.fit_intercept
    }
}

/// The fit of every target, in the frame's units.
#[derive(Debug, PartialEq)]
pub(crate) struct Solution {
    pub frame: Frame,
    /// The centred norm of each column.
    pub norms: Vec<f64>,
    pub rank: usize,
    pub solver: Solver,
    pub passes: usize,
    /// Of the normal equations in the independent columns.
    pub condition: f64,
    /// One for each target, with a slope for every feature.
    pub estimates: Vec<Estimate>,
    /// What inference needs. A wide fit that leaves no degrees of freedom has none.
    pub basis: Option<Basis>,
}

/// The independent features, and the others in terms of them. Any that are in neither are constant.
#[derive(Debug, PartialEq)]
pub(crate) struct Basis {
    /// In rising order.
    pub columns: Vec<usize>,
    /// Their triangular factor.
    pub r: Matrix,
    pub relations: Relations,
}

/// `X[:, dropped] = X[:, involved] · terms`, once centred. Both lists are in rising order.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Relations {
    pub involved: Vec<usize>,
    pub dropped: Vec<usize>,
    pub terms: Matrix,
}

pub(crate) fn solve(design: &Design<'_>, problem: &Problem) -> Result<Solution> {
    if design.is_wide() {
        Workspace::solve_on_copy(design, problem)
    } else {
        solve_tall(design, problem)
    }
}

fn solve_tall(design: &Design<'_>, problem: &Problem) -> Result<Solution> {
    let moments = Moments::of(design, problem.fit_intercept)?;
    let refusal = match problem.solver {
        Solver::Qr => None,
        _ => match Reduction::by_cholesky(design, &moments, problem.solver)? {
            Ok(reduction) => {
                return Ok(reduction.solve(moments.frame, moments.norms, Some(design), problem));
            }
            Err(condition) => Some(condition),
        },
    };
    if let (Solver::Cholesky, Some(condition)) = (problem.solver, refusal) {
        return Err(Error::IllConditioned {
            condition_number: condition.sqrt(),
        });
    }
    drop(moments.products);
    solve_factor(Factor::by_qr(design, moments.frame), Some(design), problem)
}

/// Solves from a factor made without squaring the data, and refines from `rows` if they are there.
pub(crate) fn solve_factor(
    factor: Factor,
    rows: Option<&Design<'_>>,
    problem: &Problem,
) -> Result<Solution> {
    let Factor { frame, r } = factor;
    let norms: Vec<f64> = (0..r.cols()).map(|j| norm(r.col(j))).collect();
    let varying = frame.varying_features(&norms);
    let projection = rank::independent(&r, &frame, &norms, &varying)?;
    let reduction = Reduction::new(r, &frame, &norms, &varying, projection, Route::Qr, rows);
    Ok(reduction.solve(frame, norms, rows, problem))
}

/// The targets in terms of independent features, and the other features in terms of those.
struct Reduction {
    projection: Projection,
    dependence: Option<Dependence>,
    route: Route,
}

impl Reduction {
    fn new(
        r: Matrix,
        frame: &Frame,
        norms: &[f64],
        varying: &[usize],
        projection: Projection,
        route: Route,
        rows: Option<&Design<'_>>,
    ) -> Self {
        let dependence = (projection.columns.len() < varying.len()).then(|| {
            let is_dropped = |j: &usize| projection.columns.binary_search(j).is_err();
            let dropped = varying.iter().copied().filter(is_dropped).collect();
            let mut dependence = Dependence::new(&r, frame, norms, &projection.columns, dropped);
            if let Some(design) = rows {
                dependence.refine(design, frame, norms, route);
            }
            dependence.forget_noise(frame, norms);
            dependence
        });
        Self {
            projection,
            dependence,
            route,
        }
    }

    /// The reduction from the normal equations or, if they cannot be trusted, their condition number.
    fn by_cholesky(
        design: &Design<'_>,
        moments: &Moments,
        solver: Solver,
    ) -> Result<std::result::Result<Self, f64>> {
        let Moments { frame, norms, .. } = moments;
        let varying = frame.varying_features(norms);
        let attempt = |columns: &[usize]| {
            let r = moments.cholesky(columns).ok_or(f64::INFINITY)?;
            let projection = Projection::new(&r, norms, columns.to_vec(), &frame.targets());
            match projection.spectrum.condition() {
                condition if condition <= MAX_CHOLESKY_CONDITION => Ok((r, projection)),
                condition => Err(condition),
            }
        };
        let (r, projection) = match attempt(&varying) {
            Ok(found) => found,
            Err(condition) if solver == Solver::Cholesky => return Ok(Err(condition)),
            // Exactly dependent columns, such as a full set of indicators, need no QR: set them
            // aside, and let the rows confirm that they were dependent.
            Err(condition) => match moments.seemingly_independent(&varying) {
                columns if columns.len() == varying.len() => return Ok(Err(condition)),
                columns => match attempt(&columns) {
                    Ok(found) => found,
                    Err(condition) => return Ok(Err(condition)),
                },
            },
        };
        if !rank::is_full(&r, frame, norms, &projection)? {
            return Ok(Err(f64::INFINITY));
        }
        let reduction = Self::new(
            r,
            frame,
            norms,
            &varying,
            projection,
            Route::Cholesky,
            Some(design),
        );
        let is_confirmed = reduction
            .dependence
            .as_ref()
            .is_none_or(|d| d.is_within_noise(frame, norms));
        Ok(if is_confirmed {
            Ok(reduction)
        } else {
            Err(f64::INFINITY)
        })
    }

    fn solve(
        self,
        frame: Frame,
        norms: Vec<f64>,
        rows: Option<&Design<'_>>,
        problem: &Problem,
    ) -> Solution {
        let Self {
            projection,
            dependence,
            route,
        } = self;
        let mut estimates = projection.estimates(&frame, &norms, route);
        if let Some(design) = rows {
            refine::refine(design, &frame, &norms, &projection, route, &mut estimates);
        }
        for estimate in &mut estimates {
            estimate.spread(&projection.columns, frame.features);
        }
        if let Some(dependence) = &dependence {
            least_norm::minimize(
                dependence,
                &frame,
                &norms,
                problem.is_normalized(),
                &mut estimates,
            );
        }
        let (rank, condition) = (projection.columns.len(), projection.spectrum.condition());
        let is_saturated = rank == frame.max_rank() && frame.rows < frame.features;
        let basis = (!is_saturated).then(|| Basis {
            columns: projection.columns,
            r: projection.r,
            relations: dependence.map_or_else(
                Relations::default,
                |Dependence { terms, .. }| Relations {
                    involved: terms.columns,
                    dropped: terms.targets,
                    terms: terms.slopes,
                },
            ),
        });
        Solution {
            frame,
            norms,
            rank,
            solver: route.solver(),
            passes: rows.map_or(1, Design::passes),
            condition,
            estimates,
            basis,
        }
    }
}
