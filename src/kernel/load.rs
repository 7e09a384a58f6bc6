//! Copies the user's values into a block, scaled, shifted and weighted in the same sweep.

use std::ops::Range;

use pulp::{Simd, WithSimd};

use super::block::{Affine, Block};
use super::lanes::{Lanes, MAX_LANES, unrolled};
use super::prefetch::Prefetch;
use super::read::{ArrayCells, Cells, Sink, read};
use super::separate_rows::SeparateRows;
use super::source::{Source, Store, transpose};
use super::strided::Strided;
use super::tuning::STRIP_COLUMNS;
use super::values::Values;
use crate::linalg::arch::{Arch, vectorized};

impl Block {
    /// Fills the columns from `first` on with those of `from`, each through its map and, if
    /// `weighted`, times this block's column 0. It leaves the padding to [`Block::clear_padding`].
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
        let (rows, columns) = (top..top + self.rows(), left..left + maps.len());
        let mut load = Load {
            block: self,
            first,
            maps,
            weighted,
            upcoming,
        };
        let part = match values {
            Values::Array(array) => return load.array(arch, array, rows, columns),
            Values::Filled(part) => part,
        };
        let (store, rows, columns) = part.locate(rows, columns);
        match store {
            Store::Rows64(all) => load.separate_rows(arch, all, rows, columns),
            Store::Rows32(all) => load.separate_rows(arch, all, rows, columns),
            Store::Columns(source) => load.columns(arch, source, rows, columns),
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

/// Where loaded columns go, and what is done to them.
struct Load<'a> {
    block: &'a mut Block,
    first: usize,
    maps: &'a [Affine],
    weighted: bool,
    upcoming: &'a mut Prefetch,
}

impl Load<'_> {
    fn array(
        &mut self,
        arch: Arch,
        array: &Strided<'_>,
        rows: Range<usize>,
        columns: Range<usize>,
    ) {
        self.run(arch, (array, rows, columns));
    }

    fn separate_rows<F: Copy + Into<f64>>(
        &mut self,
        arch: Arch,
        all: &[Vec<F>],
        rows: Range<usize>,
        columns: Range<usize>,
    ) {
        if rows.len().is_multiple_of(MAX_LANES) {
            return self.run(arch, SeparateRows::new(all, rows, columns));
        }
        // Only the last block of a pass can end within a vector.
        let (cells, stride) = self.block.cells_mut(self.first);
        transpose(&all[rows], columns, cells, stride);
        (0..self.maps.len()).for_each(|j| self.map_in_place(arch, j));
    }

    fn columns(
        &mut self,
        arch: Arch,
        source: &dyn Source,
        rows: Range<usize>,
        columns: Range<usize>,
    ) {
        for (j, column) in columns.enumerate() {
            if let Some(array) = source.array(column) {
                let mut one = Load {
                    block: self.block,
                    first: self.first + j,
                    maps: &self.maps[j..=j],
                    weighted: self.weighted,
                    upcoming: self.upcoming,
                };
                one.array(arch, &array, rows.clone(), 0..1);
            } else {
                let (cells, stride) = self.block.cells_mut(self.first + j);
                source.fill(rows.clone(), column..column + 1, cells, stride);
                self.upcoming.step();
                self.map_in_place(arch, j);
            }
        }
    }

    fn run(&mut self, arch: Arch, from: impl Feed) {
        match self.weighted {
            true => arch.dispatch(Job(Strips::<true>(self), from)),
            false => arch.dispatch(Job(Strips::<false>(self), from)),
        }
    }

    /// Maps and weights a column that holds the user's values already.
    fn map_in_place(&mut self, arch: Arch, j: usize) {
        let (Affine { scale, origin }, weighted) = (self.maps[j], self.weighted);
        vectorized(
            arch,
            #[inline(always)]
            || match weighted {
                false => (self.block.col_mut(self.first + j).iter_mut())
                    .for_each(|x| *x = *x * scale - origin),
                true => {
                    let [weights, column] = self.block.pair_mut(0, self.first + j);
                    (column.iter_mut().zip(weights))
                        .for_each(|(x, w)| *x = (*x * scale - origin) * *w);
                }
            },
        );
    }
}

/// Cells that can be loaded as vectors.
trait Feed {
    fn feed<S: Simd, const WEIGHTED: bool>(self, simd: S, strips: &mut Strips<'_, '_, WEIGHTED>);
}

impl Feed for (&Strided<'_>, Range<usize>, Range<usize>) {
    #[inline(always)]
    fn feed<S: Simd, const WEIGHTED: bool>(self, simd: S, strips: &mut Strips<'_, '_, WEIGHTED>) {
        read(simd, self.0, self.1, self.2, strips);
    }
}

impl<F: Copy + Into<f64>> Feed for SeparateRows<'_, F> {
    #[inline(always)]
    fn feed<S: Simd, const WEIGHTED: bool>(self, simd: S, strips: &mut Strips<'_, '_, WEIGHTED>) {
        strips.all(simd, self, 0..strips.0.block.rows() / S::F64_LANES);
    }
}

struct Job<'a, 'b, T, const WEIGHTED: bool>(Strips<'a, 'b, WEIGHTED>, T);

impl<T: Feed, const WEIGHTED: bool> WithSimd for Job<'_, '_, T, WEIGHTED> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        self.1.feed(simd, &mut self.0);
    }
}

/// A load under way, a few columns at a time.
struct Strips<'a, 'b, const WEIGHTED: bool>(&'a mut Load<'b>);

impl<S: Simd, const WEIGHTED: bool> Sink<S> for Strips<'_, '_, WEIGHTED> {
    #[inline(always)]
    fn take<C: ArrayCells>(&mut self, simd: S, cells: C, groups: Range<usize>) {
        self.all(simd, cells, groups);
    }
}

impl<const WEIGHTED: bool> Strips<'_, '_, WEIGHTED> {
    #[inline(always)]
    fn all<S: Simd>(&mut self, simd: S, cells: impl Cells, groups: Range<usize>) {
        let columns = self.0.maps.len();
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

    #[inline(always)]
    fn strip<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        cells: impl Cells,
        column: usize,
        groups: Range<usize>,
    ) {
        assert!(cells.covers::<S>(groups.end, column + N));
        let mut upcoming = self.0.upcoming.spread::<N>(groups.len());
        let maps = &self.0.maps[column..][..N];
        let scales: [_; N] = unrolled(
            #[inline(always)]
            |j| Lanes::splat(simd, maps[j].scale),
        );
        let shifts: [_; N] = unrolled(
            #[inline(always)]
            |j| Lanes::splat(simd, -maps[j].origin),
        );

        let (block, stride) = self.0.block.cells_mut(0);
        let (vectors, stride) = (S::as_mut_simd_f64s(block).0, stride / S::F64_LANES);
        let (before, mut rest) = vectors.split_at_mut((self.0.first + column) * stride);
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
