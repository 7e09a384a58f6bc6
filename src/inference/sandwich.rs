//! A robust covariance, as a summary holds it.

use crate::linalg::matrix::{Matrix, dot, largest};
use crate::model::fit::Fit;

/// A direction has no robust variance if it has no more than this share of the largest: the
/// rounding of a Gram matrix, with a margin.
const SINGULAR: f64 = 1e-13;

#[derive(Clone, Debug)]
pub(crate) struct Sandwich {
    pub name: String,
    /// The covariance of the whitened coefficients, or why there is none.
    pub meat: std::result::Result<Matrix, &'static str>,
    /// The degrees of freedom of its tests.
    pub df: usize,
    /// A unit vector for each row whose variance is unknown, since the fit passes through it.
    pub blind: Matrix,
    /// The squared overlap of two unit vectors that is only rounding.
    pub overlap_error: f64,
}

impl Sandwich {
    /// Whether the combination of coefficients `u` rests on a row whose variance is unknown.
    pub fn is_blind_to(&self, u: &[f64]) -> bool {
        let limit = self.overlap_error * dot(u, u);
        (0..self.blind.cols()).any(|row| dot(self.blind.col(row), u).powi(2) > limit)
    }

    /// The variance along a unit vector that is only rounding. Scores can cancel in every
    /// direction, so the classical variance counts among the largest.
    pub fn floor(&self, fit: &Fit) -> f64 {
        let diagonal = self
            .meat
            .iter()
            .flat_map(|meat| (0..meat.cols()).map(|j| meat[(j, j)]));
        SINGULAR * largest(diagonal.chain([fit.error_variance()]))
    }
}
