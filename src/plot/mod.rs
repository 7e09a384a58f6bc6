//! Pictures of a fit, as SVG. They need no fonts or other system libraries.
//!
#![doc = include_str!("../../docs/plots.md")]

mod axis;
mod diagnostic;
mod fitted;
mod legend;
mod lowess;
mod marks;
mod page;
mod picture;
mod plane;
mod scatter;
mod style;
mod text;

pub use picture::Plot;
