//! A cache-sized block of rows, packed column by column: the one layout that the kernels read.

use pulp::Simd;

use super::lanes::MAX_LANES;
use crate::linalg::memory::zeros;

/// The map `x ↦ x * scale - origin`. The scale is a power of two, so only the shift rounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Affine {
    pub scale: f64,
    pub origin: f64,
}

impl Affine {
    pub const IDENTITY: Self = Self {
        scale: 1.0,
        origin: 0.0,
    };
}

/// Columns of equal length, padded with zeros to whole vectors.
pub(crate) struct Block {
    data: Vec<f64>,
    /// Where the first column starts: on a cache line.
    start: usize,
    stride: usize,
    rows: usize,
    cols: usize,
}

impl Block {
    pub fn new(max_rows: usize, cols: usize) -> Self {
        // An odd number of cache lines a column keeps the columns in different cache sets.
        let stride = (max_rows.div_ceil(MAX_LANES) | 1) * MAX_LANES;
        let data: Vec<f64> = zeros(stride * cols + MAX_LANES);
        let start = data
            .as_ptr()
            .align_offset(MAX_LANES * size_of::<f64>())
            .min(MAX_LANES);
        Self {
            data,
            start,
            stride,
            rows: 0,
            cols,
        }
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub fn cols(&self) -> usize {
        self.cols
    }

    pub fn set_rows(&mut self, rows: usize) {
        assert!(rows <= self.stride);
        self.rows = rows;
    }

    #[inline(always)]
    fn padded_rows(&self) -> usize {
        self.rows.next_multiple_of(MAX_LANES)
    }

    /// Column `j` with its padding.
    #[inline(always)]
    pub fn col(&self, j: usize) -> &[f64] {
        &self.data[self.start + j * self.stride..][..self.padded_rows()]
    }

    #[inline(always)]
    pub fn col_mut(&mut self, j: usize) -> &mut [f64] {
        let len = self.padded_rows();
        &mut self.data[self.start + j * self.stride..][..len]
    }

    #[inline(always)]
    pub(super) fn vectors<S: Simd>(&self, j: usize) -> &[S::f64s] {
        S::as_simd_f64s(self.col(j)).0
    }

    #[inline(always)]
    pub(super) fn vectors_mut<S: Simd>(&mut self, j: usize) -> &mut [S::f64s] {
        S::as_mut_simd_f64s(self.col_mut(j)).0
    }

    /// Two different columns, both to change.
    #[inline(always)]
    pub fn pair_mut(&mut self, a: usize, b: usize) -> [&mut [f64]; 2] {
        let range = |j: usize| {
            self.start + j * self.stride..self.start + j * self.stride + self.padded_rows()
        };
        let ranges = [range(a), range(b)];
        self.data
            .get_disjoint_mut(ranges)
            .expect("the columns differ")
    }

    /// The cells from column `first` on, and how far apart the columns are.
    #[inline(always)]
    pub(super) fn cells_mut(&mut self, first: usize) -> (&mut [f64], usize) {
        (
            &mut self.data[self.start + first * self.stride..],
            self.stride,
        )
    }

    pub fn clear_row(&mut self, row: usize) {
        for j in 0..self.cols {
            self.data[self.start + j * self.stride + row] = 0.0;
        }
    }

    pub fn clear_padding(&mut self) {
        (self.rows..self.padded_rows()).for_each(|row| self.clear_row(row));
    }
}
