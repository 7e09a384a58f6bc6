//! Rows to columns with AVX shuffles. The compiler's own way, a value at a time, takes twice as long.

use std::any::Any;
use std::arch::x86_64::{__m128d, __m256d};

use pulp::x86::{V3, V4};
use pulp::{Simd, bytemuck};

use super::lanes::Lanes;

/// The AVX2 that `simd` includes, if any. It is known at compile time.
#[inline(always)]
pub(super) fn avx<S: Simd>(simd: S) -> Option<V3> {
    let simd: &dyn Any = &simd;
    simd.downcast_ref::<V3>()
        .or(simd.downcast_ref::<V4>().map(|v4| &**v4))
        .copied()
}

/// Fills two vectors, of four lanes or more, from the pair of cells that each `row` has in them.
#[inline(always)]
pub(super) fn two_columns<S: Simd>(
    V3 { avx, .. }: V3,
    [left, right]: &mut [Lanes<S>; 2],
    row: impl Fn(usize) -> __m128d,
) {
    let left: &mut [[f64; 4]] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut left.1));
    let right: &mut [[f64; 4]] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut right.1));
    for quad in 0..left.len() {
        let top = 4 * quad;
        let even: __m256d = avx._mm256_set_m128d(row(top + 2), row(top));
        let odd: __m256d = avx._mm256_set_m128d(row(top + 3), row(top + 1));
        left[quad] = bytemuck::cast(avx._mm256_unpacklo_pd(even, odd));
        right[quad] = bytemuck::cast(avx._mm256_unpackhi_pd(even, odd));
    }
}
