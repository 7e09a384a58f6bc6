//! Reads a user's array as vectors of `f64`. Strides and `f32` end here.

use std::ops::Range;

use ndarray::ArrayView2;
use pulp::Simd;

use super::lanes::{Lanes, unrolled};
use super::values::{Values, widen};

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
const STRIP_COLUMNS: usize = 4;

/// The inner loops that it takes to read this many columns.
pub(crate) fn strips(columns: usize) -> usize {
    columns.div_ceil(STRIP_COLUMNS)
}

/// Feeds part of `values` to `sink`, left to right. The last row fills up the last vector.
#[inline(always)]
pub(super) fn read<S: Simd>(
    simd: S,
    values: &Values<'_>,
    rows: Range<usize>,
    columns: Range<usize>,
    sink: &mut impl Sink<S>,
) {
    match values {
        Values::F64(view) => Window::new(view, rows, columns).read(simd, sink),
        Values::F32(view) => Window::new(view, rows, columns).read(simd, sink),
    }
}

/// Part of a view. It lives only within [`read`], which borrows the view.
#[derive(Clone, Copy)]
struct Window<F> {
    corner: *const F,
    row_stride: isize,
    column_stride: isize,
    rows: usize,
    columns: usize,
}

/// What a copy of the loop may assume. A known unit stride lets it load whole vectors.
mod layout {
    pub const COLUMN_MAJOR: u8 = 0;
    pub const ROW_MAJOR: u8 = 1;
    /// Any strides, and a last group that may be short.
    pub const ANY: u8 = 2;
}

impl<F: Copy + Into<f64>> Window<F> {
    #[inline(always)]
    fn new(view: &ArrayView2<'_, F>, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(rows.end <= view.nrows() && columns.end <= view.ncols());
        let (row_stride, column_stride) = (view.strides()[0], view.strides()[1]);
        let offset = rows.start as isize * row_stride + columns.start as isize * column_stride;
        Self {
            corner: view.as_ptr().wrapping_offset(offset),
            row_stride,
            column_stride,
            rows: rows.len(),
            columns: columns.len(),
        }
    }

    #[inline(always)]
    fn read<S: Simd>(self, simd: S, sink: &mut impl Sink<S>) {
        let mut done = self.rows / S::F64_LANES;
        if self.row_stride == 1 {
            self.strips::<S, { layout::COLUMN_MAJOR }>(simd, 0..done, sink);
        } else if self.column_stride == 1 {
            self.strips::<S, { layout::ROW_MAJOR }>(simd, 0..done, sink);
        } else {
            done = 0;
        }
        let rest = done..self.rows.div_ceil(S::F64_LANES);
        if !rest.is_empty() {
            self.strips::<S, { layout::ANY }>(simd, rest, sink);
        }
    }

    #[inline(always)]
    fn strips<S: Simd, const LAYOUT: u8>(
        self,
        simd: S,
        groups: Range<usize>,
        sink: &mut impl Sink<S>,
    ) {
        let whole = self.columns - self.columns % STRIP_COLUMNS;
        for column in (0..whole).step_by(STRIP_COLUMNS) {
            self.strip::<S, LAYOUT, STRIP_COLUMNS>(simd, column, groups.clone(), sink);
        }
        match self.columns - whole {
            0 => {}
            1 => self.strip::<S, LAYOUT, 1>(simd, whole, groups, sink),
            2 => self.strip::<S, LAYOUT, 2>(simd, whole, groups, sink),
            _ => self.strip::<S, LAYOUT, 3>(simd, whole, groups, sink),
        }
    }

    #[inline(always)]
    fn strip<S: Simd, const LAYOUT: u8, const N: usize>(
        self,
        simd: S,
        column: usize,
        groups: Range<usize>,
        sink: &mut impl Sink<S>,
    ) {
        let address = |row: usize, column: usize| {
            self.corner.wrapping_offset(match LAYOUT {
                layout::COLUMN_MAJOR => row as isize + column as isize * self.column_stride,
                layout::ROW_MAJOR => row as isize * self.row_stride + column as isize,
                _ => {
                    row.min(self.rows - 1) as isize * self.row_stride
                        + column as isize * self.column_stride
                }
            })
        };
        let end = groups.end;
        sink.strip::<N>(
            simd,
            column,
            groups,
            #[inline(always)]
            |group| {
                debug_assert!(group < end);
                let top = group * S::F64_LANES;
                // SAFETY: the window is inside the view, and the strip inside the window. A sink
                // asks only for the groups it was given, whose rows are whole or else clamped.
                let cell = |i: usize, j: usize| widen(unsafe { *address(top + i, column + j) });
                #[allow(unused_mut, reason = "only x86 has a quicker way")]
                let mut vectors = unrolled(
                    #[inline(always)]
                    |j| {
                        Lanes::from_fn(
                            simd,
                            #[inline(always)]
                            |i| cell(i, j),
                        )
                    },
                );
                #[cfg(target_arch = "x86_64")]
                if LAYOUT == layout::ROW_MAJOR
                    && size_of::<F>() == size_of::<f64>()
                    && let Some(avx) = super::transpose::avx(simd)
                {
                    for (pair, j) in vectors
                        .as_chunks_mut()
                        .0
                        .iter_mut()
                        .zip((column..).step_by(2))
                    {
                        // SAFETY: as above; the two cells are adjacent, and `F` is `f64`.
                        super::transpose::two_columns(
                            avx,
                            pair,
                            #[inline(always)]
                            |i| unsafe {
                                address(top + i, j)
                                    .cast::<std::arch::x86_64::__m128d>()
                                    .read_unaligned()
                            },
                        );
                    }
                }
                vectors
            },
        );
    }
}
