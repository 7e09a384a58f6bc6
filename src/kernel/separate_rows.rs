//! Loads a list of rows, each in an allocation of its own, as `read.rs` loads an array.

use std::ops::Range;

use pulp::Simd;

use super::lanes::Lanes;
use super::prefetch::hint;
use super::read::{Cells, gather};

/// How far ahead rows are prefetched. They may lie anywhere, so the hardware cannot guess them.
const ROWS_AHEAD: usize = 256;

/// Some rows and columns of a list.
#[derive(Clone, Copy)]
pub(super) struct SeparateRows<'a, F> {
    /// Each is long enough for the columns.
    rows: &'a [Vec<F>],
    /// The rows to prefetch meanwhile, as many.
    later: &'a [Vec<F>],
    left: usize,
    columns: usize,
}

impl<'a, F> SeparateRows<'a, F> {
    pub fn new(all: &'a [Vec<F>], rows: Range<usize>, columns: Range<usize>) -> Self {
        let (later, rows) = (rows.start + ROWS_AHEAD..rows.end + ROWS_AHEAD, &all[rows]);
        assert!(rows.iter().all(|row| columns.end <= row.len()));
        Self {
            rows,
            later: all.get(later).unwrap_or(rows),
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
        for row in &self.later[top..][..S::F64_LANES] {
            hint::<true>(row.as_ptr().wrapping_add(left + N / 2).addr());
        }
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
