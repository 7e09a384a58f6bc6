//! The small dense matrices between the kernels and LAPACK, and the vector algebra on them.
//!
//! They are always contiguous and column-major, the one layout that LAPACK cannot misread.

use std::ops::{Index, IndexMut};

use super::memory::{room_for, zeros};
use super::scaling::{exponent, power_of_two};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Matrix {
    rows: usize,
    cols: usize,
    data: Vec<f64>,
}

impl Matrix {
    pub fn zeros(rows: usize, cols: usize) -> Self {
        let data = zeros(rows * cols);
        Self { rows, cols, data }
    }

    pub fn from_fn(rows: usize, cols: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Self {
        let mut data = room_for(rows * cols);
        for j in 0..cols {
            data.extend((0..rows).map(|i| entry(i, j)));
        }
        Self { rows, cols, data }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    pub fn as_slice(&self) -> &[f64] {
        &self.data
    }

    pub fn as_mut_slice(&mut self) -> &mut [f64] {
        &mut self.data
    }

    #[inline]
    pub fn col(&self, j: usize) -> &[f64] {
        &self.data[j * self.rows..][..self.rows]
    }

    #[inline]
    pub fn col_mut(&mut self, j: usize) -> &mut [f64] {
        &mut self.data[j * self.rows..][..self.rows]
    }

    /// The columns before `j`, as one slice, and column `j` to change.
    pub fn split_at_col(&mut self, j: usize) -> (&[f64], &mut [f64]) {
        let (before, rest) = self.data.split_at_mut(j * self.rows);
        (before, &mut rest[..self.rows])
    }

    /// A copy of the listed columns, in that order.
    pub fn select<'a>(&self, columns: impl IntoIterator<Item = &'a usize>) -> Self {
        let columns = columns.into_iter();
        let mut selected = Self {
            rows: self.rows,
            cols: 0,
            data: room_for(self.rows * columns.size_hint().0),
        };
        for &j in columns {
            selected.data.extend_from_slice(self.col(j));
            selected.cols += 1;
        }
        selected
    }

    /// The block of `shape` that starts at `corner`, in this matrix's memory.
    pub fn crop(mut self, corner: (usize, usize), shape: (usize, usize)) -> Self {
        assert!(corner.0 + shape.0 <= self.rows && corner.1 + shape.1 <= self.cols);
        for j in 0..shape.1 {
            let start = (corner.1 + j) * self.rows + corner.0;
            self.data.copy_within(start..start + shape.0, j * shape.0);
        }
        (self.rows, self.cols) = shape;
        self.data.truncate(shape.0 * shape.1);
        self
    }

    pub fn clear_below_diagonal(&mut self) {
        for j in 0..self.cols.min(self.rows) {
            self.col_mut(j)[j + 1..].fill(0.0);
        }
    }

    /// Whether the first `cols` columns are zero below the diagonal.
    pub fn is_upper_triangular(&self, cols: usize) -> bool {
        (0..cols.min(self.rows)).all(|j| {
            self.col(j)[j + 1..]
                .iter()
                .fold(true, |all, &v| all & (v == 0.0))
        })
    }

    /// `v ← R⁻¹ v`, where `R` is the leading upper triangle of `v`'s size.
    #[inline]
    pub fn solve_upper(&self, v: &mut [f64]) {
        for j in (0..v.len()).rev() {
            let column = self.col(j);
            let solved = v[j] / column[j];
            v[j] = solved;
            add_scaled(&mut v[..j], -solved, column);
        }
    }

    /// `v ← R⁻ᵀ v`, likewise.
    #[inline]
    pub fn solve_upper_transposed(&self, v: &mut [f64]) {
        for j in 0..v.len() {
            let column = self.col(j);
            v[j] = (v[j] - dot(&v[..j], &column[..j])) / column[j];
        }
    }

    /// `v ← R v`, likewise.
    #[inline]
    pub fn multiply_upper(&self, v: &mut [f64]) {
        for j in 0..v.len() {
            let (column, factor) = (self.col(j), v[j]);
            add_scaled(&mut v[..j], factor, column);
            v[j] = factor * column[j];
        }
    }

    /// `v ← Rᵀ v`, likewise.
    #[inline]
    pub fn multiply_upper_transposed(&self, v: &mut [f64]) {
        for j in (0..v.len()).rev() {
            v[j] = dot(&v[..=j], &self.col(j)[..=j]);
        }
    }

    /// The inverse of a square upper triangle.
    pub fn invert_upper(&self) -> Self {
        let mut inverse = Self::zeros(self.cols, self.cols);
        for j in 0..self.cols {
            inverse[(j, j)] = 1.0;
            self.solve_upper(&mut inverse.col_mut(j)[..=j]);
        }
        inverse
    }

    pub fn column_norms(&self) -> Vec<f64> {
        (0..self.cols).map(|j| norm(self.col(j))).collect()
    }

    pub fn row_norms(&self) -> Vec<f64> {
        let mut squares = vec![0.0; self.rows];
        for j in 0..self.cols {
            for (square, entry) in squares.iter_mut().zip(self.col(j)) {
                *square += entry * entry;
            }
        }
        squares.into_iter().map(f64::sqrt).collect()
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    #[inline]
    fn index(&self, (i, j): (usize, usize)) -> &f64 {
        debug_assert!(i < self.rows);
        &self.data[j * self.rows + i]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline]
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut f64 {
        debug_assert!(i < self.rows);
        &mut self.data[j * self.rows + i]
    }
}

/// Independent partial sums in a dot product: enough to hide the latency of addition.
const PARTIAL_SUMS: usize = 8;

#[inline(always)]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    debug_assert_eq!(a.len(), b.len());
    let (a_chunks, a_rest) = a.as_chunks::<PARTIAL_SUMS>();
    let (b_chunks, b_rest) = b.as_chunks::<PARTIAL_SUMS>();
    let rest = a_rest
        .iter()
        .zip(b_rest)
        .fold(0.0, |sum, (a, b)| sum + a * b);
    if a_chunks.is_empty() {
        return rest;
    }
    let mut sums = [0.0; PARTIAL_SUMS];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..PARTIAL_SUMS {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let [a, b, c, d, e, f, g, h] = sums;
    ((a + c) + (e + g)) + ((b + d) + (f + h)) + rest
}

/// The Euclidean norm, for vectors whose squares are in range.
#[inline]
pub(crate) fn norm(v: &[f64]) -> f64 {
    dot(v, v).sqrt()
}

/// The Euclidean norm of a vector whose squares may be out of range.
pub(crate) fn safe_norm(v: &[f64]) -> f64 {
    let scale = power_of_two(-exponent(largest(v.iter().copied())));
    v.iter().map(|v| (v * scale).powi(2)).sum::<f64>().sqrt() / scale
}

/// `v += factor * other`, over the length of `v`.
#[inline(always)]
pub(crate) fn add_scaled(v: &mut [f64], factor: f64, other: &[f64]) {
    for (v, other) in v.iter_mut().zip(other) {
        *v += factor * other;
    }
}

#[inline]
pub(crate) fn scale(v: &mut [f64], factor: f64) {
    v.iter_mut().for_each(|v| *v *= factor);
}

/// The largest magnitude, passing over NaN.
#[inline(always)]
pub(crate) fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, |max, v| max.max(v.abs()))
}
