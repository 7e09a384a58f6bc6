//! Wide ridge on nearly dependent rows, refined in double-double.
//!
//! The slopes are `F Xᵀ u`, where `u` holds the weighted residuals and `F` the inverse penalties.
//! Dependent rows leave large residuals that cancel in that product, and a small penalty magnifies
//! whatever rounding is left of them. So `u` is kept to 32 digits, and both products with `X` are
//! taken from the rows as the user stored them.

use crate::data::design::Design;
use crate::factor::frame::Frame;
use crate::kernel::{block::Affine, double::Double, lanes::MAX_LANES, residual::Plane};
use crate::linalg::{
    arch::vectorized,
    matrix::{Matrix, largest, norm},
};
use crate::solve::estimate::Estimate;

/// A step gains two digits or more wherever the answer can be had at all, and 32 are needed.
const MAX_STEPS: usize = 16;
/// The reported bound is this many times the error that the last step shows.
const BOUND_MARGIN: f64 = 16.0;

pub(super) struct DualRidge<'a> {
    pub design: &'a Design<'a>,
    pub frame: &'a Frame,
    pub norms: &'a [f64],
    /// The inverse of each feature's penalty, or zero for a constant feature.
    pub freedoms: &'a [f64],
    /// The factor of `X F Xᵀ + I`, for centred and weighted rows.
    pub r: &'a Matrix,
}

impl DualRidge<'_> {
    pub fn estimate(&self, target: usize) -> Estimate {
        let Self {
            design,
            frame,
            norms,
            freedoms,
            r,
        } = *self;
        let rows: Vec<(usize, f64)> = (design.counted_rows())
            .map(|row| {
                (
                    row,
                    design.weight(row) * frame.root_scale * frame.root_scale,
                )
            })
            .collect();
        let longest = largest(freedoms.iter().zip(norms).map(|(f, norm)| f.sqrt() * norm));
        let mut pulls = vec![Double::default(); rows.len()];
        let mut plane = Plane {
            level: Double::default(),
            slopes: vec![Double::default(); frame.features],
        };
        let (mut steps, mut last_error) = (0, f64::INFINITY);
        loop {
            let residuals = self.residuals(&rows, target, &mut plane);
            let mut correction: Vec<f64> = (residuals.iter().zip(&pulls).zip(&rows))
                .map(|((&residual, &pull), (_, w))| (residual * *w - pull).value() / w.sqrt())
                .collect();
            r.solve_upper_transposed(&mut correction);
            let (error, size) = (
                longest * norm(&correction),
                plane.size(0..frame.features, norms),
            );
            let would_help = error > f64::EPSILON * size && error <= last_error / 2.0;
            if !would_help || steps == MAX_STEPS {
                let rss: f64 = pulls
                    .iter()
                    .zip(&rows)
                    .map(|(u, (_, w))| u.hi * u.hi / w)
                    .sum();
                let error = error + (f64::EPSILON * longest).powi(2) * rss.sqrt();
                return Estimate {
                    target,
                    plane,
                    rss: if steps == 0 {
                        norms[target].powi(2)
                    } else {
                        rss
                    },
                    error_bound: if error == 0.0 {
                        0.0
                    } else {
                        BOUND_MARGIN * (f64::EPSILON + error / size)
                    },
                    needs_refinement: false,
                    refinement_steps: steps.saturating_sub(1),
                };
            }
            r.solve_upper(&mut correction);
            for ((pull, delta), (_, w)) in pulls.iter_mut().zip(correction).zip(&rows) {
                *pull = *pull + (delta * w.sqrt()).into();
            }
            if frame.is_centred {
                // Pulls that sum to zero take the means out of the product.
                let mean = sum(pulls.iter().copied()).value() / frame.weight;
                for (pull, &(_, w)) in pulls.iter_mut().zip(&rows) {
                    *pull = *pull - Double::from(mean) * w;
                }
            }
            plane.slopes = self.slopes(&rows, &pulls);
            (steps, last_error) = (steps + 1, error);
        }
    }

    /// The residuals of the slopes of `plane`, which also gets the level that suits them.
    fn residuals(&self, rows: &[(usize, f64)], target: usize, plane: &mut Plane) -> Vec<Double> {
        let (maps, mut cells) = (&self.frame.maps, vec![0.0; self.design.columns()]);
        let above_origin = |&(row, _): &(usize, f64)| {
            self.design.read_row(row, &mut cells);
            let mut rises = [Double::default(); MAX_LANES];
            vectorized(
                self.design.engine.arch,
                #[inline(always)]
                || {
                    let strips = cells.chunks(MAX_LANES).zip(maps.chunks(MAX_LANES));
                    for ((cells, maps), slopes) in strips.zip(plane.slopes.chunks(MAX_LANES)) {
                        for (((rise, &x), map), &slope) in
                            rises.iter_mut().zip(cells).zip(maps).zip(slopes)
                        {
                            *rise = rise.add_product(shifted(x, map), slope);
                        }
                    }
                },
            );
            shifted(cells[target], &maps[target]) - sum(rises)
        };
        let mut residuals: Vec<Double> = rows.iter().map(above_origin).collect();
        plane.level = Double::default();
        // The total weight has only 16 digits, so the mean takes two goes.
        for _ in 0..2 * usize::from(self.frame.is_centred) {
            let total = sum(residuals
                .iter()
                .zip(rows)
                .map(|(&residual, &(_, w))| residual * w));
            let mean = Double::from(total.value() / self.frame.weight);
            residuals
                .iter_mut()
                .for_each(|residual| *residual = *residual - mean);
            plane.level = plane.level + mean;
        }
        residuals
    }

    /// `F Xᵀ u`.
    fn slopes(&self, rows: &[(usize, f64)], pulls: &[Double]) -> Vec<Double> {
        let mut cells = vec![0.0; self.design.columns()];
        let mut sums = vec![Double::default(); self.frame.features];
        for (&(row, _), &pull) in rows.iter().zip(pulls) {
            self.design.read_row(row, &mut cells);
            vectorized(
                self.design.engine.arch,
                #[inline(always)]
                || {
                    for ((sum, &x), map) in sums.iter_mut().zip(&cells).zip(&self.frame.maps) {
                        *sum = sum.add_product(shifted(x, map), pull).normalized();
                    }
                },
            );
        }
        sums.into_iter()
            .zip(self.freedoms)
            .map(|(sum, &freedom)| sum * freedom)
            .collect()
    }
}

/// A stored value in the frame's units, exactly.
#[inline(always)]
fn shifted(value: f64, map: &Affine) -> Double {
    Double::sum(value * map.scale, -map.origin)
}

fn sum(terms: impl IntoIterator<Item = Double>) -> Double {
    terms
        .into_iter()
        .fold(Double::default(), |sum, term| sum + term)
}
