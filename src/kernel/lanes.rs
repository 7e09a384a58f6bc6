//! A vector of `f64` with ordinary operators, so that kernels read as their formulas.

use std::ops::{Add, Mul, Sub};

use pulp::{Simd, bytemuck};

/// The most `f64` lanes of any instruction set, and the `f64`s in a cache line.
pub(crate) const MAX_LANES: usize = 8;

/// What formulas need of a number, be it one `f64` or a vector of them.
pub(crate) trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    /// `self * factor + term`, rounded once.
    fn fused_add(self, factor: Self, term: Self) -> Self;
    fn negated(self) -> Self;
}

impl Real for f64 {
    #[inline(always)]
    fn fused_add(self, factor: Self, term: Self) -> Self {
        self.mul_add(factor, term)
    }

    #[inline(always)]
    fn negated(self) -> Self {
        -self
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(pub S, pub S::f64s);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: f64) -> Self {
        Self(simd, simd.splat_f64s(value))
    }

    #[inline(always)]
    pub fn from_fn(simd: S, mut lane: impl FnMut(usize) -> f64) -> Self {
        let mut vector = simd.splat_f64s(0.0);
        let slots: &mut [f64] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut vector));
        for (index, slot) in slots.iter_mut().enumerate() {
            *slot = lane(index);
        }
        Self(simd, vector)
    }

    /// `self * factor + term`, fused only where the hardware does it.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(self.0, self.0.mul_add_e_f64s(self.1, factor.1, term.1))
    }

    #[inline(always)]
    pub fn sum(self) -> f64 {
        self.0.reduce_sum_f64s(self.1)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd> $trait for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$instruction(self.1, other.1))
            }
        }
    };
}
operator!(Add, add, add_f64s);
operator!(Sub, sub, sub_f64s);
operator!(Mul, mul, mul_f64s);

impl<S: Simd> Real for Lanes<S> {
    #[inline(always)]
    fn fused_add(self, factor: Self, term: Self) -> Self {
        Self(self.0, self.0.mul_add_f64s(self.1, factor.1, term.1))
    }

    #[inline(always)]
    fn negated(self) -> Self {
        Self(self.0, self.0.neg_f64s(self.1))
    }
}

/// `[f(0), ..., f(N - 1)]`. Unlike `array::from_fn` it is always inlined, which keeps the
/// instruction set of the kernel that calls it.
#[inline(always)]
pub(crate) fn unrolled<T: Copy, const N: usize>(mut f: impl FnMut(usize) -> T) -> [T; N] {
    let mut items = [f(0); N];
    for (index, item) in items.iter_mut().enumerate().skip(1) {
        *item = f(index);
    }
    items
}
