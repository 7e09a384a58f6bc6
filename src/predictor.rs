//! A fitted plane, evaluated on rows.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::design::{check_finite, check_width};
use crate::error::{Error, Input, Quantity, Result};
use crate::float::Float;
use crate::kernel::{Engine, MAX_LANES, Prefetch, Term, Values, predict_rows, vectorized, zeros};

/// Cells evaluated at once. They and the next ones, on their way from memory, fit the first cache.
const BLOCK_CELLS: usize = 2048;
/// Enough rows at once for their sums to hide each other's latency.
const MIN_BLOCK_ROWS: usize = 16;
/// Predictions held in `f64` before they are rounded to the output.
const SCRATCH_ROWS: usize = 512;
/// Cells handed to a thread at once: enough to outweigh the queue's lock.
const TASK_CELLS: usize = 64 * 1024;

/// `level + Σ (x - anchor) * slope`, in the user's units.
///
/// A feature far from zero, such as a timestamp, is anchored near its mean, so that its term does
/// not cancel against a huge intercept. Without such features, `level` is the intercept.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictor {
    pub(crate) level: f64,
    pub(crate) terms: Vec<Term>,
}

impl Predictor {
    /// The product of `x` and a vector.
    pub(crate) fn product(x: Values<'_>, vector: &[f64], engine: Engine) -> Vec<f64> {
        let terms = vector
            .iter()
            .map(|&slope| Term { anchor: 0.0, slope })
            .collect();
        Self { level: 0.0, terms }.evaluate(&x, engine).0
    }

    pub(crate) fn predict<F: Float>(&self, x: Values<'_>, engine: Engine) -> Result<Vec<F>> {
        check_width(x.shape(), self.terms.len())?;
        let (predictions, are_finite) = self.evaluate::<F>(&x, engine);
        if are_finite {
            return Ok(predictions);
        }
        // A NaN or an infinity in a row always shows in its prediction.
        check_finite(&x, Input::X)?;
        let row = predictions
            .iter()
            .position(|&value| !value.into().is_finite())
            .unwrap_or_default();
        Err(Error::Overflow {
            quantity: Quantity::Prediction(row),
        })
    }

    #[inline]
    pub(crate) fn predict_one<F: Float>(&self, row: &[F]) -> Result<F> {
        check_width((1, row.len()), self.terms.len())?;
        let sum = self
            .terms
            .iter()
            .zip(row)
            .fold(self.level, |sum, (term, &x)| term.add_to(sum, x.into()));
        let prediction = F::narrow(sum);
        if prediction.into().is_finite() {
            return Ok(prediction);
        }
        check_finite(
            &F::erase(ndarray::aview1(row).insert_axis(ndarray::Axis(0))),
            Input::X,
        )?;
        Err(Error::Overflow {
            quantity: Quantity::Prediction(0),
        })
    }

    /// Writes the predictions for `rows` to `out`, which must hold whole vectors.
    pub(crate) fn evaluate_rows(
        &self,
        x: &Values<'_>,
        rows: Range<usize>,
        out: &mut [f64],
        engine: Engine,
    ) {
        let (all_rows, width) = x.shape();
        let block_rows = (BLOCK_CELLS / width.max(1))
            .max(MIN_BLOCK_ROWS)
            .next_multiple_of(MAX_LANES);
        for (top, out) in rows
            .clone()
            .step_by(block_rows)
            .zip(out.chunks_mut(block_rows))
        {
            let bottom = rows.end.min(top + block_rows);
            let ahead = if all_rows * width > TASK_CELLS {
                bottom..all_rows.min(2 * bottom - top)
            } else {
                0..0
            };
            let mut upcoming = Prefetch::new([Some(x), None, None], ahead);
            predict_rows(
                engine.arch,
                x,
                top..bottom,
                (self.level, &self.terms),
                out,
                &mut upcoming,
            );
        }
    }

    /// The predictions, and whether all are finite.
    fn evaluate<F: Float>(&self, x: &Values<'_>, engine: Engine) -> (Vec<F>, bool) {
        let (rows, width) = (x.shape().0, self.terms.len() + 1);
        let task_rows = (TASK_CELLS / width).max(1).next_multiple_of(MIN_BLOCK_ROWS);
        let mut predictions = zeros(rows);
        let are_finite = AtomicBool::new(true);
        let tasks = predictions.chunks_mut(task_rows).enumerate();
        engine.for_each(
            rows * width,
            tasks,
            || [0.0; SCRATCH_ROWS],
            |sums, (index, task)| {
                for (top, out) in (index * task_rows..)
                    .step_by(SCRATCH_ROWS)
                    .zip(task.chunks_mut(SCRATCH_ROWS))
                {
                    self.evaluate_rows(x, top..top + out.len(), sums, engine);
                    if !vectorized(
                        engine.arch,
                        #[inline(always)]
                        || narrow(sums, out),
                    ) {
                        are_finite.store(false, Ordering::Relaxed);
                    }
                }
            },
        );
        (predictions, are_finite.into_inner())
    }
}

/// Rounds `sums` into `out`, and says whether all stay finite.
#[inline(always)]
fn narrow<F: Float>(sums: &[f64], out: &mut [F]) -> bool {
    let mut are_finite = true;
    for (out, &sum) in out.iter_mut().zip(sums) {
        *out = F::narrow(sum);
        are_finite &= (*out).into().is_finite();
    }
    are_finite
}
