//! The residuals of a block and their gradient, in double-double: the pass that refines a fit.

use pulp::{Simd, WithSimd};

use super::block::Block;
use super::double::Double;
use super::lanes::{Lanes, MAX_LANES};
use super::prefetch::Prefetch;
use crate::linalg::arch::Arch;

/// The fit `level + slopes · (x - origin)` of one target less its origin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plane {
    pub level: Double,
    pub slopes: Vec<Double>,
}

/// The weighted sums `Σ r`, `Σ r (x - origin)` and `Σ r²` of one plane's residuals, lane by lane.
pub(crate) struct ResidualSums(Vec<Double<[f64; MAX_LANES]>>);

impl ResidualSums {
    pub fn new(features: usize) -> Self {
        Self(vec![Double::default(); features + 2])
    }

    fn total(&self, index: usize) -> Double {
        let Double { hi, lo } = self.0[index];
        (0..MAX_LANES).fold(Double::default(), |sum, lane| {
            sum + Double {
                hi: hi[lane],
                lo: lo[lane],
            }
        })
    }

    pub fn residuals(&self) -> Double {
        self.total(0)
    }

    pub fn squares(&self) -> Double {
        self.total(1)
    }

    pub fn gradient(&self, feature: usize) -> Double {
        self.total(2 + feature)
    }

    pub fn merge(&mut self, other: &Self) {
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            for lane in 0..MAX_LANES {
                let at = |sum: &Double<[f64; MAX_LANES]>| Double {
                    hi: sum.hi[lane],
                    lo: sum.lo[lane],
                };
                Double {
                    hi: ours.hi[lane],
                    lo: ours.lo[lane],
                } = at(ours) + at(theirs);
            }
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, index: usize, sum: Double<Lanes<S>>) {
        let Double { hi, lo } = &mut self.0[index];
        let (hi, lo) = (
            &mut S::as_mut_simd_f64s(hi).0[0],
            &mut S::as_mut_simd_f64s(lo).0[0],
        );
        let total = join(simd, *hi, *lo) + sum;
        (*hi, *lo) = (total.hi.1, total.lo.1);
    }
}

/// The inner loops that [`add_residual_sums`] runs.
pub(crate) fn residual_loops(features: usize, planes: usize) -> usize {
    features + planes + 2 * features * planes
}

/// Adds one block to the sums of each plane.
///
/// `block` holds the weights, the features and a target for each plane, none of them shifted;
/// `origins` has an entry for each column but the weights. `lows` is scratch of the block's shape.
pub(crate) fn add_residual_sums(
    arch: Arch,
    [block, lows]: [&mut Block; 2],
    origins: &[f64],
    planes: &[Plane],
    sums: &mut [ResidualSums],
    upcoming: &mut Prefetch,
) {
    lows.set_rows(block.rows());
    arch.dispatch(Residuals {
        block,
        lows,
        origins,
        planes,
        sums,
        upcoming,
    });
}

struct Residuals<'a> {
    block: &'a mut Block,
    lows: &'a mut Block,
    origins: &'a [f64],
    planes: &'a [Plane],
    sums: &'a mut [ResidualSums],
    upcoming: &'a mut Prefetch,
}

#[inline(always)]
fn join<S: Simd>(simd: S, hi: S::f64s, lo: S::f64s) -> Double<Lanes<S>> {
    Double {
        hi: Lanes(simd, hi),
        lo: Lanes(simd, lo),
    }
}

#[inline(always)]
fn splat<S: Simd>(simd: S, value: Double) -> Double<Lanes<S>> {
    Double {
        hi: Lanes::splat(simd, value.hi),
        lo: Lanes::splat(simd, value.lo),
    }
}

impl WithSimd for Residuals<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self {
            block,
            lows,
            origins,
            planes,
            sums,
            upcoming,
        } = self;
        let features = origins.len() - planes.len();
        let zero = splat(simd, Double::default());

        // Every column less its origin, exactly: high parts in `block`, low parts in `lows`.
        for (j, &origin) in (1..).zip(origins) {
            upcoming.step();
            let shift = Lanes::splat(simd, -origin);
            for (hi, lo) in block
                .vectors_mut::<S>(j)
                .iter_mut()
                .zip(lows.vectors_mut::<S>(j))
            {
                let shifted = Double::sum(Lanes(simd, *hi), shift);
                (*hi, *lo) = (shifted.hi.1, shifted.lo.1);
            }
        }

        for ((target, plane), sums) in (1 + features..).zip(planes).zip(sums) {
            // The target's column becomes the residual...
            for (j, &slope) in (1..).zip(&plane.slopes) {
                upcoming.step();
                let slope = splat(simd, -slope);
                let ([x_hi, r_hi], [x_lo, r_lo]) =
                    (pair::<S>(block, j, target), pair::<S>(lows, j, target));
                for (((x_hi, x_lo), r_hi), r_lo) in x_hi.iter().zip(&*x_lo).zip(r_hi).zip(r_lo) {
                    let residual =
                        join(simd, *r_hi, *r_lo).add_product(join(simd, *x_hi, *x_lo), slope);
                    (*r_hi, *r_lo) = (residual.hi.1, residual.lo.1);
                }
            }

            // ...and then the weighted residual.
            let (level, mut total, mut squares) = (splat(simd, plane.level), zero, zero);
            let [weights, r_hi] = pair::<S>(block, 0, target);
            for ((weight, r_hi), r_lo) in
                weights.iter().zip(r_hi).zip(lows.vectors_mut::<S>(target))
            {
                let residual = join(simd, *r_hi, *r_lo).normalized() - level;
                let weighted = residual * Lanes(simd, *weight);
                total = total.accumulate(weighted);
                squares = squares.add_product(weighted, residual);
                (*r_hi, *r_lo) = (weighted.hi.1, weighted.lo.1);
            }
            sums.add(simd, 0, total);
            sums.add(simd, 1, squares);

            let (r_hi, r_lo) = (block.vectors::<S>(target), lows.vectors::<S>(target));
            for j in 1..=features {
                upcoming.step();
                let (x_hi, x_lo) = (block.vectors::<S>(j), lows.vectors::<S>(j));
                let mut gradient = zero;
                for (((x_hi, x_lo), r_hi), r_lo) in x_hi.iter().zip(x_lo).zip(r_hi).zip(r_lo) {
                    gradient =
                        gradient.add_product(join(simd, *x_hi, *x_lo), join(simd, *r_hi, *r_lo));
                }
                sums.add(simd, 1 + j, gradient);
            }
        }
    }
}

#[inline(always)]
fn pair<S: Simd>(block: &mut Block, a: usize, b: usize) -> [&mut [S::f64s]; 2] {
    let [a, b] = block.pair_mut(a, b);
    [S::as_mut_simd_f64s(a).0, S::as_mut_simd_f64s(b).0]
}
