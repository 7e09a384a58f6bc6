//! Non-negative slopes, by Lawson and Hanson's active set on the factor.
//!
//! The answer is the ordinary fit on some of the features; the work is to find which.

use crate::error::{Error, Result};
use crate::linalg::{
    lapack,
    matrix::{Matrix, add_scaled, dot, norm},
};
use crate::solve::{deficient::rank, estimate::Estimate, projection::Projection, system::System};

/// A gradient counts as positive beyond this share of the sizes that went into it.
const GRADIENT_ROUNDING: f64 = 8.0 * f64::EPSILON;
/// Features seldom enter more than once; this many entries each mean that rounding is cycling.
const MAX_ENTRIES_PER_FEATURE: usize = 10;

/// `independent` features are the first guess. `finish` makes estimates from a choice of them.
pub(crate) fn solve(
    factor: &Matrix,
    system: System<'_>,
    independent: &[usize],
    target: usize,
    finish: impl Fn(&Projection) -> Vec<Estimate>,
) -> Result<Estimate> {
    let search = Search {
        factor,
        system,
        target,
    };
    let mut free = search.optimum(independent.to_vec())?;
    loop {
        // Refinement can show a slope at the level of rounding to be on the wrong side of zero.
        let estimate = finish(&free).swap_remove(0);
        let is_positive = |&j: &usize| estimate.plane.slopes[j].hi > 0.0;
        if free.columns.iter().all(is_positive) {
            return Ok(estimate);
        }
        free = search.project(free.columns.into_iter().filter(is_positive).collect());
    }
}

struct Search<'a> {
    factor: &'a Matrix,
    system: System<'a>,
    target: usize,
}

impl Search<'_> {
    fn project(&self, columns: Vec<usize>) -> Projection {
        Projection::new(self.factor, self.system.norms, columns, &[self.target])
    }

    fn optimum(&self, start: Vec<usize>) -> Result<Projection> {
        // Dropping all negative slopes at once is soon feasible, and mostly near the optimum.
        let mut free = self.project(start);
        while free.slopes.col(0).iter().any(|&slope| slope <= 0.0) {
            let positive = free
                .columns
                .iter()
                .zip(free.slopes.col(0))
                .filter(|&(_, &slope)| slope > 0.0);
            free = self.project(positive.map(|(&j, _)| j).collect());
        }
        let varying = self.system.varying_features();
        for _ in 0..=MAX_ENTRIES_PER_FEATURE * varying.len() {
            match self
                .candidates(&free, &varying)
                .into_iter()
                .find_map(|j| self.enter(&free, j))
            {
                Some(better) => free = better,
                None => return Ok(free),
            }
        }
        Err(Error::Factorization {
            step: "search for non-negative slopes",
        })
    }

    /// The features at zero that would lower the residual by rising, the steepest first.
    fn candidates(&self, free: &Projection, varying: &[usize]) -> Vec<usize> {
        let (mut residual, mut size) = (
            self.factor.col(self.target).to_vec(),
            self.system.norms[self.target],
        );
        for (&j, &slope) in free.columns.iter().zip(free.slopes.col(0)) {
            add_scaled(&mut residual, -slope, self.factor.col(j));
            size += slope * self.system.norms[j];
        }
        let mut gradients: Vec<(f64, usize)> = varying
            .iter()
            .filter(|j| free.columns.binary_search(j).is_err())
            .map(|&j| (dot(self.factor.col(j), &residual) / self.system.norms[j], j))
            .collect();
        let rounding = GRADIENT_ROUNDING * size;
        if gradients.iter().all(|&(gradient, _)| gradient <= rounding) {
            gradients.retain(|&(gradient, _)| gradient >= -rounding);
            self.sharpen(free, &mut gradients);
        }
        gradients.retain(|&(gradient, _)| gradient > rounding);
        gradients.sort_by(|a, b| b.0.total_cmp(&a.0));
        gradients.into_iter().map(|(_, j)| j).collect()
    }

    /// Replaces each gradient by that along the feature's own direction, away from the free ones.
    /// A feature that nearly depends on those can hide a large slope in a gradient of rounding size.
    fn sharpen(&self, free: &Projection, gradients: &mut [(f64, usize)]) {
        let rank = free.columns.len();
        if gradients.is_empty() || rank >= self.factor.rows() {
            return;
        }
        let held = gradients.iter().map(|(_, j)| j);
        let mut joint = self
            .factor
            .select(free.columns.iter().chain([&self.target]).chain(held));
        lapack::triangularize(&mut joint);
        for (place, (gradient, j)) in (rank + 1..).zip(gradients) {
            let own = &joint.col(place)[rank..];
            let distance = norm(own).max(self.system.noise(*j));
            *gradient = joint[(rank, rank)] * own[0] / distance;
        }
    }

    /// The best positive fit once `entering` is free too, or `None` if only rounding favoured it.
    fn enter(&self, free: &Projection, entering: usize) -> Option<Projection> {
        let place = free
            .columns
            .binary_search(&entering)
            .err()
            .filter(|_| free.columns.len() < self.system.max_rank())?;
        let (mut columns, mut slopes) = (free.columns.clone(), free.slopes.col(0).to_vec());
        columns.insert(place, entering);
        slopes.insert(place, 0.0);
        let mut goal = self.project(columns);
        if !rank::is_clearly_full(self.system, &goal) || goal.slopes[(place, 0)] <= 0.0 {
            return None;
        }
        // Move towards the unconstrained fit until a slope reaches zero, and drop that feature.
        loop {
            let wanted = goal.slopes.col(0);
            let steps = (0..slopes.len())
                .filter(|&i| wanted[i] <= 0.0)
                .map(|i| (slopes[i] / (slopes[i] - wanted[i]), i));
            let Some((step, blocking)) = steps.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return Some(goal);
            };
            slopes
                .iter_mut()
                .zip(wanted)
                .for_each(|(slope, wanted)| *slope = (*slope + step * (wanted - *slope)).max(0.0));
            slopes.remove(blocking);
            goal.columns.remove(blocking);
            goal = self.project(goal.columns);
        }
    }
}
