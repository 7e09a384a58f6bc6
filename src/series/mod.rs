//! Fits of rows that arrive in parts, or that a window slides over. All work by merging factors.

pub(crate) mod accumulator;
pub(crate) mod rolling;
pub(crate) mod stream;
pub(crate) mod walk;
pub(crate) mod window;
pub(crate) mod window_fit;
