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
//! [`LinearRegression`] is the fitted model, and [`Params`] its builder. The data may be arrays
//! or views with any strides, vectors, slices or separate [`Columns`], of `f64` or `f32`: see
//! [`Features`] and [`Target`]. Bad input gives an [`Error`] that names the cause.
//!
//! The `tutorial` module (features `io` and `plot`) goes from a file to a checked model, and the
//! [`cookbook`] has short recipes.

#[cfg(not(any(feature = "lapack", feature = "faer")))]
compile_error!(
    "ndarray-ols needs factorisations: enable the feature `link-system` (the default), `lapack` or `faer`"
);

#[doc = include_str!("cookbook.md")]
pub mod cookbook {}
mod data;
mod error;
mod factor;
#[cfg(feature = "io")]
mod formula;
mod inference;
mod kernel;
mod linalg;
mod model;
#[cfg(feature = "plot")]
pub mod plot;
#[cfg(feature = "io")]
#[path = "io/mod.rs"]
mod reading;
#[cfg(feature = "serde")]
mod saved;
mod series;
#[cfg(test)]
mod simd_tests;
mod solve;
#[cfg(feature = "io")]
mod table;
#[cfg(all(feature = "io", feature = "plot"))]
#[doc = include_str!("tutorial.md")]
pub mod tutorial {}
mod validation;

pub use ndarray;

pub use data::columns::Columns;
pub use data::float::{FeatureDim, Float};
pub use data::inputs::{Features, Row, Target, Targets, Weighted};
pub use error::{Error, Input, Quantity, Remedy, Result};
pub use inference::{diagnostics::Diagnostics, intervals::Intervals, outcome::Test};
pub use inference::{robust::Covariance, summary::Summary};
pub use model::{fitted::LinearRegression, multi::MultiRegression, predictor::Predictor};
pub use model::{report::Report, settings::Params};
pub use series::{accumulator::Accumulator, rolling::WindowFits, window::Window};
pub use solve::problem::Solver;
pub use validation::verbs::{CrossValidation, RidgeSearch};

/// Tables from text files, and the features and target of a fit from a table.
///
/// ```
/// use ndarray_ols::io::{Selection, Table};
///
/// let text = "hours;mark\n1;52,5\n2;61\n3;69,5\n";
/// let table = Table::options().read_from(text.as_bytes())?; // or Table::read("marks.csv")?
/// let model = table.select(&Selection::target("mark"))?.fit()?;
/// assert_eq!(format!("{model:.1}"), "mark = 8.5 hours + 44.0");
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
///
/// [`ReadOptions::accumulate`](io::ReadOptions::accumulate) reads a file that is too large for
/// memory. `docs/files.md` lists what is recognised, what is an error, and the limits.
#[cfg(feature = "io")]
pub mod io {
    pub use crate::error::{FieldProblem, LineProblem};
    pub use crate::formula::encoder::{Dataset, Encoding};
    pub use crate::formula::{accumulate::Accumulated, selection::Selection};
    pub use crate::reading::{delimiter::Delimiter, number::DecimalMark, options::ReadOptions};
    pub use crate::reading::{progress::Progress, sheet::Skipped};
    pub use crate::table::{columns::Table, names::Column};
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("../docs/saving.md")]
struct Saving;

#[cfg(doctest)]
#[doc = include_str!("../docs/data.md")]
struct DataPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/inference.md")]
struct InferencePage;

#[cfg(all(doctest, feature = "io"))]
#[doc = include_str!("../docs/files.md")]
struct Files;
