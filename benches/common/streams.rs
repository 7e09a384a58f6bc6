//! Fits that hand their rows to an accumulator piece by piece.

use ndarray_ols::ndarray::{ArrayRef1, ArrayRef2, Axis};
use ndarray_ols::{Float, LinearRegression, Result};

use super::cells::CHUNK_ROWS;

pub fn fit_by_chunks<F: Float>(x: &ArrayRef2<F>, y: &ArrayRef1<F>) -> Result<LinearRegression<F>> {
    let mut stream = LinearRegression::builder().accumulator(x.ncols());
    let targets = y.axis_chunks_iter(Axis(0), CHUNK_ROWS);
    for (x, y) in x.axis_chunks_iter(Axis(0), CHUNK_ROWS).zip(targets) {
        stream.update(&x, &y)?;
    }
    stream.fit()
}

/// `x` must be row-major.
pub fn fit_by_rows<F: Float>(x: &ArrayRef2<F>, y: &ArrayRef1<F>) -> Result<LinearRegression<F>> {
    let mut stream = LinearRegression::builder().accumulator(x.ncols());
    let values = x.as_slice().expect("the rows are contiguous");
    for (row, &target) in values.chunks_exact(x.ncols()).zip(y) {
        stream.update_one(row, target)?;
    }
    stream.fit()
}
