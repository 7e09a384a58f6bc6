//! Least squares as an SQL aggregate, on DataFusion and Ballista.
//!
//! Each partition reduces its rows to an [`ndarray_ols::Accumulator`] for each group, and the
//! engine merges those.
//!
//! | function | fit |
//! |---|---|
//! | `ols(y, x1, ...)` | ordinary least squares |
//! | `wls(y, weight, x1, ...)` | weighted least squares |
//! | `ols_no_intercept`, `wls_no_intercept` | the same through the origin |
//!
//! They give a struct of `coef`, `intercept`, `std_errors`, `intercept_std_error`, `r_squared`,
//! `rank` and `n_rows`. With `_model` after its name, each gives the whole fit, for [`models`].
//! Rows with a NULL are skipped, a group with no rows is NULL, and NaN or infinity is an error.
//!
//! Start from [`embedded`] or [`remote`], or add the functions to your own session with
//! [`register`].

mod budget;
mod bytes;
mod failures;
mod function;
mod globs;
mod group;
mod groups;
mod output;
mod planner;
mod rows;
mod session;
mod sorter;
mod ungrouped;
mod variant;
mod windows;
mod wrapped;

pub use datafusion;
pub use ndarray_ols;

pub use function::register;
pub use output::models;
pub use session::{embedded, remote};
