//! Loads a list of rows, each in an allocation of its own, as `read.rs` loads an array.

use std::ops::Range;

use pulp::Simd;

use super::lanes::Lanes;
use super::read::{Cells, gather};

/// Some rows and columns of a list.
#[derive(Clone, Copy)]
pub(super) struct SeparateRows<'a, F> {
    /// Each is long enough for the columns.
    rows: &'a [Vec<F>],
    left: usize,
    columns: usize,
}

impl<'a, F> SeparateRows<'a, F> {
    pub fn new(all: &'a [Vec<F>], rows: Range<usize>, columns: Range<usize>) -> Self {
        let rows = &all[rows];
        assert!(rows.iter().all(|row| columns.end <= row.len()));
        Self {
            rows,

            left: columns.start,
            columns: columns.len(),
        }
    }
}

impl<F: Copy + Into<f64>> Cells for SeparateRows<'_, F> {
    #[inline(always)]
    fn covers<S: Simd>(self, groups: usize, columns: usize) -> bool {
        groups <= self.rows.len() / S::F64_LANES && columns <= self.columns
    }

    #[inline(always)]
    unsafe fn load<S: Simd, const N: usize>(
        self,
        simd: S,
        column: usize,
        group: usize,
    ) -> [Lanes<S>; N] {
        let (top, left) = (group * S::F64_LANES, self.left + column);
        let rows = &self.rows[top..][..S::F64_LANES];
        // SAFETY: the caller has checked the columns against those that `new` checked in every row.
        unsafe {
            gather(
                simd,
                true,
                #[inline(always)]
                |i, j| rows[i].as_ptr().wrapping_add(left + j),
            )
        }
    }
}
