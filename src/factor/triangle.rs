//! The factor: the triangle `R` of a QR decomposition of the centred features and targets.
//!
//! It has the same products of columns as the rows themselves, so any least-squares question about
//! them can be put to it instead.

use super::frame::Frame;
use crate::linalg::matrix::Matrix;

/// How a factor was made, which decides how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// Cholesky of the normal equations. Its error grows with their condition number.
    Cholesky,
    /// Cholesky, but only of rows so well conditioned that it was as accurate as QR. It stays so
    /// through merges.
    EasyCholesky,
    /// Cholesky QR or Householder QR. Its error grows with the root of that condition number.
    Qr,
}

impl Route {
    /// What the rounding of the factor is multiplied by, given the normal equations' `condition`.
    pub fn growth(self, condition: f64) -> f64 {
        match self {
            Self::Cholesky => condition,
            Self::EasyCholesky | Self::Qr => condition.sqrt(),
        }
    }
}

/// The triangular factor of the augmented design `[1, X, y]`.
///
/// Its first row is the total weight and the means, which the frame holds; `r` is the rest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Factor {
    pub frame: Frame,
    /// A square upper triangle whose columns have the same products as those of the weighted,
    /// centred `[X, y]`. A regression among its columns is the same regression among the data's.
    pub r: Matrix,
    /// After merges it is a Cholesky route if that of any part was.
    pub route: Route,
}

impl Factor {
    /// The factor of no rows, in a frame of none.
    pub fn empty(frame: Frame) -> Self {
        let columns = frame.maps.len();
        Self {
            frame,
            r: Matrix::zeros(columns, columns),
            route: Route::Qr,
        }
    }

    /// The centred norm of each column.
    pub fn norms(&self) -> Vec<f64> {
        self.r.column_norms()
    }

    /// Becomes a copy of another factor of the same design, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        let (ours, theirs) = (&mut self.frame, &other.frame);
        ours.maps.copy_from_slice(&theirs.maps);
        ours.shifts.copy_from_slice(&theirs.shifts);
        (ours.root_scale, ours.weight, ours.rows) = (theirs.root_scale, theirs.weight, theirs.rows);
        (ours.log_weight, ours.heaviest) = (theirs.log_weight, theirs.heaviest);
        self.r.as_mut_slice().copy_from_slice(other.r.as_slice());
        self.route = other.route;
    }
}
