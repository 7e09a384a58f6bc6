//! Rows to a factor, by Cholesky or QR.

mod cholesky;
mod frame;
mod moments;
mod qr;

pub(crate) use frame::Frame;
pub(crate) use moments::Moments;

use crate::matrix::Matrix;

/// All that least squares needs of the rows.
///
/// This is the triangular factor of the augmented design `[1, X, y]`. Its first row is the total
/// weight and the means, which the frame holds; `r` is the rest.
#[derive(Clone, Debug)]
pub(crate) struct Factor {
    pub frame: Frame,
    /// A matrix with the same column products as the weighted, centred `[X, y]`, so that a
    /// regression among its columns is the same regression among the data's.
    pub r: Matrix,
}
