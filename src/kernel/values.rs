//! A matrix of numbers as the kernels see it, whatever type the user keeps it in.

use std::ops::Range;

use ndarray::{ArrayBase, ArrayView1, ArrayView2, Axis, Ix2, ViewRepr, s};

use super::source::Part;
use crate::error::Result;
use crate::linalg::memory::room_for_output;

/// An array of either float type, with any strides. The kernels read it in place.
#[derive(Clone, Copy)]
pub enum Strided<'a> {
    F64(View<'a, f64>),
    F32(View<'a, f32>),
}

/// An `ArrayView2` with its element type spelled out, which lets its lifetime shrink as a
/// reference's does.
type View<'a, T> = ArrayBase<ViewRepr<&'a T>, Ix2, T>;

/// Evaluates `$body` with `$view` bound to the typed view.
macro_rules! with_view {
    ($array:expr, $view:ident => $body:expr) => {
        match $array {
            $crate::kernel::values::Strided::F64($view) => $body,
            $crate::kernel::values::Strided::F32($view) => $body,
        }
    };
}
pub(super) use with_view;

#[inline(always)]
pub(super) fn widen(value: impl Into<f64>) -> f64 {
    value.into()
}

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

    /// Whether each column is contiguous, in either direction.
    pub(crate) fn is_column_major(&self) -> bool {
        matches!(self, Self::Array(array) if with_view!(array, view => view.strides()[0].abs() == 1))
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
        match self {
            Self::Array(array) => {
                with_view!(array, view => column.extend(view.column(0).iter().map(|&v| widen(v))))
            }
            Self::Filled(part) => {
                column.resize(rows, 0.0);
                part.fill(0..rows, 0..1, &mut column, rows);
            }
        }
        Ok(column)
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
