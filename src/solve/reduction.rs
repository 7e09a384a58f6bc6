//! A reduction: a factor's features sorted into those to keep and those that depend on them.
//! Solving it gives the coefficients.

use super::deficient::dependence::Dependence;
use super::deficient::least_norm;
use super::estimate::Estimate;
use super::penalty::nonnegative;
use super::penalty::settings::Penalty;
use super::problem::Problem;
use super::projection::Projection;
use super::refine::refine;
use super::solution::{Answer, Basis, Relations};
use super::system::System;
use crate::error::Result;
use crate::linalg::matrix::Matrix;

pub(super) struct Reduction {
    /// The targets in terms of independent features.
    projection: Projection,
    rest: Rest,
}

/// What else the coefficients need.
enum Rest {
    Nothing,
    /// The other features in terms of the independent ones, for the least norm.
    Dependence(Box<Dependence>),
    /// All the columns, for a penalty that chooses its own features among them.
    Columns(Matrix),
}

impl Reduction {
    /// `projection` is on those of the `varying` features that are independent. `columns` has the
    /// products of all the features and targets.
    pub fn new(
        columns: Matrix,
        system: System<'_>,
        varying: &[usize],
        projection: Projection,
        penalty: Penalty,
    ) -> Self {
        let rest = if penalty.selects() {
            Rest::Columns(columns)
        } else if projection.columns.len() == varying.len() {
            Rest::Nothing
        } else {
            let is_dropped = |j: &usize| projection.columns.binary_search(j).is_err();
            let dropped = varying.iter().copied().filter(is_dropped).collect();
            let mut dependence = Dependence::new(&columns, system, &projection.columns, dropped);
            dependence.refine(system);
            dependence.forget_noise(system);
            Rest::Dependence(Box::new(dependence))
        };
        Self { projection, rest }
    }

    /// Whether the rank rule is sure to drop every feature that was left out.
    pub fn drops_only_rounding(&self, system: System<'_>) -> bool {
        !matches!(&self.rest, Rest::Dependence(dependence) if !dependence.is_within_noise(system))
    }

    pub fn solve(self, system: System<'_>, problem: &Problem) -> Result<Answer> {
        let (Self { projection, rest }, frame) = (self, system.frame);
        let (rank, condition) = (projection.columns.len(), projection.spectrum.condition());
        let finish = |projection: &Projection| {
            let mut estimates = Estimate::all(projection, system);
            refine(system, projection, &mut estimates);
            for estimate in &mut estimates {
                estimate.spread(&projection.columns, frame.features);
            }
            estimates
        };
        let (estimates, relations) = match rest {
            Rest::Nothing => (finish(&projection), Some(Relations::default())),
            Rest::Dependence(dependence) => {
                let mut estimates = finish(&projection);
                least_norm::minimize(&dependence, system, problem.is_normalized(), &mut estimates);
                let Projection {
                    columns: involved,
                    targets: dropped,
                    slopes: terms,
                    ..
                } = dependence.terms;
                (
                    estimates,
                    Some(Relations {
                        involved,
                        dropped,
                        terms,
                    }),
                )
            }
            Rest::Columns(columns) => {
                let best = |&target: &usize| {
                    nonnegative::solve(&columns, system, &projection.columns, target, finish)
                };
                (
                    projection.targets.iter().map(best).collect::<Result<_>>()?,
                    None,
                )
            }
        };

        // A saturated wide fit has nothing to infer, and its relations are as large as its rows.
        let is_saturated = rank == system.max_rank() && frame.rows < frame.features;
        let basis = relations.filter(|_| !is_saturated).map(|relations| Basis {
            columns: projection.columns,
            r: projection.r,
            relations,
        });
        Ok(Answer {
            estimates,
            rank,
            route: system.route,
            condition,
            basis,
        })
    }
}
