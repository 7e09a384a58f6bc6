//! Rows to a factor, by Cholesky or QR.

mod cholesky;
mod cholesky_qr;
mod frame;
mod merge;
mod moments;
mod qr;

pub(crate) use frame::Frame;
pub(crate) use merge::Merger;
pub(crate) use moments::Moments;

use crate::matrix::{Matrix, norm};

/// All that least squares needs of the rows.
///
/// This is the triangular factor of the augmented design `[1, X, y]`. Its first row is the total
/// weight and the means, which the frame holds; `r` is the rest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Factor {
    pub frame: Frame,
    /// A matrix with the same column products as the weighted, centred `[X, y]`, so that a
    /// regression among its columns is the same regression among the data's.
    pub r: Matrix,
}

impl Factor {
    /// The factor of no rows, for one target.
    pub fn empty(is_centred: bool, features: usize, epsilon: f64) -> Self {
        let columns = features + 1;
        Self {
            frame: Frame::empty(is_centred, features, columns, epsilon),
            r: Matrix::zeros(columns, columns),
        }
    }

    /// The centred norm of each column.
    pub fn norms(&self) -> Vec<f64> {
        (0..self.r.cols()).map(|j| norm(self.r.col(j))).collect()
    }

    /// Becomes a copy of another unpenalised factor of the same design, without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        let (ours, theirs) = (&mut self.frame, &other.frame);
        ours.maps.copy_from_slice(&theirs.maps);
        ours.shifts.copy_from_slice(&theirs.shifts);
        (ours.root_scale, ours.weight, ours.rows, ours.log_weight) = (
            theirs.root_scale,
            theirs.weight,
            theirs.rows,
            theirs.log_weight,
        );
        ours.heaviest = theirs.heaviest;
        self.r.as_mut_slice().copy_from_slice(other.r.as_slice());
    }
}
