//! A user's array, whatever its float type.

use std::ops::Range;

use ndarray::{ArrayView2, s};

/// A matrix of either float type, with any strides.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    F64(ArrayView2<'a, f64>),
    F32(ArrayView2<'a, f32>),
}

/// Evaluates `$body` with `$view` bound to the typed view.
macro_rules! with_view {
    ($values:expr, $view:ident => $body:expr) => {
        match $values {
            Values::F64($view) => $body,
            Values::F32($view) => $body,
        }
    };
}
pub(super) use with_view;

#[inline(always)]
pub(super) fn widen(value: impl Into<f64>) -> f64 {
    value.into()
}

impl<'a> Values<'a> {
    #[inline]
    pub(crate) fn shape(&self) -> (usize, usize) {
        with_view!(self, view => view.dim())
    }

    #[inline]
    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        with_view!(self, view => widen(view[(row, column)]))
    }

    /// Whether each column is contiguous, in either direction.
    pub(crate) fn is_column_major(&self) -> bool {
        with_view!(self, view => view.strides()[0].abs() == 1)
    }

    /// The spacing of the float type at 1.
    pub(crate) fn epsilon(&self) -> f64 {
        match self {
            Self::F64(_) => f64::EPSILON,
            Self::F32(_) => f32::EPSILON.into(),
        }
    }

    /// The same values under a shorter borrow; views do not shorten by themselves.
    pub(crate) fn reborrow<'b>(self) -> Values<'b>
    where
        'a: 'b,
    {
        match self {
            Self::F64(view) => Values::F64(view.reborrow()),
            Self::F32(view) => Values::F32(view.reborrow()),
        }
    }

    pub(crate) fn slice(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        match self {
            Self::F64(view) => Self::F64(view.slice_move(s![rows, columns])),
            Self::F32(view) => Self::F32(view.slice_move(s![rows, columns])),
        }
    }

    /// Calls `visit` on each slot with the value that one row has in the slot's column.
    #[inline(always)]
    pub(crate) fn zip_row<T>(&self, row: usize, slots: &mut [T], visit: impl Fn(&mut T, f64)) {
        with_view!(self, view => {
            let row = view.row(row);
            match row.as_slice() {
                Some(row) => slots.iter_mut().zip(row).for_each(|(slot, &v)| visit(slot, widen(v))),
                None => slots.iter_mut().zip(row).for_each(|(slot, &v)| visit(slot, widen(v))),
            }
        })
    }
}
