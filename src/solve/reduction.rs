//! A factor, reduced to independent features, and the coefficients that follow from it.

use super::{
    Basis, Dependence, Estimate, MAX_CHOLESKY_CONDITION, Problem, Projection, Relations, Route,
    Solution, Solver, ill_conditioned, least_norm, nonnegative, rank, refine,
};
use crate::design::Design;
use crate::error::Result;
use crate::factor::{Frame, Moments};
use crate::matrix::Matrix;

pub(super) struct Reduction {
    /// The targets in terms of independent features.
    projection: Projection,
    rest: Rest,
    route: Route,
}

/// What else the coefficients need.
enum Rest {
    Nothing,
    /// The other features in terms of the independent ones, for the least norm.
    Dependence(Box<Dependence>),
    /// The whole factor, for non-negative slopes: they may choose other features.
    Factor(Matrix),
}

impl Reduction {
    pub fn by_qr(
        r: Matrix,
        frame: &Frame,
        norms: &[f64],
        rows: Option<&Design<'_>>,
        problem: &Problem,
    ) -> Result<Self> {
        let varying = frame.varying_features(norms);
        let projection = rank::independent(&r, frame, norms, &varying)?;
        // Merged factors come this way whatever the solver, and Cholesky refuses them as it would rows.
        let condition = if projection.columns.len() < varying.len() {
            f64::INFINITY
        } else {
            projection.spectrum.condition()
        };
        if problem.solver == Solver::Cholesky && condition > MAX_CHOLESKY_CONDITION {
            return Err(ill_conditioned(condition));
        }
        let rest = Rest::new(
            r,
            frame,
            norms,
            &varying,
            &projection,
            rows.map(|design| (design, Route::Qr)),
            problem,
        );
        Ok(Self {
            projection,
            rest,
            route: Route::Qr,
        })
    }

    /// The reduction by the normal equations or, if they cannot be trusted, their condition number.
    pub fn by_cholesky(
        design: &Design<'_>,
        moments: &Moments,
        problem: &Problem,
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
        // Exactly dependent columns, such as a full set of indicators, need no QR: set them aside,
        // and let the rows confirm that they were dependent.
        let without_suspects = |condition| {
            let may_set_aside = problem.solver == Solver::Auto && !problem.positive;
            let columns = may_set_aside.then(|| moments.seemingly_independent(&varying));
            columns
                .filter(|columns| columns.len() < varying.len())
                .map_or(Err(condition), |columns| attempt(&columns))
        };
        let (r, projection) = match attempt(&varying).or_else(without_suspects) {
            Ok(found) => found,
            Err(condition) => return Ok(Err(condition)),
        };
        if !rank::is_full(&r, frame, norms, &projection)? {
            return Ok(Err(f64::INFINITY));
        }
        Ok(
            match Rest::new(
                r,
                frame,
                norms,
                &varying,
                &projection,
                Some((design, Route::Cholesky)),
                problem,
            ) {
                Rest::Dependence(dependence) if !dependence.is_within_noise(frame, norms) => {
                    Err(f64::INFINITY)
                }
                rest => Ok(Self {
                    projection,
                    rest,
                    route: Route::Cholesky,
                }),
            },
        )
    }

    pub fn solve(
        self,
        frame: Frame,
        norms: Vec<f64>,
        rows: Option<&Design<'_>>,
        problem: &Problem,
    ) -> Result<Solution> {
        let Self {
            projection,
            rest,
            route,
        } = self;
        let (rank, condition) = (projection.columns.len(), projection.spectrum.condition());
        let finish = |projection: &Projection| {
            let mut estimates = projection.estimates(&frame, &norms, route);
            if let Some(design) = rows {
                refine::refine(design, &frame, &norms, projection, route, &mut estimates);
            }
            for estimate in &mut estimates {
                estimate.spread(&projection.columns, frame.features);
            }
            estimates
        };
        let (estimates, relations) = match rest {
            Rest::Nothing => (finish(&projection), Some(Relations::default())),
            Rest::Dependence(dependence) => {
                let mut estimates = finish(&projection);
                least_norm::minimize(
                    &dependence,
                    &frame,
                    &norms,
                    problem.is_normalized(),
                    &mut estimates,
                );
                let Projection {
                    columns,
                    targets,
                    slopes,
                    ..
                } = dependence.terms;
                (
                    estimates,
                    Some(Relations {
                        involved: columns,
                        dropped: targets,
                        terms: slopes,
                    }),
                )
            }
            Rest::Factor(r) => {
                let solve = |&target: &usize| {
                    nonnegative::solve(&r, &frame, &norms, &projection.columns, target, finish)
                };
                (
                    projection
                        .targets
                        .iter()
                        .map(solve)
                        .collect::<Result<Vec<Estimate>>>()?,
                    None,
                )
            }
        };

        // A saturated wide fit has nothing to infer, and its relations are as large as its rows.
        let is_saturated = rank == frame.max_rank() && frame.rows < frame.features;
        let basis = relations.filter(|_| !is_saturated).map(|relations| Basis {
            columns: projection.columns,
            r: projection.r,
            relations,
        });
        let passes = rows.map_or(1, Design::passes);
        Ok(Solution {
            frame,
            norms,
            rank,
            solver: route.solver(),
            passes,
            condition,
            estimates,
            basis,
        })
    }
}

impl Rest {
    fn new(
        r: Matrix,
        frame: &Frame,
        norms: &[f64],
        varying: &[usize],
        projection: &Projection,
        rows: Option<(&Design<'_>, Route)>,
        problem: &Problem,
    ) -> Self {
        if problem.positive {
            return Self::Factor(r);
        }
        if projection.columns.len() == varying.len() {
            return Self::Nothing;
        }
        let is_dropped = |j: &usize| projection.columns.binary_search(j).is_err();
        let dropped = varying.iter().copied().filter(is_dropped).collect();
        let mut dependence = Dependence::new(&r, frame, norms, &projection.columns, dropped);
        if let Some((design, route)) = rows {
            dependence.refine(design, frame, norms, route);
        }
        dependence.forget_noise(frame, norms);
        Self::Dependence(Box::new(dependence))
    }
}
