//! The sums of squares behind a score.

use pulp::{Simd, WithSimd};

use super::block::Block;
use super::double::Double;
use super::lanes::Lanes;
use super::pooling::Pooling;
use crate::linalg::{arch::Arch, matrix::largest};

/// Weighted sums over some rows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Squares {
    /// NaN if a weight is negative.
    pub weight: f64,
    /// That of `y`.
    pub mean: Double,
    /// About the mean.
    pub total: f64,
    pub residual: f64,
}

impl Squares {
    /// `block` holds weights, `y` and predictions, which `scale` brings to the units of `y`.
    pub fn of(arch: Arch, block: &Block, scale: f64, is_weighted: bool) -> Self {
        arch.dispatch(Sum {
            block,
            scale,
            is_weighted,
        })
    }

    pub fn merge(self, other: Self) -> Self {
        let (mean, between) = if self.weight > 0.0 && other.weight > 0.0 {
            let pooling = Pooling::new(self.weight, other.weight);
            let (mean, gap) = pooling.mean(self.mean, other.mean);
            (mean, pooling.gap_weight * gap * gap)
        } else {
            (
                if self.weight > 0.0 {
                    self.mean
                } else {
                    other.mean
                },
                0.0,
            )
        };
        Self {
            weight: self.weight + other.weight,
            mean,
            total: self.total + other.total + between,
            residual: self.residual + other.residual,
        }
    }
}

struct Sum<'a> {
    block: &'a Block,
    scale: f64,
    is_weighted: bool,
}

impl WithSimd for Sum<'_> {
    type Output = Squares;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Squares {
        let Self {
            block,
            scale,
            is_weighted,
        } = self;
        // A value of y as the origin leaves a constant target no spread at all. It is that of the
        // heaviest row, since a light one may lie far enough away to round the others off.
        let heaviest = if is_weighted {
            largest(block.col(0).iter().copied())
        } else {
            0.0
        };
        let row = block
            .col(0)
            .iter()
            .position(|&weight| weight > 0.0 && weight >= heaviest);
        let origin = row.map_or(0.0, |row| block.col(1)[row]);
        let (weights, y, predictions) = (
            block.vectors::<S>(0),
            block.vectors::<S>(1),
            block.vectors::<S>(2),
        );
        let (zero, from, scale) = (
            Lanes::splat(simd, 0.0),
            Lanes::splat(simd, origin),
            Lanes::splat(simd, -scale),
        );

        let (mut weight, mut least, mut rise, mut residual) = (zero, zero.1, zero, zero);
        for ((&w, &y), &prediction) in weights.iter().zip(y).zip(predictions) {
            let (w, y) = (Lanes(simd, w), Lanes(simd, y));
            let error = Lanes(simd, prediction).mul_add(scale, y);
            (weight, least) = (weight + w, simd.min_f64s(least, w.1));
            rise = w.mul_add(y - from, rise);
            residual = (w * error).mul_add(error, residual);
        }
        let weight = if simd.reduce_min_f64s(least) < 0.0 {
            f64::NAN
        } else {
            weight.sum()
        };
        let shift = if weight > 0.0 {
            rise.sum() / weight
        } else {
            0.0
        };

        let (to_mean, mut total) = (Lanes::splat(simd, shift), zero);
        for (&w, &y) in weights.iter().zip(y) {
            let deviation = Lanes(simd, y) - from - to_mean;
            total = (Lanes(simd, w) * deviation).mul_add(deviation, total);
        }
        Squares {
            weight,
            mean: Double {
                hi: origin,
                lo: shift,
            },
            total: total.sum(),
            residual: residual.sum(),
        }
    }
}
