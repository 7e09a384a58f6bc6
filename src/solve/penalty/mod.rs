//! What may be asked of the slopes besides a small residual: ridge, and non-negative slopes.

pub(crate) mod nonnegative;
pub(crate) mod ridge;
pub(crate) mod settings;
