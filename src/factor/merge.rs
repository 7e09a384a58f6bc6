//! The factor of two sets of rows, from the factor of each.
//!
//! It is the QR factor of both triangles and one more row, for the gap between their means. Rows
//! are only ever added: one that was subtracted would leave its rounding behind.

use std::f64::consts::LN_2;

use super::frame::Frame;
use super::triangle::{Factor, Route};
use crate::kernel::{append_rows::append_rows, double::Double, pooling::Pooling, threads::Engine};
use crate::linalg::{
    matrix::Matrix,
    scaling::{exponent, is_safe, power_of_two, scale_for, times_power_of_two},
};

/// Scratch for merging triangular factors of one width.
pub(crate) struct Merger {
    /// The gap between the means, and beneath it the other triangle.
    stack: Matrix,
    gap: Matrix,
    engine: Engine,
}

impl Merger {
    pub fn new(columns: usize, engine: Engine) -> Self {
        Self {
            stack: Matrix::zeros(1 + columns, columns),
            gap: Matrix::zeros(1, columns),
            engine,
        }
    }

    /// Adds the rows behind `other` to `factor`.
    pub fn merge(&mut self, factor: &mut Factor, other: &Factor) {
        let (ours, theirs) = (&factor.frame, &other.frame);
        if theirs.rows == 0 {
            return;
        }
        if ours.rows == 0 {
            return factor.copy_from(other);
        }
        if ours.root_scale != theirs.root_scale
            || ours
                .maps
                .iter()
                .zip(&theirs.maps)
                .any(|(a, b)| a.scale != b.scale)
        {
            let (root, columns) = common_exponents([factor, other]);
            let mut other = other.clone();
            factor.rescale(root, &columns);
            other.rescale(root, &columns);
            return self.merge(factor, &other);
        }
        let mean = |j: usize| Double {
            hi: theirs.maps[j].origin,
            lo: theirs.shifts[j],
        };
        factor
            .frame
            .add(theirs.weight, mean, self.gap.as_mut_slice());
        factor.frame.rows += theirs.rows;
        if factor.route == Route::Qr {
            factor.route = other.route;
        }
        factor.frame.heaviest = factor.frame.heaviest.max(theirs.heaviest);
        factor.frame.log_weight += theirs.log_weight;
        for (j, &gap) in self.gap.as_slice().iter().enumerate() {
            let column = self.stack.col_mut(j);
            column[0] = gap;
            column[1..].copy_from_slice(other.r.col(j));
        }
        append_rows(self.engine.arch, &mut factor.r, &mut self.stack, 2);
    }

    /// Adds one finite row of positive weight to `factor`.
    pub fn push(&mut self, factor: &mut Factor, row: &[f64], weight: f64) {
        let frame = &mut factor.frame;
        let is_extreme = |&value: &f64| value != 0.0 && !is_safe(value.abs());
        if !frame.is_in_user_units() || !is_safe(weight) || row.iter().any(is_extreme) {
            let alone = Factor::of_row(frame, row, weight);
            return self.merge(factor, &alone);
        }
        let gap = self.gap.as_mut_slice();
        if frame.is_centred {
            frame.add(weight, |j| row[j].into(), gap);
        } else {
            frame.weight += weight;
            let root = weight.sqrt();
            gap.iter_mut()
                .zip(row)
                .for_each(|(gap, value)| *gap = root * value);
        }
        frame.rows += 1;
        frame.heaviest = frame.heaviest.max(weight);
        if weight != 1.0 {
            frame.log_weight += weight.ln();
        }
        append_rows(self.engine.arch, &mut factor.r, &mut self.gap, 1);
    }
}

impl Frame {
    /// Moves to the joint mean with rows of this `weight` and `mean`, and writes the row whose
    /// squares make up for the move.
    #[inline]
    fn add(&mut self, weight: f64, mean: impl Fn(usize) -> Double, gaps: &mut [f64]) {
        let pooling = Pooling::new(self.weight, weight);
        let (root, columns) = (
            pooling.gap_weight.sqrt(),
            self.maps.iter_mut().zip(&mut self.shifts),
        );
        for (j, ((map, shift), out)) in columns.zip(gaps).enumerate() {
            let (pooled, gap) = pooling.mean(
                Double {
                    hi: map.origin,
                    lo: *shift,
                },
                mean(j),
            );
            (map.origin, *shift, *out) = (pooled.hi, pooled.lo, root * gap);
        }
        self.weight += weight;
    }
}

impl Factor {
    fn of_row(like: &Frame, row: &[f64], weight: f64) -> Self {
        let root_scale = scale_for(weight.sqrt());
        let weight = weight * root_scale * root_scale;
        let mut factor = Self::empty(Frame {
            root_scale,
            weight,
            heaviest: weight,
            rows: 1,
            log_weight: weight.ln(),
            ..Frame::empty(like.is_centred, like.features, row.len(), like.epsilon)
        });
        for (j, (map, &value)) in factor.frame.maps.iter_mut().zip(row).enumerate() {
            map.scale = scale_for(value.abs());
            if like.is_centred {
                map.origin = value * map.scale;
            } else {
                factor.r[(0, j)] = value * map.scale * weight.sqrt();
            }
        }
        factor
    }

    /// Moves to the scales with these exponents.
    fn rescale(&mut self, root: i32, columns: &[i32]) {
        let frame = &mut self.frame;
        let of_root = root - exponent(frame.root_scale);
        frame.root_scale = power_of_two(root);
        frame.weight = times_power_of_two(frame.weight, 2 * of_root);
        frame.heaviest = times_power_of_two(frame.heaviest, 2 * of_root);
        frame.log_weight += frame.rows as f64 * f64::from(2 * of_root) * LN_2;
        for (j, &column) in columns.iter().enumerate() {
            let step = column - frame.exponent(j);
            frame.maps[j].scale = power_of_two(column);
            for value in [&mut frame.maps[j].origin, &mut frame.shifts[j]] {
                *value = times_power_of_two(*value, step);
            }
            self.r
                .col_mut(j)
                .iter_mut()
                .for_each(|entry| *entry = times_power_of_two(*entry, step + of_root));
        }
    }
}

/// No scaled mean exceeds this power of two, so that the gap between two stays finite.
const MAX_MEAN_EXPONENT: i32 = 900;

/// The exponents of scales that suit the rows of both factors: for the root weights, and for each
/// column. They are zero where the user's units will do.
fn common_exponents(factors: [&Factor; 2]) -> (i32, Vec<i32>) {
    let suited_to = |size: i32| {
        if is_safe(power_of_two(size)) {
            0
        } else {
            exponent(power_of_two(-size))
        }
    };
    let of_root = |frame: &Frame| exponent(frame.weight.sqrt()) - exponent(frame.root_scale);
    let root = of_root(&factors[0].frame).max(of_root(&factors[1].frame));
    let norms = factors.map(Factor::norms);
    let column = |j: usize| {
        let sizes = factors
            .iter()
            .zip(&norms)
            .filter_map(|(Factor { frame, .. }, norms)| {
                let norm = frame.raw_norm(j, norms[j]);
                let typical = exponent(norm) - exponent(frame.root_scale) - root;
                (norm > 0.0).then(|| {
                    typical.max(exponent(frame.mean(j)) - MAX_MEAN_EXPONENT) - frame.exponent(j)
                })
            });
        sizes.max().map_or(0, suited_to)
    };
    (suited_to(root), (0..norms[0].len()).map(column).collect())
}
