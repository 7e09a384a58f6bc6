//! Fast, accurate linear regression on [`ndarray`].
//!
//! ```
//! use ndarray_ols::{LinearRegression, ndarray::array};
//!
//! let x = array![1.0, 2.0, 2.5, 3.0, 4.0, 5.0];
//! let y = array![2.5, 3.3, 3.8, 4.5, 5.7, 6.0];
//! let model = LinearRegression::fit(&x, &y)?;
//! assert_eq!(format!("{model:.5}"), "y = 0.94531x + 1.54286");
//! # Ok::<(), ndarray_ols::Error>(())
//! ```
//!
//! [`LinearRegression`] is the fitted model, and [`Params`] its builder. Arrays may be owned or
//! views, of `f64` or `f32`, with any strides. Bad input gives an [`Error`] that names the cause.
//!
//! The `tutorial` module (features `io` and `plot`) goes from a file to a checked model, and the
//! [`cookbook`] has short recipes.

#[cfg(not(any(feature = "lapack", feature = "faer")))]
compile_error!(
    "ndarray-ols needs factorisations: enable the feature `link-system` (the default), `lapack` or `faer`"
);

#[doc = include_str!("cookbook.md")]
pub mod cookbook {}
mod design;
mod equation;
mod error;
mod factor;
mod fit;
mod float;
mod inference;
#[cfg(feature = "io")]
pub mod io;
mod kernel;
#[cfg_attr(not(feature = "lapack"), path = "faer.rs")]
mod lapack;
mod matrix;
mod memory;
mod model;
mod multi;
mod params;
#[cfg(feature = "plot")]
pub mod plot;
mod predictor;
mod report;
#[cfg(feature = "serde")]
mod saved;
mod scaling;
mod score;
#[cfg(test)]
mod simd_tests;
mod solve;
mod stream;
mod table_rows;
mod text;
#[cfg(all(feature = "io", feature = "plot"))]
#[doc = include_str!("tutorial.md")]
pub mod tutorial {}
mod validation;

pub use ndarray;

pub use error::{Error, Input, Quantity, Result};
pub use float::{FeatureDim, Float};
pub use inference::{Covariance, Diagnostics, Intervals, Summary, Test};
pub use model::LinearRegression;
pub use multi::MultiRegression;
pub use params::Params;
pub use report::Report;
pub use solve::Solver;
pub use stream::{Accumulator, Window, WindowFits};
pub use validation::{CrossValidation, RidgeSearch};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("../docs/saving.md")]
struct Saving;

#[cfg(doctest)]
#[doc = include_str!("../docs/inference.md")]
struct InferencePage;

#[cfg(all(doctest, feature = "io"))]
#[doc = include_str!("../docs/files.md")]
struct Files;
