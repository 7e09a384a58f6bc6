//! Double-double arithmetic: about 32 digits from pairs of `f64`.

use std::ops::{Add, Mul, Neg, Sub};

use super::lanes::Real;

/// The unevaluated sum `hi + lo`, with `lo` far the smaller.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Double<T = f64> {
    pub hi: T,
    pub lo: T,
}

impl<T: Real> Double<T> {
    /// `a + b` exactly (Knuth's two-sum).
    #[inline(always)]
    pub fn sum(a: T, b: T) -> Self {
        let hi = a + b;
        let b_part = hi - a;
        Self {
            hi,
            lo: (a - (hi - b_part)) + (b - b_part),
        }
    }

    /// The same number, with `hi` the nearest `f64` to it.
    #[inline(always)]
    pub fn normalized(self) -> Self {
        Self::sum(self.hi, self.lo)
    }

    /// `self + other`, not normalised: the quicker form for a running sum.
    #[inline(always)]
    pub fn accumulate(self, other: Self) -> Self {
        let sum = Self::sum(self.hi, other.hi);
        Self {
            hi: sum.hi,
            lo: self.lo + (sum.lo + other.lo),
        }
    }

    /// `self + a * b`, not normalised. It is a two-sum in which one fused step recovers the
    /// rounding of the product and of the sum together.
    #[inline(always)]
    pub fn add_product(self, a: Self, b: Self) -> Self {
        let hi = self.hi + a.hi * b.hi;
        let product_part = hi - self.hi;
        let from_self = self.hi - (hi - product_part);
        let from_product = a.hi.fused_add(b.hi, product_part.negated());
        let cross_terms = a.lo.fused_add(b.hi, a.hi.fused_add(b.lo, from_product));
        Self {
            hi,
            lo: self.lo + (from_self + cross_terms),
        }
    }
}

impl<T: Real> Mul<T> for Double<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        let hi = self.hi * factor;
        Self {
            hi,
            lo: self
                .lo
                .fused_add(factor, self.hi.fused_add(factor, hi.negated())),
        }
    }
}

impl<T: Real> Add for Double<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.accumulate(other).normalized()
    }
}

impl<T: Real> Neg for Double<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self {
            hi: self.hi.negated(),
            lo: self.lo.negated(),
        }
    }
}

impl<T: Real> Sub for Double<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Double {
    /// The nearest `f64`.
    pub fn value(self) -> f64 {
        self.hi + self.lo
    }
}

impl From<f64> for Double {
    fn from(hi: f64) -> Self {
        Self { hi, lo: 0.0 }
    }
}
