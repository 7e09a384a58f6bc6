//! A fitted plane, evaluated on rows.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::design::{check_finite, check_width};
use crate::error::{Error, Input, Quantity, Result};
use crate::float::Float;
use crate::kernel::{Engine, MAX_LANES, Term, Values, predict_rows, vectorized};
use crate::memory::{room_for, room_for_output};

/// Predictions held at once. They fit the first cache, and in a column-major array they are runs
/// long enough for the hardware to prefetch.
pub(crate) const BATCH_ROWS: usize = 2048;
/// Few, long tasks keep threads off each other's pages of the output...
const WANTED_TASKS: usize = 32;
/// ...and this many cells outweigh the lock on their queue.
const MIN_TASK_CELLS: usize = 16 * 1024;
/// Enough rows for the kernel to sum two of the widest vectors side by side.
const MIN_TASK_ROWS: usize = 2 * MAX_LANES;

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
        Self { level: 0.0, terms }
            .evaluate(&x, room_for(x.shape().0), engine)
            .0
    }

    pub(crate) fn predict<F: Float>(&self, x: Values<'_>, engine: Engine) -> Result<Vec<F>> {
        check_width(x.shape(), self.terms.len())?;
        let (predictions, are_finite) =
            self.evaluate::<F>(&x, room_for_output((x.shape().0, 1))?, engine);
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
        predict_rows(engine.arch, x, rows, (self.level, &self.terms), out);
    }

    /// The predictions, and whether all are finite. They go into an empty vector with room for
    /// them: zeroing it would be a pass over the output on one thread.
    fn evaluate<F: Float>(
        &self,
        x: &Values<'_>,
        mut predictions: Vec<F>,
        engine: Engine,
    ) -> (Vec<F>, bool) {
        let (rows, width) = (x.shape().0, self.terms.len() + 1);
        let least_rows = if x.is_column_major() {
            BATCH_ROWS
        } else {
            MIN_TASK_ROWS
        };
        let task_rows = (rows / WANTED_TASKS)
            .max(MIN_TASK_CELLS / width)
            .max(1)
            .next_multiple_of(least_rows);

        let are_finite = AtomicBool::new(true);
        let batch_rows = rows.min(task_rows).min(BATCH_ROWS);
        let scratch = || vec![0.0; batch_rows.next_multiple_of(MAX_LANES)];
        let tasks = predictions.spare_capacity_mut()[..rows]
            .chunks_mut(task_rows)
            .enumerate();
        engine.for_each(rows * width, tasks, scratch, |sums, (index, task)| {
            for (top, out) in (index * task_rows..)
                .step_by(BATCH_ROWS)
                .zip(task.chunks_mut(BATCH_ROWS))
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
        });
        // SAFETY: the tasks cover the rows, and `narrow` has written each cell of each.
        unsafe { predictions.set_len(rows) };
        (predictions, are_finite.into_inner())
    }
}

/// Rounds `sums` into `out`, and says whether all stay finite.
#[inline(always)]
fn narrow<F: Float>(sums: &[f64], out: &mut [MaybeUninit<F>]) -> bool {
    let mut are_finite = true;
    for (&sum, out) in sums[..out.len()].iter().zip(out) {
        are_finite &= (*out.write(F::narrow(sum))).into().is_finite();
    }
    are_finite
}
