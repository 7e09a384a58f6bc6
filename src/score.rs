//! The coefficient of determination of a model on any rows, in one pass.

use crate::design::{Design, Lead, Packing, Pass, check_finite, check_width};
use crate::error::{Error, Input, Quantity, Result};
use crate::kernel::{Affine, Block, Squares};
use crate::predictor::{BATCH_ROWS, Predictor};
use crate::scaling::is_safe;

/// `R²` from the residual and the centred total sum of squares. As in scikit-learn, it is NaN for a
/// single row, and a constant target scores 1 if it is met exactly and 0 otherwise.
pub(crate) fn r_squared(rows: &Design<'_>, residual_squares: f64, total_squares: f64) -> f64 {
    if rows.counted_rows().nth(1).is_none() {
        f64::NAN
    } else if total_squares > 0.0 {
        1.0 - residual_squares / total_squares
    } else {
        f64::from(residual_squares == 0.0)
    }
}

pub(crate) fn score(predictor: &Predictor, design: &Design<'_>) -> Result<f64> {
    Ok(score_and_error(predictor, design)?.0)
}

/// `R²` and the root of the weighted mean of the squared residuals.
pub(crate) fn score_and_error(predictor: &Predictor, design: &Design<'_>) -> Result<(f64, f64)> {
    let mut scale = 1.0;
    check_width(design.x().shape(), predictor.terms.len())?;
    let mut sums = sum(predictor, design, 1.0, 1.0, false);
    let magnitude = (sums.total / sums.weight + sums.origin.powi(2)).sqrt();
    if !(is_safe(sums.weight.sqrt()) && is_safe(magnitude) && sums.residual.is_finite()) {
        check_finite(design.x(), Input::X)?;
        let scales = design.safe_scales(&[design.features()])?;
        scale = scales.columns[0];
        sums = sum(predictor, design, scale, scales.root, true);
        if !sums.residual.is_finite() {
            return Err(Error::Overflow {
                quantity: Quantity::Score,
            });
        }
    }
    Ok((
        r_squared(design, sums.residual, sums.total),
        (sums.residual / sums.weight).sqrt() / scale,
    ))
}

fn sum(
    predictor: &Predictor,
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
        block_rows: BATCH_ROWS,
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
            predictor.evaluate_rows(design.x(), rows, predictions, design.engine);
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
