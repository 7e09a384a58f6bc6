//! A fit to call from JavaScript.

use ndarray_ols::LinearRegression;
use ndarray_ols::ndarray::{Array2, array};

/// Coefficient `index` of `y = 2a - b/2 + 3` on these many rows, which are enough to ask for threads.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn coefficient(rows: usize, index: usize) -> f64 {
    let x = Array2::from_shape_fn((rows, 2), |(i, j)| (i % [7, 11][j]) as f64);
    let y = x.dot(&array![2.0, -0.5]) + 3.0;
    let summary = LinearRegression::fit(&x, &y).and_then(|model| model.summary());
    summary.map_or(f64::NAN, |summary| summary.coef()[index])
}
