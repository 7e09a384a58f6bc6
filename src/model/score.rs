//! The coefficient of determination of a model on any rows, in one pass.

use crate::data::{
    design::Design,
    linear::Linear,
    pack::{Lead, Packing},
    pass::Pass,
};
use crate::error::{Error, Quantity, Result};
use crate::kernel::{
    block::{Affine, Block},
    squares::Squares,
    tuning::PREDICTED_ROWS,
};
use crate::linalg::scaling::is_safe;

/// The weighted sums of squares behind a score, in any one unit.
pub(crate) struct ScoreSquares {
    pub residual: f64,
    /// Of the target about its mean.
    pub total: f64,
    /// Of that mean.
    pub of_mean: f64,
}

impl ScoreSquares {
    /// `R²`, if these are the sums of `rows`. As in scikit-learn, it is NaN for a single row, and a
    /// constant target scores 1 if it is met and 0 otherwise.
    pub fn score(&self, rows: &Design<'_>) -> f64 {
        let rounding = rows.epsilon().powi(2) * self.of_mean;
        if rows.counted_rows().nth(1).is_none() {
            f64::NAN
        } else if self.total > rounding {
            1.0 - self.residual / self.total
        } else {
            f64::from(
                self.residual
                    <= if self.total > 0.0 {
                        rounding + self.total
                    } else {
                        0.0
                    },
            )
        }
    }
}

pub(crate) fn score(linear: &Linear, design: &Design<'_>) -> Result<f64> {
    Ok(score_and_error(linear, design)?.0)
}

/// `R²` and the root of the weighted mean of the squared residuals.
pub(crate) fn score_and_error(linear: &Linear, design: &Design<'_>) -> Result<(f64, f64)> {
    let mut scale = 1.0;

    let mut sums = sum(linear, design, 1.0, 1.0, !design.missing().is_empty());
    let magnitude = (sums.total / sums.weight + sums.mean.hi.powi(2)).sqrt();
    if !(is_safe(sums.weight.sqrt()) && is_safe(magnitude) && sums.residual.is_finite()) {
        design.check_finite()?;
        let scales = design.safe_scales(&[design.features()])?;
        scale = scales.columns[0];
        sums = sum(linear, design, scale, scales.root, true);
        if !sums.residual.is_finite() {
            return Err(Error::Overflow {
                quantity: Quantity::Score,
            });
        }
    }
    let of_mean = sums.weight * sums.mean.hi.powi(2);
    Ok((
        ScoreSquares {
            residual: sums.residual,
            total: sums.total,
            of_mean,
        }
        .score(design),
        (sums.residual / sums.weight).sqrt() / scale,
    ))
}

fn sum(
    linear: &Linear,
    design: &Design<'_>,
    scale: f64,
    root_scale: f64,
    is_checked: bool,
) -> Squares {
    let packing = Packing {
        columns: Some(&[design.features()]),
        maps: &[Affine { scale, origin: 0.0 }],
        lead: Lead::Weights(root_scale),
        is_checked,
    };
    let pass = Pass {
        block_rows: PREDICTED_ROWS,
        cycles_per_row: design.features() + 3,
        features: 0..0,
        loops: 0,
        engine: design.engine,
    };
    design.reduce(
        pass,
        |rows| Block::new(rows, 3),
        Squares::default,
        |block, sums, rows, upcoming| {
            design.pack(block, rows.clone(), &packing, upcoming);
            let [weights, predictions] = block.pair_mut(0, 2);
            linear.evaluate_rows(design.x(), rows, predictions, design.engine);
            if is_checked {
                let dropped = predictions
                    .iter_mut()
                    .zip(weights)
                    .filter(|(_, weight)| **weight == 0.0);
                dropped.for_each(|(prediction, _)| *prediction = 0.0);
            }
            block.clear_padding();
            *sums = sums.merge(Squares::of(
                design.engine.arch,
                block,
                scale,
                design.is_weighted(),
            ));
        },
        Squares::merge,
    )
}
