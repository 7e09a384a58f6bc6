//! One group's rows so far, and the form in which they travel between partitions.

use ndarray_ols::ndarray::{ArrayView2, s};
use ndarray_ols::{Accumulator, LinearRegression, Result};
use serde::{Deserialize, Serialize};

use crate::variant::Variant;

/// Once this many rows may be waiting, they are factored: thousands of full buffers take gigabytes.
const MAX_WAITING_ROWS: usize = 96;
/// For the estimate of memory: an accumulator holds a factor for each set bit in its count of chunks.
const TYPICAL_FACTORS: usize = 4;

#[derive(Serialize, Deserialize)]
pub(crate) enum Partial {
    Accumulator(Box<Accumulator>),
    /// The arguments of one row, for when the engine finds nearly every row in a group of its own.
    Row(Vec<f64>),
}

#[derive(Debug)]
pub(crate) struct Group {
    accumulator: Accumulator,
    waiting_rows: usize,
}

impl Group {
    pub fn new(variant: Variant, width: usize) -> Self {
        let features = width - variant.leading_arguments().len();
        let params = LinearRegression::builder().fit_intercept(variant.has_intercept);
        Self {
            // The engine already has a partition on each core.
            accumulator: params.n_jobs(1).accumulator(features),
            waiting_rows: 0,
        }
    }

    /// `rows` has a column for each argument.
    pub fn add(&mut self, variant: Variant, rows: ArrayView2<f64>) -> Result<()> {
        let (x, y) = (
            rows.slice(s![.., variant.leading_arguments().len()..]),
            rows.column(0),
        );
        if variant.is_weighted {
            self.accumulator.update_weighted(&x, &y, &rows.column(1))?;
        } else {
            self.accumulator.update(&x, &y)?;
        }
        self.waiting_rows += rows.nrows();
        if self.waiting_rows >= MAX_WAITING_ROWS {
            self.waiting_rows = 0;
            self.accumulator.compact()?;
        }
        Ok(())
    }

    pub fn merge(&mut self, other: &Accumulator) -> Result<()> {
        self.accumulator.merge(other)
    }

    pub fn fit(&self) -> Result<Option<LinearRegression>> {
        self.if_any_rows().map(Accumulator::fit).transpose()
    }

    pub fn partial(&self) -> Option<Partial> {
        Some(Partial::Accumulator(Box::new(self.if_any_rows()?.clone())))
    }

    fn if_any_rows(&self) -> Option<&Accumulator> {
        Some(&self.accumulator).filter(|accumulator| accumulator.n_rows() > 0)
    }

    /// The rough size of `groups` that share this many rows and merged accumulators.
    pub fn size(groups: usize, width: usize, rows: usize, merges: usize) -> usize {
        let waiting = rows.min(groups * MAX_WAITING_ROWS);
        let factors = (merges + rows / MAX_WAITING_ROWS).min(groups * TYPICAL_FACTORS);
        groups * size_of::<Self>() + (waiting + factors * width) * width * size_of::<f64>()
    }
}
