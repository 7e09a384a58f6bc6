//! Reads a user's array as vectors of `f64`. Strides and `f32` end here.

use std::ops::Range;

use ndarray::{ArrayView2, s};
use pulp::Simd;

use super::lanes::{Lanes, unrolled};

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

fn widen(value: impl Into<f64>) -> f64 {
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

/// Takes what [`read`] reads.
pub(super) trait Sink<S: Simd> {
    /// Takes `N` adjacent columns from `column` on, for some groups of one vector's rows.
    /// Columns and groups count from the start of the ranges given to [`read`].
    fn strip<const N: usize>(
        &mut self,
        simd: S,
        column: usize,
        groups: Range<usize>,
        load: impl Fn(usize) -> [Lanes<S>; N],
    );
}

/// Columns read together: with four lanes, a square to transpose.
pub(super) const STRIP_COLUMNS: usize = 4;

/// Feeds part of `values` to `sink`, left to right. The last row fills up the last vector.
#[inline(always)]
pub(super) fn read<S: Simd>(
    simd: S,
    values: &Values<'_>,
    rows: Range<usize>,
    columns: Range<usize>,
    sink: &mut impl Sink<S>,
) {
    with_view!(*values, view => {
        assert!(rows.end <= view.nrows() && columns.end <= view.ncols());
        let (top, last) = (rows.start, rows.end.saturating_sub(1));
        let (left, width) = (columns.start, columns.len());
        let (row_stride, column_stride) = (view.strides()[0], view.strides()[1]);
        let corner = view.as_ptr().wrapping_offset(top as isize * row_stride + left as isize * column_stride);
        // SAFETY: the assertion above puts both ranges inside the view. Every offset below is that
        // of a column under `width` and of a row in a whole group or clamped to the last.
        let at = |offset: isize| widen(unsafe { *corner.offset(offset) });

        // The first two arms tell the compiler of a unit stride, so that it loads whole vectors.
        let whole = rows.len() / S::F64_LANES;
        if row_stride == 1 {
            strips(simd, 0..whole, width, sink, #[inline(always)] |i, j| at(i + j * column_stride));
        } else if column_stride == 1 {
            strips(simd, 0..whole, width, sink, #[inline(always)] |i, j| at(i * row_stride + j));
        }
        let done = if row_stride == 1 || column_stride == 1 { whole } else { 0 };
        let rest = done..rows.len().div_ceil(S::F64_LANES);
        if !rest.is_empty() {
            let last = (last - top) as isize;
            strips(simd, rest, width, sink, #[inline(always)] |i, j| at(i.min(last) * row_stride + j * column_stride));
        }
    })
}

#[inline(always)]
fn strips<S: Simd>(
    simd: S,
    groups: Range<usize>,
    width: usize,
    sink: &mut impl Sink<S>,
    at: impl Fn(isize, isize) -> f64,
) {
    let whole = width - width % STRIP_COLUMNS;
    for column in (0..whole).step_by(STRIP_COLUMNS) {
        strip::<S, STRIP_COLUMNS>(simd, column, groups.clone(), sink, &at);
    }
    match width - whole {
        0 => {}
        1 => strip::<S, 1>(simd, whole, groups, sink, &at),
        2 => strip::<S, 2>(simd, whole, groups, sink, &at),
        _ => strip::<S, 3>(simd, whole, groups, sink, &at),
    }
}

#[inline(always)]
fn strip<S: Simd, const N: usize>(
    simd: S,
    column: usize,
    groups: Range<usize>,
    sink: &mut impl Sink<S>,
    at: &impl Fn(isize, isize) -> f64,
) {
    sink.strip::<N>(
        simd,
        column,
        groups,
        #[inline(always)]
        |group| {
            let top = (group * S::F64_LANES) as isize;
            unrolled(
                #[inline(always)]
                |j| {
                    Lanes::from_fn(
                        simd,
                        #[inline(always)]
                        |i| at(top + i as isize, (column + j) as isize),
                    )
                },
            )
        },
    );
}
