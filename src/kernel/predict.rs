//! The product of a matrix and a vector, for prediction. It reads the user's array in place.

use std::ops::Range;

use ndarray::{ArrayView2, ShapeBuilder};
use pulp::bytemuck::cast_slice;
use pulp::{Simd, WithSimd};

use super::lanes::{Lanes, MAX_LANES, Real, unrolled};
use super::read::{ArrayCells, Cells, Sink, read};
use super::strided::Strided;
use super::tuning::{
    FILLED_CELLS, MIN_FILLED_ROWS, MIN_RUN_COLUMNS, RUN_VECTORS, STREAMS, TILE_VECTORS,
};
use super::values::Values;
use crate::linalg::arch::Arch;

/// One column's share of a prediction: `(x - anchor) * slope`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Term<T = f64> {
    pub anchor: T,
    pub slope: T,
}

impl<T: Real> Term<T> {
    /// Nothing is fused and terms are added in order, so a prediction has the same bits on every
    /// CPU, in every layout, alone or in a batch.
    #[inline(always)]
    pub fn add_to(self, sum: T, x: T) -> T {
        sum + (x - self.anchor) * self.slope
    }
}

/// Writes `level` plus the terms of each of `rows` to `out`, which must hold whole vectors.
pub(crate) fn predict_rows(
    arch: Arch,
    x: &Values<'_>,
    rows: Range<usize>,
    plane: (f64, &[Term]),
    out: &mut [f64],
) {
    let part = match x {
        Values::Array(array) => return predict_array(arch, array, rows, plane, out),
        Values::Filled(part) => part,
    };
    let width = plane.1.len();
    let height = (FILLED_CELLS / width.max(1))
        .max(MIN_FILLED_ROWS)
        .min(rows.len())
        .max(1)
        .next_multiple_of(MAX_LANES);
    let mut cells = vec![0.0; height * width];
    for (top, out) in rows.clone().step_by(height).zip(out.chunks_mut(height)) {
        let bottom = rows.end.min(top + height);
        part.fill(top..bottom, 0..width, &mut cells, height);
        let filled = ArrayView2::from_shape((height, width).f(), &cells).expect("whole columns");
        predict_array(arch, &Strided::F64(filled), 0..bottom - top, plane, out);
    }
}

fn predict_array(
    arch: Arch,
    x: &Strided<'_>,
    rows: Range<usize>,
    (level, terms): (f64, &[Term]),
    out: &mut [f64],
) {
    let out = &mut out[..rows.len().next_multiple_of(MAX_LANES)];
    // Subtracting zero changes no bit, but takes a third of the arithmetic.
    if terms.iter().all(|term| term.anchor == 0.0) {
        arch.dispatch(Predict::<false> {
            x,
            rows,
            level,
            terms,
            out,
        });
    } else {
        arch.dispatch(Predict::<true> {
            x,
            rows,
            level,
            terms,
            out,
        });
    }
}

struct Predict<'a, 'v, const ANCHORED: bool> {
    x: &'a Strided<'v>,
    rows: Range<usize>,
    level: f64,
    terms: &'a [Term],
    out: &'a mut [f64],
}

impl<const ANCHORED: bool> WithSimd for Predict<'_, '_, ANCHORED> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        read(
            simd,
            self.x,
            self.rows.clone(),
            0..self.terms.len(),
            &mut self,
        );
    }
}

impl<S: Simd, const ANCHORED: bool> Sink<S> for Predict<'_, '_, ANCHORED> {
    #[inline(always)]
    fn take<C: ArrayCells>(&mut self, simd: S, cells: C, mut groups: Range<usize>) {
        let width = self.terms.len();
        assert!(cells.covers::<S>(groups.end, width));
        if C::IS_ROW_MAJOR && width >= MIN_RUN_COLUMNS && groups.len() >= RUN_VECTORS {
            groups.start += self.take_runs(simd, cells, groups.clone());
        }
        let together = if C::IS_ROW_MAJOR {
            width.max(1)
        } else {
            STREAMS
        };
        let whole = groups.end - groups.len() % TILE_VECTORS;
        for left in (0..width.max(1)).step_by(together) {
            let columns = left..width.min(left + together);
            for group in (groups.start..whole).step_by(TILE_VECTORS) {
                // SAFETY: these are among the groups and the columns that were checked above.
                unsafe { self.tile::<S, TILE_VECTORS>(simd, cells, group, columns.clone()) };
            }
            for group in whole..groups.end {
                // SAFETY: as are these.
                unsafe { self.tile::<S, 1>(simd, cells, group, columns.clone()) };
            }
        }
    }
}

impl<const ANCHORED: bool> Predict<'_, '_, ANCHORED> {
    /// Gives each lane a run of rows of its own, and says how many of `groups` that took.
    ///
    /// Several long streams draw half as much again from memory as one does, even with prefetching.
    #[inline(always)]
    fn take_runs<S: Simd>(
        &mut self,
        simd: S,
        cells: impl ArrayCells,
        groups: Range<usize>,
    ) -> usize {
        // An odd length keeps the streams in different sets of the cache.
        let (top, run) = (
            groups.start * S::F64_LANES,
            (groups.len() / RUN_VECTORS - 1) | 1,
        );
        for row in top..top + run {
            let mut sums = [Lanes::splat(simd, self.level); RUN_VECTORS];
            let (lanes, width) = (
                cells.every(row, run, RUN_VECTORS * S::F64_LANES),
                self.terms.len(),
            );
            assert!(lanes.covers::<S>(RUN_VECTORS, width));
            // SAFETY: just checked.
            unsafe { self.add_terms(simd, lanes, 0, 0..width, &mut sums) };
            for (lane, &sum) in cast_slice(&sums.map(|sum| sum.1)).iter().enumerate() {
                self.out[row + lane * run] = sum;
            }
        }
        run * RUN_VECTORS
    }

    /// Adds the terms of `columns` to the output of `N` groups of rows.
    ///
    /// # Safety
    /// `cells` covers those groups and columns.
    #[inline(always)]
    unsafe fn tile<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        cells: impl Cells,
        group: usize,
        columns: Range<usize>,
    ) {
        let mut sums = [Lanes::splat(simd, self.level); N];
        if columns.start > 0 {
            let out = &S::as_simd_f64s(self.out).0[group..][..N];
            sums = unrolled(
                #[inline(always)]
                |v| Lanes(simd, out[v]),
            );
        }
        // SAFETY: the caller has checked them.
        unsafe { self.add_terms(simd, cells, group, columns, &mut sums) };
        for (out, sum) in S::as_mut_simd_f64s(self.out).0[group..][..N]
            .iter_mut()
            .zip(sums)
        {
            *out = sum.1;
        }
    }

    /// # Safety
    /// As for [`Self::tile`].
    #[inline(always)]
    unsafe fn add_terms<S: Simd, const N: usize>(
        &self,
        simd: S,
        cells: impl Cells,
        group: usize,
        columns: Range<usize>,
        sums: &mut [Lanes<S>; N],
    ) {
        let (pairs, odd) = self.terms[columns.clone()].as_chunks::<2>();
        for (index, pair) in pairs.iter().enumerate() {
            // SAFETY: the pair is among the columns that the caller checked, for these groups.
            unsafe { Self::add(simd, cells, (group, columns.start + 2 * index), pair, sums) };
        }
        if let &[term] = odd {
            // SAFETY: as is the last column.
            unsafe { Self::add(simd, cells, (group, columns.end - 1), &[term], sums) };
        }
    }

    /// # Safety
    /// `cells` covers `N` groups from `group` on, and `TERMS` columns from `column` on.
    #[inline(always)]
    unsafe fn add<S: Simd, const N: usize, const TERMS: usize>(
        simd: S,
        cells: impl Cells,
        (group, column): (usize, usize),
        terms: &[Term; TERMS],
        sums: &mut [Lanes<S>; N],
    ) {
        for (v, sum) in sums.iter_mut().enumerate() {
            // SAFETY: the caller has checked the groups and the columns.
            let vectors = unsafe { cells.load::<S, TERMS>(simd, column, group + v) };
            for (x, term) in vectors.into_iter().zip(terms) {
                let (anchor, slope) = (
                    Lanes::splat(simd, term.anchor),
                    Lanes::splat(simd, term.slope),
                );
                *sum = if ANCHORED {
                    Term { anchor, slope }.add_to(*sum, x)
                } else {
                    *sum + x * slope
                };
            }
        }
    }
}
