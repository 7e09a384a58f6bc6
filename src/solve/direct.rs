//! The last step of the route, cut short for the many small factors of windows.
//!
//! Where a factor is plainly of full rank, that step comes down to one back-substitution. The general
//! code would spend several times as long on its allocations and its estimate of the condition.

use super::deficient::rank::margin;
use super::problem::{Problem, Solver};
use crate::factor::triangle::Factor;
use crate::linalg::matrix::{Matrix, dot, norm};

/// Scratch for factors of one width, which holds the latest answer.
pub(crate) struct Direct {
    pub slopes: Vec<f64>,
    pub intercept: f64,
    /// Column `j` is `R⁻ᵀ eⱼ`, from its entry `j` on.
    inverse: Matrix,
    means: Vec<f64>,
}

impl Direct {
    pub fn new(features: usize) -> Self {
        Self {
            slopes: vec![0.0; features],
            intercept: 0.0,
            inverse: Matrix::zeros(features, features),
            means: vec![0.0; features],
        }
    }

    /// Solves, or says that the factor needs the general route.
    pub fn solve(&mut self, Factor { frame, r, .. }: &Factor, problem: &Problem) -> bool {
        let features = frame.features;
        let is_plain = problem.penalty.is_none() && problem.solver != Solver::Cholesky;
        if !is_plain || !frame.is_in_user_units() || frame.max_rank() <= features {
            return false;
        }
        for k in 0..features {
            let (column, reciprocal) = (r.col(k), r[(k, k)].recip());
            for j in 0..k {
                let row = self.inverse.col_mut(j);
                row[k] = -dot(&row[j..k], &column[j..k]) * reciprocal;
            }
            self.inverse[(k, k)] = reciprocal;
        }
        // The rank rule asks that no singular value of `diag(noise) R⁻¹` come near 1; their
        // squares sum to this.
        let in_noise =
            |j: usize| frame.noise(j, norm(&r.col(j)[..=j])).powi(2) * self.slope_length(j);
        let is_full_rank = (0..features).map(in_noise).sum::<f64>() < margin(features).powi(-2);

        self.slopes.copy_from_slice(&r.col(features)[..features]);
        r.solve_upper(&mut self.slopes);
        self.means
            .iter_mut()
            .enumerate()
            .for_each(|(j, mean)| *mean = frame.mean(j));
        self.intercept = frame.mean(features) - dot(&self.slopes, &self.means);
        let fits_any_float = |&value: &f64| {
            value == 0.0
                || (f64::from(f32::MIN_POSITIVE)..f64::from(f32::MAX)).contains(&value.abs())
        };
        is_full_rank
            && self
                .slopes
                .iter()
                .chain([&self.intercept])
                .all(fits_any_float)
    }

    fn slope_length(&self, j: usize) -> f64 {
        let row = &self.inverse.col(j)[j..];
        dot(row, row)
    }

    /// The variance of each slope and then of the intercept, for errors of variance 1. It may be
    /// asked once for each answer.
    pub fn unit_variances(&mut self, factor: &Factor) -> impl Iterator<Item = f64> {
        factor.r.solve_upper_transposed(&mut self.means);
        let of_intercept = factor.frame.weight.recip() + dot(&self.means, &self.means);
        (0..self.slopes.len())
            .map(|j| self.slope_length(j))
            .chain([of_intercept])
    }
}
