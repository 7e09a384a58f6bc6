//! Forward substitution on every row of a block at once.

use pulp::{Simd, WithSimd};

use super::block::Block;
use super::lanes::{Lanes, unrolled};
use super::tuning::WHITENED_VECTORS;
use crate::linalg::{arch::Arch, matrix::Matrix};

/// Replaces each row `z` of the columns after the first with `R⁻ᵀ (z - shifts)`.
pub(crate) fn whiten(arch: Arch, block: &mut Block, r: &Matrix, shifts: &[f64]) {
    arch.dispatch(Whiten { block, r, shifts });
}

struct Whiten<'a> {
    block: &'a mut Block,
    r: &'a Matrix,
    shifts: &'a [f64],
}

impl WithSimd for Whiten<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) {
        let groups = self.block.vectors::<S>(0).len();
        let whole = groups - groups % WHITENED_VECTORS;
        for top in (0..whole).step_by(WHITENED_VECTORS) {
            self.solve::<S, WHITENED_VECTORS>(simd, top);
        }
        for top in whole..groups {
            self.solve::<S, 1>(simd, top);
        }
    }
}

impl Whiten<'_> {
    #[inline(always)]
    fn solve<S: Simd, const N: usize>(&mut self, simd: S, top: usize) {
        for (j, &shift) in self.shifts.iter().enumerate() {
            let (column, own) = (self.r.col(j), &self.block.vectors::<S>(1 + j)[top..][..N]);
            let mut sums: [_; N] = unrolled(
                #[inline(always)]
                |v| Lanes(simd, own[v]) - Lanes::splat(simd, shift),
            );
            for (i, &entry) in column[..j].iter().enumerate() {
                let (entry, solved) = (
                    Lanes::splat(simd, -entry),
                    &self.block.vectors::<S>(1 + i)[top..][..N],
                );
                for v in 0..N {
                    sums[v] = Lanes(simd, solved[v]).mul_add(entry, sums[v]);
                }
            }
            let inverse = Lanes::splat(simd, column[j].recip());
            for (slot, sum) in self.block.vectors_mut::<S>(1 + j)[top..][..N]
                .iter_mut()
                .zip(sums)
            {
                *slot = (sum * inverse).1;
            }
        }
    }
}
