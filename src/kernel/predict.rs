//! A matrix times a vector, straight from the user's array.

use std::ops::Range;

use pulp::{Simd, WithSimd};

use super::arch::Arch;
use super::lanes::{Lanes, MAX_LANES, Real, unrolled};
use super::prefetch::{Prefetch, Trickle};
use super::read::{Sink, read};
use super::values::Values;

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
    (level, terms): (f64, &[Term]),
    out: &mut [f64],
    upcoming: &mut Prefetch,
) {
    let out = &mut out[..rows.len().next_multiple_of(MAX_LANES)];
    arch.dispatch(Predict {
        x,
        rows,
        level,
        terms,
        out,
        upcoming,
    });
}

struct Predict<'a, 'v> {
    x: &'a Values<'v>,
    rows: Range<usize>,
    level: f64,
    terms: &'a [Term],
    out: &'a mut [f64],
    upcoming: &'a mut Prefetch,
}

impl WithSimd for Predict<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        self.out.fill(self.level);
        read(
            simd,
            self.x,
            self.rows.clone(),
            0..self.terms.len(),
            &mut self,
        );
    }
}

impl<S: Simd> Sink<S> for Predict<'_, '_> {
    #[inline(always)]
    fn strip<const N: usize>(
        &mut self,
        simd: S,
        column: usize,
        groups: Range<usize>,
        load: impl Fn(usize) -> [Lanes<S>; N],
    ) {
        let upcoming = self.upcoming.spread::<N>(groups.len());
        let plain = &self.terms[column..][..N];
        let terms: [_; N] = unrolled(
            #[inline(always)]
            |j| Term {
                anchor: Lanes::splat(simd, plain[j].anchor),
                slope: Lanes::splat(simd, plain[j].slope),
            },
        );
        let sums = &mut S::as_mut_simd_f64s(self.out).0[..groups.end];
        // Subtracting zero changes no bit, but takes a third of the arithmetic.
        if plain.iter().all(|term| term.anchor == 0.0) {
            add_terms(
                simd,
                sums,
                groups,
                upcoming,
                load,
                #[inline(always)]
                |j, sum, x| sum + x * terms[j].slope,
            );
        } else {
            add_terms(
                simd,
                sums,
                groups,
                upcoming,
                load,
                #[inline(always)]
                |j, sum, x| terms[j].add_to(sum, x),
            );
        }
    }
}

#[inline(always)]
fn add_terms<S: Simd, const N: usize>(
    simd: S,
    sums: &mut [S::f64s],
    groups: Range<usize>,
    mut upcoming: Trickle<N>,
    load: impl Fn(usize) -> [Lanes<S>; N],
    add: impl Fn(usize, Lanes<S>, Lanes<S>) -> Lanes<S>,
) {
    for group in groups {
        upcoming.turn();
        let mut sum = Lanes(simd, sums[group]);
        for (j, x) in load(group).into_iter().enumerate() {
            sum = add(j, sum, x);
        }
        sums[group] = sum.1;
    }
}
