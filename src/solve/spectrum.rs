//! The extreme singular values of a triangle whose columns are scaled to unit length.
//!
//! LAPACK's estimators give the 1-norm condition number, which can be as many times too high as
//! there are columns. Power iteration gives the 2-norm for about the same cost.

use crate::linalg::{
    matrix::{Matrix, norm},
    memory::zeros,
};

/// Iterations for a few columns. A random start has less of the wanted direction among many, so
/// one more is added for each factor of eight.
const MIN_ITERATIONS: u32 = 3;

/// Estimates from inside: `largest` is no more than the truth, and `smallest` no less.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spectrum {
    pub largest: f64,
    pub smallest: f64,
}

impl Spectrum {
    /// `norms` are the lengths of the columns of `r`.
    pub fn of(r: &Matrix, norms: &[f64]) -> Self {
        if norms.len() <= 1 {
            return Self {
                largest: 1.0,
                smallest: 1.0,
            };
        }
        // Two iterations side by side: on small problems each hides the other's latency.
        let mut vectors = zeros(2 * norms.len());
        fill_patternless(&mut vectors);
        let (up, down) = vectors.split_at_mut(norms.len());
        let (mut greatest, mut inverse_of_least) = (norm(up), norm(down));
        for _ in 0..MIN_ITERATIONS + norms.len().ilog2() / 3 {
            let (up_scale, down_scale) = (greatest.recip(), inverse_of_least.recip());
            for ((up, down), norm) in up.iter_mut().zip(&mut *down).zip(norms) {
                (*up, *down) = (*up / norm * up_scale, *down * norm * down_scale);
            }
            r.solve_upper_transposed(down);
            r.multiply_upper(up);
            r.solve_upper(down);
            r.multiply_upper_transposed(up);
            for ((up, down), norm) in up.iter_mut().zip(&mut *down).zip(norms) {
                (*up, *down) = (*up / norm, *down * norm);
            }
            (greatest, inverse_of_least) = (norm(up), norm(down));
        }
        // The diagonal bounds the smallest too, whatever the luck of the start. NaN is singular.
        let least_pivot = norms
            .iter()
            .enumerate()
            .fold(1.0, |least, (j, norm)| (r[(j, j)].abs() / norm).min(least));
        let smallest = if inverse_of_least.is_nan() {
            0.0
        } else {
            least_pivot.min(inverse_of_least.sqrt().recip())
        };
        Self {
            largest: greatest.sqrt().max(1.0),
            smallest,
        }
    }

    /// The condition number of the normal equations: the square of the design's.
    pub fn condition(&self) -> f64 {
        (self.largest / self.smallest).powi(2)
    }
}

/// A fixed start with no pattern: simple ones are orthogonal to such directions as `(1, -1)`.
fn fill_patternless(v: &mut [f64]) {
    let mut state = 0x2545_F491_4F6C_DD1D_u64;
    for entry in v.iter_mut() {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        *entry = state as i64 as f64;
    }
}
