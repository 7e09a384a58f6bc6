//! Evaluates a linear equation on rows: the arithmetic of every prediction.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use ndarray::{ArrayView1, Axis};

use super::check::check_row;
use super::design::check_width;
use super::float::{Float, Output, values};
use crate::error::{Error, Input, Quantity, Result};
use crate::kernel::{
    lanes::MAX_LANES,
    predict::{Term, predict_rows},
    threads::Engine,
    tuning::{MIN_TASK_CELLS, MIN_TASK_ROWS, PREDICTED_ROWS, WANTED_TASKS},
    values::Values,
};
use crate::linalg::{
    arch::vectorized,
    memory::{room_for, room_for_output},
};

/// `level + Σ (x - anchor) * slope`, in the user's units.
///
/// A feature far from zero, such as a timestamp, is anchored near its mean, so that its term does
/// not cancel against a huge intercept. Without such features, `level` is the intercept.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Linear {
    pub level: f64,
    pub terms: Vec<Term>,
}

impl Linear {
    pub fn through_origin(slopes: impl IntoIterator<Item = f64>) -> Self {
        let terms = slopes.into_iter().map(|slope| Term { anchor: 0.0, slope });
        Self {
            level: 0.0,
            terms: terms.collect(),
        }
    }

    pub fn slopes<F: Float>(&self) -> Vec<F> {
        self.terms
            .iter()
            .map(|term| F::narrow(term.slope))
            .collect()
    }

    pub fn zero(features: usize) -> Self {
        Self::through_origin(vec![0.0; features])
    }

    /// The product of `x` and a vector.
    pub fn product(x: Values<'_>, vector: &[f64], engine: Engine) -> Vec<f64> {
        let mut product = room_for(x.shape().0);
        Self::through_origin(vector.iter().copied()).evaluate_into(&x, &mut product, engine);
        product
    }

    /// The value at each row. If `skips_missing`, it is NaN for a row with a NaN; any other value
    /// that is not finite is an error.
    pub fn predict<F: Float>(
        &self,
        x: Values<'_>,
        skips_missing: bool,
        engine: Engine,
    ) -> Result<Vec<F>> {
        let (predictions, are_finite) = self.evaluate::<F>(&x, engine)?;
        if !are_finite {
            let rows = (0..predictions.len()).filter(|&row| !predictions[row].into().is_finite());
            explain(&x, &rows.collect::<Vec<_>>(), skips_missing)?;
        }
        Ok(predictions)
    }

    /// As [`Self::predict`], for one row and with no allocation.
    #[inline]
    pub fn predict_one<F: Float>(&self, row: ArrayView1<'_, F>, skips_missing: bool) -> Result<F> {
        check_width((1, row.len()), self.terms.len())?;
        let add = |sum, (term, &x): (&Term, &F)| term.add_to(sum, x.into());
        let prediction = F::narrow(match row.as_slice() {
            Some(row) => self.terms.iter().zip(row).fold(self.level, add),
            None => self.terms.iter().zip(&row).fold(self.level, add),
        });
        if !prediction.into().is_finite() {
            explain(&values(&row.insert_axis(Axis(0))), &[0], skips_missing)?;
        }
        Ok(prediction)
    }

    /// The value at each row, and whether all are finite.
    pub fn evaluate<F: Float>(&self, x: &Values<'_>, engine: Engine) -> Result<(Vec<F>, bool)> {
        check_width(x.shape(), self.terms.len())?;
        let mut predictions = room_for_output((x.shape().0, 1))?;
        let are_finite = self.evaluate_erased(x, F::erase_output(&mut predictions), engine);
        Ok((predictions, are_finite))
    }

    /// It is not generic, so that the loop is compiled in this crate.
    fn evaluate_erased(&self, x: &Values<'_>, output: Output<'_>, engine: Engine) -> bool {
        match output {
            Output::F64(output) => self.evaluate_into(x, output, engine),
            Output::F32(output) => self.evaluate_into(x, output, engine),
        }
    }

    /// Writes the predictions for `rows` to `out`, which must hold whole vectors.
    pub fn evaluate_rows(
        &self,
        x: &Values<'_>,
        rows: Range<usize>,
        out: &mut [f64],
        engine: Engine,
    ) {
        predict_rows(engine.arch, x, rows, (self.level, &self.terms), out);
    }

    /// Fills an empty vector that has room for the rows: zeroing it would be a pass on one thread.
    fn evaluate_into<F: Float>(
        &self,
        x: &Values<'_>,
        predictions: &mut Vec<F>,
        engine: Engine,
    ) -> bool {
        let (rows, width) = (x.shape().0, self.terms.len() + 1);
        let least_rows = if x.is_column_major() {
            PREDICTED_ROWS
        } else {
            MIN_TASK_ROWS
        };
        let task_rows = (rows / WANTED_TASKS)
            .max(MIN_TASK_CELLS / width)
            .max(1)
            .next_multiple_of(least_rows);

        let are_finite = AtomicBool::new(true);
        let batch_rows = rows.min(task_rows).min(PREDICTED_ROWS);
        let scratch = || vec![0.0; batch_rows.next_multiple_of(MAX_LANES)];
        let tasks = predictions.spare_capacity_mut()[..rows]
            .chunks_mut(task_rows)
            .enumerate();
        engine.for_each(rows * width, tasks, scratch, |sums, (index, task)| {
            for (top, out) in (index * task_rows..)
                .step_by(PREDICTED_ROWS)
                .zip(task.chunks_mut(PREDICTED_ROWS))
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
        are_finite.into_inner()
    }
}

/// Names the cause of the first of `rows` whose value is not finite for a reason that counts.
#[cold]
fn explain(x: &Values<'_>, rows: &[usize], skips_missing: bool) -> Result<()> {
    let is_missing = |row: usize| skips_missing && (0..x.shape().1).any(|j| x.get(row, j).is_nan());
    let faults = || rows.iter().copied().filter(|&row| !is_missing(row));
    // A NaN or an infinity in a row always shows in its value.
    faults().try_for_each(|row| check_row(x, row, Input::X))?;
    faults().next().map_or(Ok(()), |row| {
        Err(Error::Overflow {
            quantity: Quantity::Prediction(row),
        })
    })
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
