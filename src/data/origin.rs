//! Guesses the mean of each column from a few rows.
//!
//! The guess, the *origin*, is subtracted from every value before it is squared. So data far from
//! zero loses no digits, and the true means need no pass of their own.

use super::design::Design;
use crate::kernel::block::Affine;

/// The sample has half the square root of the rows, within these limits: each costs a cache miss.
/// The mean of 8 is within a third of a standard deviation or so, which is near enough; more make
/// a second pass rare with heavy tails too.
const SAMPLE_ROWS: (usize, usize) = (8, 512);
/// With weights it is this many times as large, since few of its rows may weigh anything.
const WEIGHTED_SAMPLE: usize = 4;

/// The fractional part of the golden ratio in 32 bits. Its multiples follow no period in the data.
const GOLDEN_FRACTION: u32 = 0x9E37_79B9;

impl Design<'_> {
    /// Sets each map's origin to the weighted mean of rows sampled across the data, or to zero if
    /// they weigh nothing. The origin of a constant column is exactly that constant.
    pub fn sample_origin(&self, maps: &mut [Affine], root_scale: f64) {
        let plain_count = (self.rows().isqrt() / 2).clamp(SAMPLE_ROWS.0, SAMPLE_ROWS.1);
        let count = self.rows().min(
            plain_count
                * if self.is_weighted() {
                    WEIGHTED_SAMPLE
                } else {
                    1
                },
        );
        let stratum = self.rows() / count;
        let sample = (0..count).filter_map(|index| {
            let fraction = u128::from((index as u32).wrapping_mul(GOLDEN_FRACTION));
            let row = index * stratum + ((fraction * stratum as u128) >> u32::BITS) as usize;
            let weight = self.weight(row) * root_scale * root_scale;
            (weight > 0.0).then_some((row, weight))
        });

        maps.iter_mut().for_each(|map| map.origin = 0.0);
        let (x_maps, y_maps) = maps.split_at_mut(self.features());
        let (y, mut total) = (self.y(), 0.0);
        for (row, weight) in sample {
            total += weight;
            let share = weight / total;
            let update = |map: &mut Affine, value: f64| {
                map.origin += share * (value * map.scale - map.origin)
            };
            self.x().zip_row(row, x_maps, update);
            y.zip_row(row, y_maps, update);
        }
    }
}
