//! Swaps kept and dropped features until the kept ones are those that move the fit most cheaply.
//!
//! The rank rule keeps features whatever their units. If it drops two large ones that depend on
//! each other, rounding leaves their terms not quite parallel, and the least norm would use that
//! difference in place of a small kept feature. Once one of the two is kept, the difference is a
//! term of its own, which can be seen to be rounding and made zero. A true difference cancels
//! just as much, so the swaps are made in double-double.

use super::dependence::{Dependence, Tail, allowance};
use crate::kernel::{double::Double, residual::Plane};
use crate::linalg::{
    matrix::{Matrix, largest},
    scaling::exponent,
};
use crate::solve::system::System;

/// A dropped feature takes the place of a kept one if it is cheaper by more than this power of two.
const MAX_ADVANTAGE: i32 = 2;
/// Best swaps first need about one for each kept feature; this many ends it whatever rounding does.
const MAX_SWAPS_PER_FEATURE: usize = 4;

/// A swap leaves a term wrong by at most this share of the largest that it subtracted, even if the
/// terms came with no tails.
const SWAP_ERROR: f64 = 8.0 * f64::EPSILON;

/// The swaps made, in order: the place of the kept feature, and the terms of its successor.
pub(crate) struct Swaps(Vec<(usize, Vec<Double>)>);

/// For each feature kept after the swaps: the error that their rounding puts into the scaled
/// slopes of least norm, as a share of its own.
pub(crate) struct SwapErrors(Vec<(usize, f64)>);

/// Every feature in terms of the kept ones, after the swaps.
pub(crate) struct Exchanged {
    /// `[I T]ᵀ`: a row for each feature, in the order they had before the swaps, and a column for
    /// each kept one. The least norm orthogonalises it in place, which saves a copy of a wide `X`.
    pub terms: Matrix,
    pub swaps: Swaps,
    pub swap_errors: SwapErrors,
}

impl Exchanged {
    /// `features` are the kept and then the dropped ones, and `units` their slopes of equal cost.
    pub fn new(before: &Dependence, features: &[usize], units: &[f64], system: System<'_>) -> Self {
        let mut kept = before.terms.columns.clone();
        let rank = kept.len();
        let mut tails = vec![Tail::default(); features.len() * rank];
        let mut terms = Matrix::from_fn(features.len(), rank, |row, i| {
            let Some(d) = row.checked_sub(rank) else {
                return f64::from(row == i);
            };
            let (hi, tail) = Tail::split(before.term(i, d));
            tails[row * rank + i] = tail;
            hi
        });
        let exponents: Vec<i32> = units.iter().map(|&unit| exponent(unit)).collect();
        let mut kept_rows: Vec<usize> = (0..rank).collect();
        let mut swaps = Vec::new();
        // The error in each feature's terms, on columns of unit length.
        let mut term_errors = vec![0.0; features.len()];
        let (mut combination, mut heads) = (vec![Double::default(); rank], vec![0.0; rank]);
        for _ in 0..MAX_SWAPS_PER_FEATURE * rank {
            let Some((leaving, entering)) = best_swap(&terms, &exponents, &kept_rows) else {
                break;
            };
            let successor: Vec<Double> = (0..rank)
                .map(|i| tails[entering * rank + i].join(terms[(entering, i)]))
                .collect();
            let largest_term = largest(
                successor
                    .iter()
                    .zip(&kept)
                    .map(|(term, &j)| term.hi * system.norms[j]),
            );
            for (row, &feature) in features.iter().enumerate() {
                if terms[(row, leaving)] == 0.0 {
                    continue;
                }
                let tails = &mut tails[row * rank..][..rank];
                for i in 0..rank {
                    heads[i] = terms[(row, i)];
                    combination[i] = tails[i].join(heads[i]);
                }
                // The leaving feature's new terms are quotients, with no cancellation in them.
                let noise = if feature == kept[leaving] {
                    0.0
                } else {
                    allowance(&heads, &kept, feature, system)
                };
                substitute(&mut combination, leaving, &successor);
                term_errors[row] += SWAP_ERROR * combination[leaving].hi.abs() * largest_term
                    / system.norms[feature];
                for (i, &term) in combination.iter().enumerate() {
                    let is_noise = i != leaving
                        && successor[i].hi != 0.0
                        && term.hi.abs() * system.norms[kept[i]] <= noise;
                    (terms[(row, i)], tails[i]) =
                        Tail::split(if is_noise { Double::default() } else { term });
                }
            }
            (kept[leaving], kept_rows[leaving]) = (features[entering], entering);
            term_errors[entering] = 0.0;
            swaps.push((leaving, successor));
        }
        // The least norm multiplies an error in a term by the square of a ratio of lengths.
        let length = |row: usize| system.norms[features[row]] * units[row];
        let swap_errors = kept_rows.iter().enumerate().map(|(i, &own)| {
            let squares: f64 = (0..features.len())
                .filter(|&row| term_errors[row] > 0.0 && terms[(row, i)] != 0.0)
                .map(|row| (term_errors[row] * (length(row) / length(own)).powi(2)).powi(2))
                .sum();
            (features[own], squares.sqrt())
        });
        Self {
            swap_errors: SwapErrors(swap_errors.collect()),
            terms,
            swaps: Swaps(swaps),
        }
    }
}

/// The place of the kept feature and the row of the dropped one with most to gain. The exponents
/// of their units compare where products would overflow.
fn best_swap(terms: &Matrix, exponents: &[i32], kept_rows: &[usize]) -> Option<(usize, usize)> {
    let (mut best, mut most) = (None, MAX_ADVANTAGE);
    for (i, &kept) in kept_rows.iter().enumerate() {
        for (row, (&term, dropped)) in terms.col(i).iter().zip(exponents).enumerate() {
            let advantage = exponent(term) + dropped - exponents[kept];
            if term != 0.0 && advantage > most {
                (best, most) = (Some((i, row)), advantage);
            }
        }
    }
    best
}

impl SwapErrors {
    /// The error in the scaled slopes of `plane`, which has the least norm.
    pub fn error(&self, plane: &Plane, norms: &[f64]) -> f64 {
        let of = |&(j, share): &(usize, f64)| share * (plane.slopes[j].hi * norms[j]).abs();
        // A slope of zero adds nothing, even at an infinite share.
        self.0.iter().map(of).filter(|error| !error.is_nan()).sum()
    }
}

impl Swaps {
    /// Turns slopes on the features first kept into slopes of the same fit on those kept now.
    pub fn apply(&self, slopes: &mut [Double]) {
        for (leaving, successor) in &self.0 {
            substitute(slopes, *leaving, successor);
        }
    }
}

/// Rewrites a combination of the kept features, with `successor` in the place of one of them.
fn substitute(combination: &mut [Double], leaving: usize, successor: &[Double]) {
    let (own, pivot) = (combination[leaving], successor[leaving]);
    let rough = own.hi / pivot.hi;
    let share = Double::sum(rough, (own - pivot * rough).value() / pivot.hi);
    for (term, &other) in combination.iter_mut().zip(successor) {
        *term = term.add_product(-share, other).normalized();
    }
    combination[leaving] = share;
}
