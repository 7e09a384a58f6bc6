//! A cache-sized block of rows, packed column by column: the one layout that the kernels read.

use std::ops::Range;

use pulp::{Simd, WithSimd};

use super::lanes::{Lanes, MAX_LANES, unrolled};
use super::prefetch::Prefetch;
use super::read::{Cells, STRIP_COLUMNS, Sink, read};
use super::values::{Strided, Values};
use crate::linalg::{
    arch::{Arch, vectorized},
    memory::zeros,
};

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

    pub fn clear_row(&mut self, row: usize) {
        for j in 0..self.cols {
            self.data[self.start + j * self.stride + row] = 0.0;
        }
    }

    pub fn clear_padding(&mut self) {
        (self.rows..self.padded_rows()).for_each(|row| self.clear_row(row));
    }

    /// Fills the columns from `first` on with those of `from`, each through its map and, if
    /// `weighted`, times this block's column 0. It leaves the padding to [`Self::clear_padding`].
    pub fn load(
        &mut self,
        arch: Arch,
        first: usize,
        from: Mapped<'_, '_>,
        weighted: bool,
        upcoming: &mut Prefetch,
    ) {
        let Mapped {
            values,
            top,
            left,
            maps,
        } = from;
        let (rows, columns) = (top..top + self.rows, left..left + maps.len());
        let array = match values {
            Values::Array(array) => array,
            Values::Filled(part) => {
                let cells = &mut self.data[self.start + first * self.stride..];
                part.fill(rows, columns, cells, self.stride);
                return self.map_in_place(arch, first, maps, weighted, upcoming);
            }
        };
        let (block, window) = (self, (array, rows, columns));
        if weighted {
            arch.dispatch(Load::<true> {
                block,
                first,
                window,
                maps,
                upcoming,
            });
        } else {
            arch.dispatch(Load::<false> {
                block,
                first,
                window,
                maps,
                upcoming,
            });
        }
    }

    fn map_in_place(
        &mut self,
        arch: Arch,
        first: usize,
        maps: &[Affine],
        weighted: bool,
        upcoming: &mut Prefetch,
    ) {
        for (j, &Affine { scale, origin }) in (first..).zip(maps) {
            if (j - first).is_multiple_of(STRIP_COLUMNS) {
                upcoming.step();
            }
            vectorized(
                arch,
                #[inline(always)]
                || match weighted {
                    false => self
                        .col_mut(j)
                        .iter_mut()
                        .for_each(|x| *x = *x * scale - origin),
                    true => {
                        let [weights, column] = self.pair_mut(0, j);
                        column
                            .iter_mut()
                            .zip(weights)
                            .for_each(|(x, w)| *x = (*x * scale - origin) * *w);
                    }
                },
            );
        }
    }
}

/// Adjacent columns of a matrix, from some row down, with a map for each.
pub(crate) struct Mapped<'a, 'v> {
    pub values: &'a Values<'v>,
    pub top: usize,
    pub left: usize,
    pub maps: &'a [Affine],
}

struct Load<'a, 'v, const WEIGHTED: bool> {
    block: &'a mut Block,
    first: usize,
    /// The array, and its rows and columns to load.
    window: (&'a Strided<'v>, Range<usize>, Range<usize>),
    maps: &'a [Affine],
    upcoming: &'a mut Prefetch,
}

impl<const WEIGHTED: bool> WithSimd for Load<'_, '_, WEIGHTED> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let (array, rows, columns) = self.window.clone();
        read(simd, array, rows, columns, &mut self);
    }
}

impl<S: Simd, const WEIGHTED: bool> Sink<S> for Load<'_, '_, WEIGHTED> {
    #[inline(always)]
    fn take<C: Cells>(&mut self, simd: S, cells: C, groups: Range<usize>) {
        let columns = self.maps.len();
        let whole = columns - columns % STRIP_COLUMNS;
        for column in (0..whole).step_by(STRIP_COLUMNS) {
            self.strip::<S, STRIP_COLUMNS>(simd, cells, column, groups.clone());
        }
        match columns - whole {
            0 => {}
            1 => self.strip::<S, 1>(simd, cells, whole, groups),
            2 => self.strip::<S, 2>(simd, cells, whole, groups),
            _ => self.strip::<S, 3>(simd, cells, whole, groups),
        }
    }
}

impl<const WEIGHTED: bool> Load<'_, '_, WEIGHTED> {
    #[inline(always)]
    fn strip<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        cells: impl Cells,
        column: usize,
        groups: Range<usize>,
    ) {
        assert!(cells.covers::<S>(groups.end, column + N));
        let mut upcoming = self.upcoming.spread::<N>(groups.len());
        let maps = &self.maps[column..][..N];
        let scales: [_; N] = unrolled(
            #[inline(always)]
            |j| Lanes::splat(simd, maps[j].scale),
        );
        let shifts: [_; N] = unrolled(
            #[inline(always)]
            |j| Lanes::splat(simd, -maps[j].origin),
        );

        let stride = self.block.stride / S::F64_LANES;
        let vectors = S::as_mut_simd_f64s(&mut self.block.data[self.block.start..]).0;
        let (before, mut rest) = vectors.split_at_mut((self.first + column) * stride);
        let weights = if WEIGHTED { &before[..groups.end] } else { &[] };
        let mut columns: [&mut [S::f64s]; N] = std::array::from_fn(|_| Default::default());
        for slot in &mut columns {
            let column;
            (column, rest) = rest.split_at_mut(stride);
            *slot = &mut column[..groups.end];
        }
        for group in groups {
            upcoming.turn();
            // SAFETY: the groups and the columns were checked above.
            let values = unsafe { cells.load::<S, N>(simd, column, group) };
            for j in 0..N {
                let mapped = values[j].mul_add(scales[j], shifts[j]);
                columns[j][group] = if WEIGHTED {
                    mapped * Lanes(simd, weights[group])
                } else {
                    mapped
                }
                .1;
            }
        }
    }
}
