//! Rows owned by numpy, seen from Rust without a copy.

use std::ffi::c_void;
use std::slice;

use ndarray_ols::ndarray::{ArrayView1, ArrayView2, ShapeBuilder};

/// The harness's description of its arrays; `_RawProblem` in `harness/native.py` mirrors it.
#[repr(C)]
pub struct RawProblem {
    x: *const c_void,
    y: *const c_void,
    /// Null for an unweighted problem.
    weights: *const c_void,
    rows: usize,
    columns: usize,
    targets: usize,
    column_major: bool,
    pub is_f32: bool,
    fit_intercept: bool,
}

/// Contiguous data. The lifetime is `'static` because the harness keeps it alive, not Rust.
#[derive(Clone, Copy)]
pub struct Problem<F: 'static> {
    /// The features in memory order.
    pub values: &'static [F],
    /// Row-major, if there are several targets.
    pub y: &'static [F],
    pub weights: Option<&'static [F]>,
    pub rows: usize,
    pub columns: usize,
    pub column_major: bool,
    pub fit_intercept: bool,
}

impl RawProblem {
    /// # Safety
    /// The pointers must lead to contiguous arrays of `F` of the stated shape, which stay alive and
    /// unchanged while the result, or anything made from it, is in use.
    pub unsafe fn borrow<F>(&self) -> Problem<F> {
        // SAFETY: the caller vouches for the type, the length and the life of each array.
        let array = |start: *const c_void, len| unsafe { slice::from_raw_parts(start.cast(), len) };
        Problem {
            values: array(self.x, self.rows * self.columns),
            y: array(self.y, self.rows * self.targets),
            weights: (!self.weights.is_null()).then(|| array(self.weights, self.rows)),
            rows: self.rows,
            columns: self.columns,
            column_major: self.column_major,
            fit_intercept: self.fit_intercept,
        }
    }
}

impl<F> Problem<F> {
    pub fn features(&self) -> ArrayView2<'static, F> {
        let shape = (self.rows, self.columns).set_f(self.column_major);
        ArrayView2::from_shape(shape, self.values).expect("the slice was made from this shape")
    }

    pub fn targets(&self) -> ArrayView1<'static, F> {
        self.y.into()
    }

    pub fn target_columns(&self) -> ArrayView2<'static, F> {
        let shape = (self.rows, self.y.len() / self.rows);
        ArrayView2::from_shape(shape, self.y).expect("the slice holds whole rows")
    }
}
