//! From rows to a *factor*: a small triangle that holds all that least squares needs of them.
//!
//! The factors of two sets of rows merge into the factor of both, which is how streams, windows and
//! folds work.

pub(crate) mod cholesky;
pub(crate) mod cholesky_qr;
pub(crate) mod frame;
pub(crate) mod merge;
pub(crate) mod moments;
pub(crate) mod qr;
pub(crate) mod triangle;
