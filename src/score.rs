//! The coefficient of determination of a model on any rows, in one pass.

use crate::design::{Design, Lead, Packing, Pass, check_finite, check_width};
use crate::error::{Error, Input, Quantity, Result};
use crate::kernel::{Affine, Block, MAX_LANES, vectorized};
use crate::predictor::{BATCH_ROWS, Predictor};
use crate::scaling::is_safe;

/// Weighted sums over some rows. The mean of `y` is `origin + shift`.
#[derive(Clone, Copy, Default)]
struct Sums {
    weight: f64,
    origin: f64,
    shift: f64,
    total_squares: f64,
    residual_squares: f64,
}

/// `R²` from the residual and the centred total sum of squares. A constant target scores 1 if it
/// is met exactly and 0 otherwise, as in scikit-learn.
pub(crate) fn r_squared(residual_squares: f64, total_squares: f64) -> f64 {
    if total_squares > 0.0 {
        1.0 - residual_squares / total_squares
    } else {
        f64::from(residual_squares == 0.0)
    }
}

pub(crate) fn score(predictor: &Predictor, design: &Design<'_>) -> Result<f64> {
    check_width(design.x().shape(), predictor.terms.len())?;
    let mut sums = sum(predictor, design, 1.0, 1.0, false);
    let magnitude = (sums.total_squares / sums.weight + sums.origin.powi(2)).sqrt();
    if !(is_safe(sums.weight.sqrt()) && is_safe(magnitude) && sums.residual_squares.is_finite()) {
        check_finite(design.x(), Input::X)?;
        let scales = design.safe_scales(&[design.features()])?;
        sums = sum(predictor, design, scales.columns[0], scales.root, true);
        if !sums.residual_squares.is_finite() {
            return Err(Error::Overflow {
                quantity: Quantity::Score,
            });
        }
    }
    Ok(r_squared(sums.residual_squares, sums.total_squares))
}

fn sum(
    predictor: &Predictor,
    design: &Design<'_>,
    scale: f64,
    root_scale: f64,
    is_checked: bool,
) -> Sums {
    let packing = Packing {
        columns: Some(&[design.features()]),
        maps: &[Affine { scale, origin: 0.0 }],
        lead: Lead::Weights(root_scale),
        is_checked,
    };
    let pass = Pass {
        block_rows: BATCH_ROWS,
        cycles_per_row: design.features() + 3,
        features: 0..0,
        loops: 0,
        engine: design.engine,
    };
    design.reduce(
        pass,
        |rows| {
            (
                Block::new(rows, 2),
                vec![0.0; rows],
                predictor.on(*design.x(), design.engine),
            )
        },
        Sums::default,
        |(block, predictions, evaluator), sums, rows, upcoming| {
            evaluator.evaluate(rows.clone(), predictions);
            design.pack(block, rows, &packing, upcoming);
            let (weights, y) = (block.col(0), block.col(1));
            predictions[block.rows()..].fill(0.0);
            if is_checked {
                predictions
                    .iter_mut()
                    .zip(weights)
                    .filter(|(_, w)| **w == 0.0)
                    .for_each(|(value, _)| *value = 0.0);
            }
            let of_block = vectorized(
                design.engine.arch,
                #[inline(always)]
                || Sums::of(weights, y, predictions, scale),
            );
            *sums = sums.merge(of_block);
        },
        Sums::merge,
    )
}

impl Sums {
    #[inline(always)]
    fn of(weights: &[f64], y: &[f64], predictions: &[f64], scale: f64) -> Self {
        // A value of y as the origin leaves a constant target no spread at all.
        let origin = weights
            .iter()
            .position(|&weight| weight > 0.0)
            .map_or(0.0, |row| y[row]);
        let [weight, total] = sum_pairs(
            weights,
            y,
            predictions,
            #[inline(always)]
            |w, y, _| {
                // A negative weight must show in the sum.
                [if w < 0.0 { f64::NAN } else { w }, w * (y - origin)]
            },
        );
        let shift = if weight > 0.0 { total / weight } else { 0.0 };
        let [total_squares, residual_squares] = sum_pairs(
            weights,
            y,
            predictions,
            #[inline(always)]
            |w, y, prediction| {
                let (deviation, residual) = (y - origin - shift, y - prediction * scale);
                [w * deviation * deviation, w * residual * residual]
            },
        );
        Self {
            weight,
            origin,
            shift,
            total_squares,
            residual_squares,
        }
    }

    fn merge(self, other: Self) -> Self {
        let (heavy, light) = if self.weight >= other.weight {
            (self, other)
        } else {
            (other, self)
        };
        let weight = heavy.weight + light.weight;
        let (gap, share) = if light.weight > 0.0 {
            (
                (light.origin - heavy.origin) + (light.shift - heavy.shift),
                light.weight / weight,
            )
        } else {
            (0.0, 0.0)
        };
        Self {
            weight,
            origin: heavy.origin,
            shift: heavy.shift + share * gap,
            total_squares: heavy.total_squares
                + light.total_squares
                + heavy.weight * share * gap * gap,
            residual_squares: heavy.residual_squares + light.residual_squares,
        }
    }
}

/// Two sums over the rows, each split among lanes so that the compiler may use vectors.
#[inline(always)]
fn sum_pairs(
    weights: &[f64],
    y: &[f64],
    predictions: &[f64],
    terms: impl Fn(f64, f64, f64) -> [f64; 2],
) -> [f64; 2] {
    let (mut firsts, mut seconds) = ([0.0; MAX_LANES], [0.0; MAX_LANES]);
    let rows = weights
        .as_chunks::<MAX_LANES>()
        .0
        .iter()
        .zip(y.as_chunks::<MAX_LANES>().0)
        .zip(predictions.as_chunks::<MAX_LANES>().0);
    for ((weights, y), predictions) in rows {
        for lane in 0..MAX_LANES {
            let [first, second] = terms(weights[lane], y[lane], predictions[lane]);
            firsts[lane] += first;
            seconds[lane] += second;
        }
    }
    [firsts.iter().sum(), seconds.iter().sum()]
}
