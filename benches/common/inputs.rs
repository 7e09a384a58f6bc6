//! The same data in the other containers that a fit takes. Making them is never timed.

use ndarray_ols::ndarray::{Array2, ArrayRef1, ArrayRef2, s};
use ndarray_ols::{Columns, Float, LinearRegression, Result};

use super::cells::GAP_PERIOD;

pub fn rows<F: Float>(x: &ArrayRef2<F>) -> Vec<Vec<F>> {
    x.outer_iter().map(|row| row.to_vec()).collect()
}

pub fn columns<F: Float>(x: &ArrayRef2<F>) -> Vec<Vec<f64>> {
    rows(&x.t().mapv(Into::into))
}

pub fn fit_columns<F: Float>(
    columns: &[Vec<f64>],
    y: &ArrayRef1<F>,
) -> Result<LinearRegression<F>> {
    LinearRegression::fit(&columns.iter().fold(Columns::new(), Columns::with), y)
}

/// A copy with NaN in the first row of every `GAP_PERIOD`.
pub fn with_gaps<F: Float + From<f32>>(x: &ArrayRef2<F>) -> Array2<F> {
    let mut x = x.to_owned();
    x.slice_mut(s![..;GAP_PERIOD, 0]).fill(f32::NAN.into());
    x
}
