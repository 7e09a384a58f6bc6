//! One target's coefficients, with a bound on their error.
//!
//! Below, `k` is the condition number of the normal equations, `w` the slopes on columns of unit
//! length, and `ρ = ‖y‖ / ‖w‖`. The constants are empirical; the tests hold them to exact answers.

use super::projection::Projection;
use super::system::System;
use crate::factor::{frame::Frame, triangle::Route};
use crate::kernel::{double::Double, residual::Plane};
use crate::linalg::matrix::{Matrix, add_scaled, dot};

/// Cholesky alone errs by at most this times `ε (k + √k ρ)`.
const CHOLESKY_ERROR: f64 = 8.0 * f64::EPSILON;
/// QR alone errs by at most this times `ε √k (1 + ρ + √k ‖r‖ / ‖w‖)`.
const QR_ERROR: f64 = 32.0 * f64::EPSILON;

/// One pass is enough while `k + √k ρ` is at most this, which leaves twelve digits or more...
pub(crate) const MAX_UNREFINED_GROWTH: f64 = 1e3;
/// ...and the total sum of squares is at most this many residual ones, which leaves as many there.
const MAX_UNREFINED_CANCELLATION: f64 = 1e4;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Estimate {
    /// The target's column.
    pub target: usize,
    pub plane: Plane,
    /// Without the ridge penalty.
    pub rss: f64,
    /// On `‖w - exact‖ / ‖w‖`.
    pub error_bound: f64,
    pub needs_refinement: bool,
    pub refinement_steps: usize,
}

impl Estimate {
    pub(crate) fn new(projection: &Projection, index: usize, system: System<'_>) -> Self {
        let System {
            frame,
            norms,
            ridge,
            route,
            ..
        } = system;
        let (target, residual) = (projection.targets[index], projection.residual_norms[index]);
        let slopes = projection.slopes.col(index).iter().copied();
        let plane = Plane::through_mean(frame, target, projection.columns.iter().copied(), slopes);

        let (k, total) = (projection.spectrum.condition(), norms[target]);
        // With nothing to explain, or nothing to explain it with, the slopes are exact.
        let is_exact = total == 0.0 || projection.columns.is_empty();
        let size = plane.size(projection.columns.iter().copied(), norms);
        let growth = k + k.sqrt() * total / size;
        let error_bound = match route {
            _ if is_exact => 0.0,
            Route::Cholesky => CHOLESKY_ERROR * growth,
            Route::EasyCholesky | Route::Qr => {
                QR_ERROR * k.sqrt() * (1.0 + (total + k.sqrt() * residual) / size)
            }
        };
        let penalty = ridge.squares(&projection.columns, &plane.slopes);
        let rss = (residual * residual - penalty).max(0.0);
        let is_easy =
            growth <= MAX_UNREFINED_GROWTH && total * total <= MAX_UNREFINED_CANCELLATION * rss;
        Self {
            target,
            plane,
            rss,
            error_bound,
            needs_refinement: !is_exact && !is_easy,
            refinement_steps: 0,
        }
    }

    /// What a projection alone says of each of its targets.
    pub(crate) fn all(projection: &Projection, system: System<'_>) -> Vec<Self> {
        (0..projection.targets.len())
            .map(|index| Self::new(projection, index, system))
            .collect()
    }

    /// Takes the residual sum from the columns of the data alone. Taking a penalty out of the joint
    /// sum could cancel it all.
    pub(crate) fn measure_on(&mut self, columns: &Matrix) {
        let mut residual = columns.col(self.target).to_vec();
        for (j, slope) in self.plane.slopes.iter().enumerate() {
            add_scaled(&mut residual, -slope.hi, columns.col(j));
        }
        self.rss = dot(&residual, &residual);
    }

    /// Turns slopes for `columns` into slopes for all the features, with zeros for the others.
    pub(crate) fn spread(&mut self, columns: &[usize], features: usize) {
        if columns.len() < features {
            let mut slopes = vec![Double::default(); features];
            columns
                .iter()
                .zip(&self.plane.slopes)
                .for_each(|(&j, &slope)| slopes[j] = slope);
            self.plane.slopes = slopes;
        }
    }
}

impl Plane {
    /// The plane with these slopes on `columns` that passes through the mean of the rows.
    pub(crate) fn through_mean(
        frame: &Frame,
        target: usize,
        columns: impl Iterator<Item = usize>,
        slopes: impl Iterator<Item = f64>,
    ) -> Self {
        let slopes: Vec<Double> = slopes.map(Double::from).collect();
        let rise: f64 = columns
            .zip(&slopes)
            .map(|(j, slope)| frame.shifts[j] * slope.hi)
            .sum();
        Self {
            level: (frame.shifts[target] - rise).into(),
            slopes,
        }
    }

    /// `‖w‖`, for slopes on `columns`.
    pub(crate) fn size(&self, columns: impl Iterator<Item = usize>, norms: &[f64]) -> f64 {
        columns
            .zip(&self.slopes)
            .map(|(j, slope)| (slope.hi * norms[j]).powi(2))
            .sum::<f64>()
            .sqrt()
    }
}
