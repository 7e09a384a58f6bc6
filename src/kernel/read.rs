//! Loads the values of a user's array into SIMD vectors of `f64`, whatever its strides and float
//! type. The other kernels then deal with one case.

use std::ops::Range;

use ndarray::ArrayView2;
use pulp::Simd;

use super::lanes::{Lanes, unrolled};
use super::strided::{Strided, widen};

/// Takes what [`read`] reads.
pub(super) trait Sink<S: Simd> {
    /// Takes some groups of one vector's rows, which count from the start of the window.
    fn take<C: ArrayCells>(&mut self, simd: S, cells: C, groups: Range<usize>);
}

/// A window whose layout is known at compile time.
pub(super) trait Cells: Copy {
    /// Whether the groups before `groups` and the columns before `columns` may be loaded.
    fn covers<S: Simd>(self, groups: usize, columns: usize) -> bool;

    /// `N` adjacent columns of a group, from `column` on.
    ///
    /// # Safety
    /// The window [covers](Self::covers) the group and the columns.
    unsafe fn load<S: Simd, const N: usize>(
        self,
        simd: S,
        column: usize,
        group: usize,
    ) -> [Lanes<S>; N];
}

/// Cells whose rows are equally far apart.
pub(super) trait ArrayCells: Cells {
    /// Whether the cells of a row are adjacent.
    const IS_ROW_MAJOR: bool;

    /// So many `rows`, from `first` on and `spacing` apart, as a window of their own. Not for a
    /// column-major window, whose loads take the rows to be adjacent.
    fn every(self, first: usize, spacing: usize, rows: usize) -> Self;
}

/// Feeds part of `array` to `sink`. The last row fills up the last vector.
#[inline(always)]
pub(super) fn read<S: Simd>(
    simd: S,
    array: &Strided<'_>,
    rows: Range<usize>,
    columns: Range<usize>,
    sink: &mut impl Sink<S>,
) {
    match array {
        Strided::F64(view) => Window::new(view, rows, columns).read(simd, sink),
        Strided::F32(view) => Window::new(view, rows, columns).read(simd, sink),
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
            sink.take(simd, Known::<F, { layout::COLUMN_MAJOR }>(self), 0..done);
        } else if self.column_stride == 1 {
            sink.take(simd, Known::<F, { layout::ROW_MAJOR }>(self), 0..done);
        } else {
            done = 0;
        }
        let rest = done..self.rows.div_ceil(S::F64_LANES);
        if !rest.is_empty() {
            sink.take(simd, Known::<F, { layout::ANY }>(self), rest);
        }
    }
}

#[derive(Clone, Copy)]
struct Known<F, const LAYOUT: u8>(Window<F>);

impl<F: Copy + Into<f64>, const LAYOUT: u8> Cells for Known<F, LAYOUT> {
    #[inline(always)]
    fn covers<S: Simd>(self, groups: usize, columns: usize) -> bool {
        let held = match LAYOUT {
            layout::ANY => self.0.rows.div_ceil(S::F64_LANES),
            _ => self.0.rows / S::F64_LANES,
        };
        groups <= held && columns <= self.0.columns
    }

    #[inline(always)]
    unsafe fn load<S: Simd, const N: usize>(
        self,
        simd: S,
        column: usize,
        group: usize,
    ) -> [Lanes<S>; N] {
        let (Self(window), top) = (self, group * S::F64_LANES);

        let address = |row: usize, column: usize| {
            window.corner.wrapping_offset(match LAYOUT {
                layout::COLUMN_MAJOR => row as isize + column as isize * window.column_stride,
                layout::ROW_MAJOR => row as isize * window.row_stride + column as isize,
                _ => {
                    row.min(window.rows - 1) as isize * window.row_stride
                        + column as isize * window.column_stride
                }
            })
        };
        // SAFETY: the window is inside the view, and covers the group, whose rows are whole or clamped.
        unsafe {
            gather(
                simd,
                Self::IS_ROW_MAJOR,
                #[inline(always)]
                |i, j| address(top + i, column + j),
            )
        }
    }
}

impl<F: Copy + Into<f64>, const LAYOUT: u8> ArrayCells for Known<F, LAYOUT> {
    const IS_ROW_MAJOR: bool = LAYOUT == layout::ROW_MAJOR;

    #[inline(always)]
    fn every(self, first: usize, spacing: usize, rows: usize) -> Self {
        let Self(window) = self;
        assert!(LAYOUT != layout::COLUMN_MAJOR && first + (rows - 1) * spacing < window.rows);
        Self(Window {
            corner: window
                .corner
                .wrapping_offset(first as isize * window.row_stride),
            row_stride: window.row_stride * spacing as isize,
            rows,
            ..window
        })
    }
}

/// `N` vectors, whose lane `i` of vector `j` is the cell at `address(i, j)`.
///
/// # Safety
/// Each such cell may be read. If `is_row_major`, those of one lane are adjacent.
#[inline(always)]
#[allow(unused_mut, unused_variables, reason = "only x86 has a quicker way")]
pub(super) unsafe fn gather<S: Simd, F: Copy + Into<f64>, const N: usize>(
    simd: S,
    is_row_major: bool,
    address: impl Fn(usize, usize) -> *const F,
) -> [Lanes<S>; N] {
    // SAFETY: the caller vouches for the cell.
    let cell = |i: usize, j: usize| widen(unsafe { *address(i, j) });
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
    if is_row_major
        && size_of::<F>() == size_of::<f64>()
        && let Some(avx) = super::transpose::avx(simd)
    {
        for (pair, j) in vectors.as_chunks_mut().0.iter_mut().zip((0..).step_by(2)) {
            // SAFETY: as above; the two cells are adjacent, and `F` is `f64`.
            super::transpose::two_columns(
                avx,
                pair,
                #[inline(always)]
                |i| unsafe {
                    address(i, j)
                        .cast::<std::arch::x86_64::__m128d>()
                        .read_unaligned()
                },
            );
        }
    }
    vectors
}
