//! The frame: the means, scales and total weight of the rows behind a factor.
//!
//! A factor is of centred and scaled data. Its frame says how to get back to the user's units, and
//! how much of each column could be rounding.

use crate::data::design::Design;
use crate::kernel::block::Affine;
use crate::linalg::{
    memory::zeros,
    scaling::{exponent, times_power_of_two},
};

/// Roundings of `f64` in shifting, weighting and centring a value. The shift is exact for a value
/// near its origin, so they are shares of the centred value.
const PACKING_ROUNDINGS: f64 = 8.0;
/// Roundings of `f64` in triangularising, for each square root of the number of features.
const FACTOR_ROUNDINGS: f64 = 128.0;

/// A centred column was most often computed from larger values, and has their rounding: about this
/// many spacings of its own.
const CENTRED_SPACINGS: f64 = 4.0;
/// Shares add up to 1, and percentages to 100. Their sum is constant but for its additions...
const WHOLES: [f64; 2] = [1.0, 100.0];
/// ...which leave up to this many spacings, for some hundreds of parts.
const WHOLE_SPACINGS: f64 = 8.0;

/// Roundings of `f64` in the sum of the weights.
const WEIGHT_ROUNDINGS: f64 = 16.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frame {
    /// Whether there is an intercept. Without one, every origin and shift is zero.
    pub is_centred: bool,
    /// The columns from here on are targets.
    pub features: usize,
    /// The spacing of the input's float type.
    pub epsilon: f64,
    /// The spacing of each column's own type, where they differ from `epsilon`; otherwise empty.
    pub spacings: Vec<f64>,
    /// From the user's units to the frame's, for each column.
    pub maps: Vec<Affine>,
    /// What the origin misses of each column's mean. Together they hold it to twice the precision.
    pub shifts: Vec<f64>,
    /// The power of two on the square roots of the weights.
    pub root_scale: f64,
    /// The sum of the scaled weights.
    pub weight: f64,
    /// The largest of them.
    pub heaviest: f64,
    /// The number of rows of positive weight.
    pub rows: usize,
    /// The sum of the logarithms of their scaled weights, for the likelihood.
    pub log_weight: f64,
}

impl Frame {
    /// The frame of no rows, in the user's units.
    pub fn empty(is_centred: bool, features: usize, columns: usize, epsilon: f64) -> Self {
        Self {
            is_centred,
            features,
            epsilon,
            spacings: Vec::new(),
            maps: vec![Affine::IDENTITY; columns],
            shifts: zeros(columns),
            root_scale: 1.0,
            weight: 0.0,
            heaviest: 0.0,
            rows: 0,
            log_weight: 0.0,
        }
    }

    /// The frame of none of a design's rows.
    pub fn for_design(design: &Design<'_>, is_centred: bool) -> Self {
        Self {
            spacings: design.spacings(),
            ..Self::empty(
                is_centred,
                design.features(),
                design.columns(),
                design.epsilon(),
            )
        }
    }

    pub fn is_in_user_units(&self) -> bool {
        self.root_scale == 1.0 && self.maps.iter().all(|map| map.scale == 1.0)
    }

    pub fn targets(&self) -> Vec<usize> {
        (self.features..self.maps.len()).collect()
    }

    /// The most independent features that the rows allow.
    pub fn max_rank(&self) -> usize {
        self.rows.saturating_sub(self.is_centred.into())
    }

    pub fn mean(&self, column: usize) -> f64 {
        self.maps[column].origin + self.shifts[column]
    }

    /// The norm before centring of a column whose centred norm is `norm`.
    pub fn raw_norm(&self, column: usize, norm: f64) -> f64 {
        (norm * norm + self.weight * self.mean(column).powi(2)).sqrt()
    }

    /// The spacing, at 1, of the type that a column was stored in.
    pub fn spacing(&self, column: usize) -> f64 {
        self.spacings.get(column).copied().unwrap_or(self.epsilon)
    }

    /// The part of a column's norm that comes from its mean, as far as rounding is concerned.
    pub fn offset(&self, column: usize) -> f64 {
        // The mean follows a row that outweighs all the others, and so takes its rounding away.
        let others =
            (self.weight - self.heaviest).max(0.0) + WEIGHT_ROUNDINGS * f64::EPSILON * self.weight;
        self.weight.min(2.0 * others).sqrt() * self.mean(column).abs()
    }

    /// How much of a column whose centred norm is `norm` could be rounding alone: one spacing of
    /// each value as it was stored, and our own arithmetic on the centred values.
    /// Neither the row count nor the user's units enter.
    #[inline]
    pub fn noise(&self, column: usize, norm: f64) -> f64 {
        let roundings = PACKING_ROUNDINGS + FACTOR_ROUNDINGS * (self.features as f64).sqrt();
        let stored = ((CENTRED_SPACINGS * norm).powi(2) + self.offset(column).powi(2)).sqrt();
        self.spacing(column) * stored + roundings * f64::EPSILON * norm
    }

    /// The features whose spread is more than rounding. `norms` are the centred ones.
    pub fn varying_features(&self, norms: &[f64]) -> Vec<usize> {
        let mut varying = Vec::with_capacity(self.features);
        let varies =
            |&j: &usize| norms[j] > self.noise(j, norms[j]) && !self.is_sum_of_shares(j, norms[j]);
        varying.extend((0..self.features).filter(varies));
        varying
    }

    fn is_sum_of_shares(&self, column: usize, norm: f64) -> bool {
        let rounding = WHOLE_SPACINGS * self.spacing(column);
        let mean = || self.mean(column) / self.maps[column].scale;
        norm <= rounding * self.offset(column)
            && WHOLES
                .iter()
                .any(|whole| (mean() / whole - 1.0).abs() <= rounding)
    }

    pub fn exponent(&self, column: usize) -> i32 {
        exponent(self.maps[column].scale)
    }

    /// A weighted sum of squares of `column`, in the user's units.
    pub fn user_squares(&self, column: usize, squares: f64) -> f64 {
        times_power_of_two(
            squares,
            -2 * (self.exponent(column) + exponent(self.root_scale)),
        )
    }
}
