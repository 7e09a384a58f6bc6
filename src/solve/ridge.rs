//! Ridge regression: least squares with one more row for each feature, holding its penalty.

use super::{Estimate, Problem};
use crate::error::{Error, Quantity, Result};
use crate::factor::{Factor, Frame, Moments};
use crate::kernel::{Engine, absorb};
use crate::matrix::{Matrix, add_scaled, dot};
use crate::scaling::{exponent, times_power_of_two};

/// The square of a larger penalty, and of a slope that it shrinks, would leave the range of `f64`.
const MAX_PENALTY: f64 = 1e140;

/// Gives the frame its penalties, unless it has them. `norms` are those of the data alone.
pub(super) fn penalize_frame(frame: &mut Frame, norms: &[f64], problem: &Problem) -> Result<()> {
    if problem.ridge == 0.0 || frame.is_penalized() {
        return Ok(());
    }
    // A constant feature needs none: the rank rule leaves it at zero.
    let mut penalties = vec![0.0; norms.len()];
    for j in frame.varying_features(norms) {
        penalties[j] = if problem.is_normalized() {
            problem.ridge.sqrt() * norms[j]
        } else {
            times_power_of_two(
                problem.ridge.sqrt(),
                frame.exponent(j) + exponent(frame.root_scale),
            )
        };
        if penalties[j] > MAX_PENALTY {
            return Err(Error::Overflow {
                quantity: Quantity::Slope(j),
            });
        }
    }
    frame.penalties = penalties;
    Ok(())
}

pub(super) fn penalize_moments(moments: &mut Moments, problem: &Problem) -> Result<()> {
    penalize_frame(&mut moments.frame, &moments.norms, problem)?;
    for (j, &penalty) in moments.frame.penalties.iter().enumerate() {
        moments.products[(j, j)] += penalty * penalty;
        moments.norms[j] = moments.norms[j].hypot(penalty);
    }
    Ok(())
}

pub(super) fn penalize_factor(
    factor: &mut Factor,
    problem: &Problem,
    engine: Engine,
) -> Result<()> {
    if problem.ridge > 0.0 {
        let norms = factor.norms();
        penalize_frame(&mut factor.frame, &norms, problem)?;
        factor.r = with_diagonal(
            std::mem::take(&mut factor.r),
            &factor.frame.penalties,
            engine,
        );
    }
    Ok(())
}

/// From the factor of the data alone: taking the penalty out of the joint sum could cancel it all.
pub(super) fn residual_squares(unpenalized: &Matrix, estimate: &Estimate) -> f64 {
    let mut residual = unpenalized.col(estimate.target).to_vec();
    for (j, slope) in estimate.plane.slopes.iter().enumerate() {
        add_scaled(&mut residual, -slope.hi, unpenalized.col(j));
    }
    dot(&residual, &residual)
}

/// The triangular factor of `rows` beneath a diagonal matrix.
pub(super) fn with_diagonal(mut rows: Matrix, diagonal: &[f64], engine: Engine) -> Matrix {
    let width = diagonal.len();
    let mut triangle = Matrix::from_fn(width, width, |i, j| if i == j { diagonal[j] } else { 0.0 });
    let first_height = if rows.is_upper_triangular(width) {
        1
    } else {
        rows.rows()
    };
    absorb(engine.arch, &mut triangle, &mut rows, first_height);
    triangle
}
