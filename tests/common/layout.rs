//! The same matrix, stored in different ways.

use ndarray::{Array2, ArrayRef2, ShapeBuilder, s};

use super::problem::Real;

/// A memory order, and the step taken along the rows and the columns of the allocation.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    column_major: bool,
    steps: (isize, isize),
}

impl Layout {
    pub const ROW_MAJOR: Self = Self {
        column_major: false,
        steps: (1, 1),
    };
    pub const COLUMN_MAJOR: Self = Self {
        column_major: true,
        steps: (1, 1),
    };

    /// Both orders: plain, reversed along either axis or both, and with gaps.
    pub fn all() -> impl Iterator<Item = Self> {
        [(1, 1), (-1, 1), (1, -1), (-1, -1), (2, 1), (1, 2), (-2, 3)]
            .into_iter()
            .flat_map(|steps| {
                [false, true].map(|column_major| Self {
                    column_major,
                    steps,
                })
            })
    }

    /// The layouts that leave no gaps.
    pub fn dense() -> impl Iterator<Item = Self> {
        Self::all().filter(|layout| (layout.steps.0 * layout.steps.1).abs() == 1)
    }

    /// A matrix equal to `x`. Its gaps hold NaN, so that reading one shows.
    pub fn store<F: Real>(self, x: &ArrayRef2<F>) -> Array2<F> {
        let (row_step, column_step) = self.steps;
        let shape = (
            x.nrows() * row_step.unsigned_abs(),
            x.ncols() * column_step.unsigned_abs(),
        );
        let allocation = Array2::from_elem(shape.set_f(self.column_major), F::from_f64(f64::NAN));
        let mut stored = allocation.slice_move(s![..;row_step, ..;column_step]);
        stored.assign(x);
        stored
    }
}
