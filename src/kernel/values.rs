//! A matrix of numbers as the kernels see it, whatever type the user keeps it in.

use std::ops::Range;

use ndarray::{ArrayView1, ArrayView2, Axis, aview_mut1, s};

use super::source::Part;
use super::strided::{Strided, widen, with_view};
use super::tuning::STRIP_COLUMNS;
use crate::error::Result;
use crate::linalg::memory::room_for_output;

/// Any matrix that a verb takes.
#[derive(Clone, Copy)]
pub enum Values<'a> {
    Array(Strided<'a>),
    /// Anything else is copied, a block at a time.
    Filled(Part<'a>),
}

impl<'a> From<ArrayView2<'a, f64>> for Values<'a> {
    fn from(view: ArrayView2<'a, f64>) -> Self {
        Self::Array(Strided::F64(view))
    }
}

impl<'a> Values<'a> {
    /// One column.
    pub(crate) fn column(values: &'a [f64]) -> Self {
        ArrayView1::from(values).insert_axis(Axis(1)).into()
    }

    #[inline]
    pub(crate) fn shape(&self) -> (usize, usize) {
        match self {
            Self::Array(array) => with_view!(array, view => view.dim()),
            Self::Filled(part) => part.shape(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        match self {
            Self::Array(array) => with_view!(array, view => widen(view[(row, column)])),
            Self::Filled(part) => {
                let mut cell = [0.0];
                part.fill(row..row + 1, column..column + 1, &mut cell, 1);
                cell[0]
            }
        }
    }

    /// The inner loops that it takes to pack a block of these columns.
    pub(crate) fn packing_loops(&self) -> usize {
        match self {
            Self::Filled(part) if part.is_columns() => part.shape().1,
            _ => self.shape().1.div_ceil(STRIP_COLUMNS),
        }
    }

    /// Whether each column is contiguous, in either direction.
    pub(crate) fn is_column_major(&self) -> bool {
        match self {
            Self::Array(array) => with_view!(array, view => view.strides()[0].abs() == 1),
            Self::Filled(part) => part.is_columns(),
        }
    }

    /// The gap from 1 to the next number of the type that a column is stored in.
    #[inline]
    pub(crate) fn spacing(&self, column: usize) -> f64 {
        match self {
            Self::Array(Strided::F64(_)) => f64::EPSILON,
            Self::Array(Strided::F32(_)) => f32::EPSILON.into(),
            Self::Filled(part) => part.spacing(column),
        }
    }

    /// The spacing of the float type that these values give a model, as its targets.
    #[inline]
    pub(crate) fn float_spacing(&self) -> f64 {
        match self {
            Self::Filled(part) if part.is_columns() => f64::EPSILON,
            _ => self.spacing(0),
        }
    }

    /// A copy of the first column.
    pub(crate) fn first_column(&self) -> Result<Vec<f64>> {
        let rows = self.shape().0;
        let mut column = room_for_output((rows, 1))?;
        column.resize(rows, 0.0);
        self.zip_column(0, &mut column, |slot, value| *slot = value);
        Ok(column)
    }

    /// Calls `visit` on each slot with the value that one column has in the slot's row.
    #[inline]
    pub(crate) fn zip_column(
        &self,
        column: usize,
        slots: &mut [f64],
        visit: impl Fn(&mut f64, f64),
    ) {
        match self {
            Self::Array(array) => with_view!(array, view => {
                aview_mut1(slots).zip_mut_with(&view.column(column), |slot, &v| visit(slot, widen(v)))
            }),
            Self::Filled(_) => (0..)
                .zip(slots)
                .for_each(|(row, slot)| visit(slot, self.get(row, column))),
        }
    }

    pub(crate) fn slice(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        match self {
            Self::Array(Strided::F64(view)) => view.slice_move(s![rows, columns]).into(),
            Self::Array(Strided::F32(view)) => {
                Self::Array(Strided::F32(view.slice_move(s![rows, columns])))
            }
            Self::Filled(part) => Self::Filled(part.slice(rows, columns)),
        }
    }

    /// Calls `visit` on each slot with the value that one row has in the slot's column.
    #[inline(always)]
    pub(crate) fn zip_row<T>(&self, row: usize, slots: &mut [T], visit: impl Fn(&mut T, f64)) {
        match self {
            Self::Array(array) => with_view!(array, view => {
                let row = view.row(row);
                match row.as_slice() {
                    Some(row) => slots.iter_mut().zip(row).for_each(|(slot, &v)| visit(slot, widen(v))),
                    None => slots.iter_mut().zip(row).for_each(|(slot, &v)| visit(slot, widen(v))),
                }
            }),
            Self::Filled(part) => part.zip_row(row, slots, visit),
        }
    }
}
