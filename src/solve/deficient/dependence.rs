//! The dropped features, written in terms of the kept ones.
//!
//! A term that is only rounding must be exactly zero. The least-norm fit compares slopes in the
//! user's units, where `1e-16` of revenue can outweigh the whole of an interest rate.

use crate::kernel::{double::Double, tuning::REFINED_TOGETHER};
use crate::linalg::matrix::{Matrix, largest};
use crate::solve::{estimate::Estimate, projection::Projection, refine::refine, system::System};

#[derive(Clone, Debug)]
pub(crate) struct Dependence {
    /// The dropped features regressed on the kept ones that they involve.
    pub terms: Projection,
    /// One for each term, in the same order; none until they are refined.
    tails: Vec<Tail>,
    /// On the relative error of the terms.
    pub error_bound: f64,
    /// Whether each term is accurate by itself, and not only beside the largest.
    pub is_refined: bool,
}

/// Seven more digits of a term, as a share of it: half the memory of a double-double's low part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tail(f32);

impl Tail {
    pub fn split(term: Double) -> (f64, Self) {
        let Double { hi, lo } = term.normalized();
        (hi, Self(if hi == 0.0 { 0.0 } else { (lo / hi) as f32 }))
    }

    pub fn join(self, hi: f64) -> Double {
        Double {
            hi,
            lo: hi * f64::from(self.0),
        }
    }
}

/// Terms from a factor alone err by at most this times its design's condition number.
const UNREFINED_ERROR: f64 = 64.0 * f64::EPSILON;

impl Dependence {
    pub(crate) fn new(
        factor: &Matrix,
        system: System<'_>,
        kept: &[usize],
        dropped: Vec<usize>,
    ) -> Self {
        let on_kept = || Projection::new(factor, system.norms, kept.to_vec(), &dropped);
        let on_all = on_kept();
        let allowances = allowances(&on_all, system);

        // A feature is involved if the other kept ones cannot stand in for it.
        let inverse_distances = on_all.r.invert_upper().row_norms();
        let is_involved = |&i: &usize| {
            allowances.iter().enumerate().any(|(d, allowance)| {
                on_all.slopes[(i, d)].abs() > allowance * inverse_distances[i]
            })
        };
        let involved: Vec<usize> = (0..kept.len())
            .filter(is_involved)
            .map(|i| kept[i])
            .collect();

        let mut terms = on_all;
        if involved.len() < kept.len() {
            // Each set of terms is as large as a wide `X`, so only one is held at a time.
            drop(terms.slopes);
            let left_by_all = terms.residual_norms;
            terms = Projection::new(factor, system.norms, involved, &dropped);
            // Nearly parallel features can each stand in for the other, but not both be left out.
            let slack = (kept.len() as f64).sqrt();
            let is_as_good =
                |d: usize| terms.residual_norms[d] <= left_by_all[d] + slack * allowances[d];
            if !(0..dropped.len()).all(is_as_good) {
                drop(terms);
                terms = on_kept();
            }
        }
        Self {
            error_bound: UNREFINED_ERROR * terms.spectrum.condition().sqrt(),
            is_refined: false,
            tails: Vec::new(),
            terms,
        }
    }

    /// The term of kept feature `i` in dropped feature `d`, to all the digits that are known.
    pub(crate) fn term(&self, i: usize, d: usize) -> Double {
        let slopes = &self.terms.slopes;
        let tail = self.tails.get(d * slopes.rows() + i).copied();
        tail.unwrap_or_default().join(slopes[(i, d)])
    }

    /// Makes the terms, and the lengths of what they leave over, exact for the rows, if those are there.
    pub(crate) fn refine(&mut self, system: System<'_>) {
        if system.rows.is_none() {
            return;
        }
        let targets = self.terms.targets.len();
        (self.error_bound, self.is_refined) = (0.0, true);
        self.tails = Vec::with_capacity(self.terms.slopes.as_slice().len());
        for first in (0..targets).step_by(REFINED_TOGETHER) {
            let batch = first..targets.min(first + REFINED_TOGETHER);
            let mut estimates: Vec<Estimate> = batch
                .clone()
                .map(|d| Estimate::new(&self.terms, d, system))
                .collect();

            refine(system, &self.terms, &mut estimates);
            for (d, estimate) in batch.zip(estimates) {
                // Under ridge the rows of penalties are part of the columns.
                let own = system.ridge.root(estimate.target).powi(2);
                let others = system
                    .ridge
                    .squares(&self.terms.columns, &estimate.plane.slopes);
                for (term, refined) in self
                    .terms
                    .slopes
                    .col_mut(d)
                    .iter_mut()
                    .zip(estimate.plane.slopes)
                {
                    let (hi, tail) = Tail::split(refined);
                    *term = hi;
                    self.tails.push(tail);
                }
                self.terms.residual_norms[d] = (estimate.rss + own + others).sqrt();
                self.error_bound = self.error_bound.max(estimate.error_bound);
            }
        }
    }

    /// Zeroes every term that adds no more than rounding to its feature.
    pub(crate) fn forget_noise(&mut self, system: System<'_>) {
        let Projection {
            columns,
            targets,
            slopes,
            ..
        } = &mut self.terms;
        for (d, &dropped) in targets.iter().enumerate() {
            let terms = slopes.col_mut(d);
            let largest_term = largest(
                terms
                    .iter()
                    .zip(&*columns)
                    .map(|(term, &j)| term * system.norms[j]),
            );
            let allowance = allowance(terms, columns, dropped, system).min(largest_term / 2.0);
            for (term, &j) in terms.iter_mut().zip(&*columns) {
                if term.abs() * system.norms[j] <= allowance {
                    *term = 0.0;
                }
            }
        }
    }

    /// Whether the rank rule is sure to drop as many directions as there are dropped features.
    pub(crate) fn is_within_noise(&self, system: System<'_>) -> bool {
        let allowances = allowances(&self.terms, system);
        self.terms
            .residual_norms
            .iter()
            .zip(allowances)
            .map(|(left, allowance)| (left / allowance).powi(2))
            .sum::<f64>()
            <= 1.0
    }
}

/// How far rounding can put a dropped feature from its combination of `columns`.
pub(crate) fn allowance(
    terms: &[f64],
    columns: &[usize],
    dropped: usize,
    system: System<'_>,
) -> f64 {
    let noise = |j: usize| system.noise(j);
    let from_terms: f64 = terms
        .iter()
        .zip(columns)
        .map(|(term, &j)| (term * noise(j)).powi(2))
        .sum();
    (noise(dropped).powi(2) + from_terms).sqrt()
}

fn allowances(terms: &Projection, system: System<'_>) -> Vec<f64> {
    let of = |(d, &dropped): (usize, &usize)| {
        allowance(terms.slopes.col(d), &terms.columns, dropped, system)
    };
    terms.targets.iter().enumerate().map(of).collect()
}
