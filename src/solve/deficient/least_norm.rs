//! Of all the slopes that give the same fit, those of least norm.
//!
//! If the dropped columns are `kept · T`, slopes `w` fit as the basic ones `b` do when
//! `[I T] w = b`, and the least of them lies in the row space of `[I T]`. Gram-Schmidt finds that
//! space; unlike reflections it keeps exact zeros, so unrelated features never mix.

use super::dependence::Dependence;
use super::exchange::{Exchanged, Swaps};
use crate::kernel::double::Double;
use crate::linalg::{
    matrix::{Matrix, add_scaled, dot, largest, norm, safe_norm, scale},
    scaling::{exponent, power_of_two, times_power_of_two},
};
use crate::solve::{estimate::Estimate, system::System};

/// A vector is orthogonalised again while a sweep leaves less than this share of its length...
const KEPT_LENGTH: f64 = 0.5;
/// ...at most this often: each sweep copes with units that differ by 16 more digits.
const MAX_SWEEPS: usize = 8;
/// One solve, and corrections until the fit is the basic one's to double-double precision.
const SOLVES: usize = 3;

/// Replaces basic estimates, which are zero on the dropped features, with those of least norm.
pub(crate) fn minimize(
    dependence: &Dependence,
    system: System<'_>,
    is_normalized: bool,
    estimates: &mut [Estimate],
) {
    let (System { frame, norms, .. }, terms) = (system, &dependence.terms);
    let features = [terms.columns.as_slice(), &terms.targets].concat();
    let units = units(&features, system, is_normalized);
    // The least norm multiplies an error in a small term by the square of a ratio of units.
    let magnification = if dependence.is_refined {
        1.0
    } else {
        let lengths = || {
            features
                .iter()
                .zip(&units)
                .map(|(&j, unit)| norms[j] * unit)
        };
        (largest(lengths()) * largest(lengths().map(f64::recip))).powi(2)
    };
    let exchanged = Exchanged::new(dependence, &features, &units, system);
    let space = RowSpace::new(exchanged.terms, exchanged.swaps, units);
    for estimate in estimates {
        let plane = &mut estimate.plane;
        let basic_size = plane.size(0..frame.features, norms);
        let basic: Vec<Double> = terms.columns.iter().map(|&j| plane.slopes[j]).collect();
        let least = space.solve(dependence, &basic);
        for (&j, slope) in features.iter().zip(least) {
            plane.level = plane.level + (plane.slopes[j] - slope) * frame.shifts[j];
            plane.slopes[j] = slope;
        }
        if basic_size > 0.0 {
            let size = plane.size(0..frame.features, norms);
            let shrinkage = basic_size / size;
            estimate.error_bound = (estimate.error_bound + magnification * dependence.error_bound)
                * shrinkage.max(shrinkage.recip())
                + exchanged.swap_errors.error(plane, norms) / size;
        }
    }
}

/// The slope in the frame that adds 1 to the norm being minimised, up to a common factor.
fn units(features: &[usize], system: System<'_>, is_normalized: bool) -> Vec<f64> {
    let System { frame, norms, .. } = system;
    if is_normalized {
        return features.iter().map(|&j| norms[j].recip()).collect();
    }
    let exponents = || features.iter().map(|&j| frame.exponent(j));
    let middle = (exponents().min().unwrap_or(0) + exponents().max().unwrap_or(0)) / 2;
    exponents()
        .map(|exponent| power_of_two(middle - exponent))
        .collect()
}

/// `[I T] diag(units) = diag(2^row_exponents) Rᵀ Qᵀ`, for `T` after the swaps.
struct RowSpace {
    q: Matrix,
    r: Matrix,
    row_exponents: Vec<i32>,
    units: Vec<f64>,
    swaps: Swaps,
}

impl RowSpace {
    fn new(mut q: Matrix, swaps: Swaps, units: Vec<f64>) -> Self {
        let rank = q.cols();
        let mut r = Matrix::zeros(rank, rank);
        let mut row_exponents = Vec::with_capacity(rank);
        for i in 0..rank {
            let (earlier, row) = q.split_at_col(i);
            let in_units = |(&entry, &unit): (&f64, &f64)| {
                (entry != 0.0).then(|| exponent(entry) + exponent(unit))
            };
            let top = row
                .iter()
                .zip(&units)
                .filter_map(in_units)
                .max()
                .unwrap_or(0);
            for (entry, &unit) in row
                .iter_mut()
                .zip(&units)
                .filter(|(entry, _)| **entry != 0.0)
            {
                *entry *= times_power_of_two(unit, -top);
            }
            row_exponents.push(top);

            let mut length = norm(row);
            for _ in 0..MAX_SWEEPS {
                for (other, earlier) in earlier.chunks_exact(units.len()).enumerate() {
                    let overlap = dot(earlier, row);
                    if overlap != 0.0 {
                        add_scaled(row, -overlap, earlier);
                        r[(other, i)] += overlap;
                    }
                }
                let before = std::mem::replace(&mut length, safe_norm(row));
                if length >= KEPT_LENGTH * before {
                    break;
                }
            }
            r[(i, i)] = length;
            scale(row, length.recip());
        }
        Self {
            q,
            r,
            row_exponents,
            units,
            swaps,
        }
    }

    /// The least slopes on the kept and then the dropped features that fit as `basic` does.
    fn solve(&self, dependence: &Dependence, basic: &[Double]) -> Vec<Double> {
        let mut slopes = vec![Double::default(); self.units.len()];
        for _ in 0..SOLVES {
            let (kept, dropped) = slopes.split_at(basic.len());
            let mut missing: Vec<Double> = basic
                .iter()
                .zip(kept)
                .map(|(&basic, &kept)| basic - kept)
                .collect();
            for (d, &slope) in dropped.iter().enumerate() {
                for (i, missing) in missing.iter_mut().enumerate() {
                    *missing = missing
                        .add_product(-slope, dependence.term(i, d))
                        .normalized();
                }
            }
            self.swaps.apply(&mut missing);
            let mut coordinates: Vec<f64> = missing.into_iter().map(Double::value).collect();
            for (coordinate, &top) in coordinates.iter_mut().zip(&self.row_exponents) {
                *coordinate = times_power_of_two(*coordinate, -top);
            }
            self.r.solve_upper_transposed(&mut coordinates);
            let mut step = vec![0.0; slopes.len()];
            coordinates
                .iter()
                .enumerate()
                .for_each(|(i, &along)| add_scaled(&mut step, along, self.q.col(i)));
            for ((slope, step), unit) in slopes.iter_mut().zip(step).zip(&self.units) {
                *slope = *slope + (step * unit).into();
            }
        }
        slopes
    }
}
