//! Swaps kept and dropped features until the kept ones are those that move the fit most cheaply.
//!
//! The rank rule keeps features whatever their units. If it drops two large ones that depend on
//! each other, rounding leaves their terms not quite parallel, and the least norm would use that
//! difference in place of a small kept feature. Once one of the two is kept, the difference is a
//! term of its own, which can be seen to be rounding and made zero.

use super::Projection;
use super::dependence::allowance;
use crate::factor::Frame;
use crate::matrix::{Matrix, add_scaled};
use crate::scaling::exponent;

/// A dropped feature takes the place of a kept one if it is cheaper by more than this power of two.
const MAX_ADVANTAGE: i32 = 2;
/// Best swaps first need about one for each kept feature; this many ends it whatever rounding does.
const MAX_SWAPS_PER_FEATURE: usize = 4;

/// The swaps made, in order: the place of the kept feature, and the terms of its successor.
pub(super) struct Swaps(Vec<(usize, Vec<f64>)>);

/// Every feature in terms of the kept ones, after the swaps.
pub(super) struct Exchanged {
    /// `[I T]ᵀ`: a row for each feature, in the order they had before the swaps, and a column for
    /// each kept one. The least norm orthogonalises it in place, which saves a copy of a wide `X`.
    pub terms: Matrix,
    pub swaps: Swaps,
}

impl Exchanged {
    /// `features` are the kept and then the dropped ones, and `units` their slopes of equal cost.
    pub fn new(
        before: &Projection,
        features: &[usize],
        units: &[f64],
        frame: &Frame,
        norms: &[f64],
    ) -> Self {
        let mut kept = before.columns.clone();
        let rank = kept.len();
        let mut terms =
            Matrix::from_fn(features.len(), rank, |row, i| match row.checked_sub(rank) {
                Some(d) => before.slopes[(i, d)],
                None => f64::from(row == i),
            });
        let exponents: Vec<i32> = units.iter().map(|&unit| exponent(unit)).collect();
        let mut kept_exponents = exponents[..rank].to_vec();
        let mut swaps = Vec::new();
        let mut combination = vec![0.0; rank];
        for _ in 0..MAX_SWAPS_PER_FEATURE * rank {
            let Some((leaving, entering)) = best_swap(&terms, &exponents, &kept_exponents) else {
                break;
            };
            let successor: Vec<f64> = (0..rank).map(|i| terms[(entering, i)]).collect();
            for (row, &feature) in features.iter().enumerate() {
                if terms[(row, leaving)] == 0.0 {
                    continue;
                }
                (0..rank).for_each(|i| combination[i] = terms[(row, i)]);
                // The leaving feature's new terms are quotients, with no cancellation in them.
                let noise = if feature == kept[leaving] {
                    0.0
                } else {
                    allowance(&combination, &kept, feature, frame, norms)
                };
                substitute(&mut combination, leaving, &successor);
                for (i, &term) in combination.iter().enumerate() {
                    let is_noise =
                        i != leaving && successor[i] != 0.0 && term.abs() * norms[kept[i]] <= noise;
                    terms[(row, i)] = if is_noise { 0.0 } else { term };
                }
            }
            (kept[leaving], kept_exponents[leaving]) = (features[entering], exponents[entering]);
            swaps.push((leaving, successor));
        }
        Self {
            terms,
            swaps: Swaps(swaps),
        }
    }
}

/// The place of the kept feature and the row of the dropped one with most to gain. The exponents
/// of their units compare where products would overflow.
fn best_swap(terms: &Matrix, exponents: &[i32], kept_exponents: &[i32]) -> Option<(usize, usize)> {
    let (mut best, mut most) = (None, MAX_ADVANTAGE);
    for (i, kept) in kept_exponents.iter().enumerate() {
        for (row, (&term, dropped)) in terms.col(i).iter().zip(exponents).enumerate() {
            let advantage = exponent(term) + dropped - kept;
            if term != 0.0 && advantage > most {
                (best, most) = (Some((i, row)), advantage);
            }
        }
    }
    best
}

impl Swaps {
    /// Turns slopes on the features first kept into slopes of the same fit on those kept now.
    pub fn apply(&self, slopes: &mut [f64]) {
        for (leaving, successor) in &self.0 {
            substitute(slopes, *leaving, successor);
        }
    }
}

/// Rewrites a combination of the kept features, with `successor` in the place of one of them.
fn substitute(combination: &mut [f64], leaving: usize, successor: &[f64]) {
    let share = combination[leaving] / successor[leaving];
    add_scaled(combination, -share, successor);
    combination[leaving] = share;
}
