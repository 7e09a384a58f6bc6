//! Fits of rows that arrive in parts, or that a window slides over: all by merging factors.

mod accumulator;
mod series;
mod state;
mod window;
mod window_fit;

pub use accumulator::Accumulator;
pub use window::{Window, WindowFits};
