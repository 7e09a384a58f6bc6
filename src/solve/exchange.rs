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

/// The dropped features in terms of the kept ones, after the swaps.
pub(super) struct Exchanged {
    /// Where each kept and then each dropped feature stood before.
    pub places: Vec<usize>,
    pub terms: Matrix,
    pub swaps: Swaps,
}

impl Exchanged {
    /// `units` are the slopes of equal cost, for the kept and then the dropped features.
    pub fn new(before: &Projection, units: &[f64], frame: &Frame, norms: &[f64]) -> Self {
        let (mut kept, mut dropped) = (before.columns.clone(), before.targets.clone());
        let mut this = Self {
            places: (0..units.len()).collect(),
            terms: before.slopes.clone(),
            swaps: Swaps(Vec::new()),
        };
        for _ in 0..MAX_SWAPS_PER_FEATURE * kept.len() {
            let Some((leaving, entering)) = this.best_swap(units) else {
                break;
            };
            let successor = this.terms.col(entering).to_vec();
            for (d, &feature) in dropped.iter().enumerate() {
                let terms = this.terms.col_mut(d);
                if d == entering {
                    terms.fill(0.0);
                    terms[leaving] = 1.0;
                    substitute(terms, leaving, &successor);
                } else if terms[leaving] != 0.0 {
                    let noise = allowance(terms, &kept, feature, frame, norms);
                    substitute(terms, leaving, &successor);
                    for (i, term) in terms.iter_mut().enumerate() {
                        if i != leaving
                            && successor[i] != 0.0
                            && term.abs() * norms[kept[i]] <= noise
                        {
                            *term = 0.0;
                        }
                    }
                }
            }
            std::mem::swap(&mut kept[leaving], &mut dropped[entering]);
            this.places.swap(leaving, kept.len() + entering);
            this.swaps.0.push((leaving, successor));
        }
        this
    }

    /// The kept and the dropped feature with most to gain. Exponents compare where products
    /// would overflow.
    fn best_swap(&self, units: &[f64]) -> Option<(usize, usize)> {
        let exponents: Vec<i32> = self.places.iter().map(|&at| exponent(units[at])).collect();
        let (kept, dropped) = exponents.split_at(self.terms.rows());
        let (mut best, mut most) = (None, MAX_ADVANTAGE);
        for (d, dropped) in dropped.iter().enumerate() {
            for (i, (&term, kept)) in self.terms.col(d).iter().zip(kept).enumerate() {
                let advantage = exponent(term) + dropped - kept;
                if term != 0.0 && advantage > most {
                    (best, most) = (Some((i, d)), advantage);
                }
            }
        }
        best
    }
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
