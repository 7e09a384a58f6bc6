//! One group's rows so far, and the form in which they travel between partitions.

use ndarray_ols::ndarray::{ArrayView2, s};
use ndarray_ols::{Accumulator, LinearRegression, Result};
use serde::{Deserialize, Serialize};

use crate::variant::Variant;

/// Once this many rows may be waiting, they are factored: thousands of full buffers take gigabytes.
const MAX_WAITING_ROWS: usize = 96;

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

    /// `spacings` are those of the arguments' types.
    pub fn fit(&self, variant: Variant, spacings: &[f64]) -> Result<Option<LinearRegression>> {
        let Some(accumulator) = self.if_any_rows() else {
            return Ok(None);
        };
        if spacings.iter().all(|&spacing| spacing == f64::EPSILON) {
            return accumulator.fit().map(Some);
        }
        let (mut accumulator, features) = (
            accumulator.clone(),
            &spacings[variant.leading_arguments().len()..],
        );
        accumulator.rounded_to(&[features, &spacings[..1]].concat())?;
        accumulator.fit().map(Some)
    }

    pub fn partial(&self) -> Option<Partial> {
        Some(Partial::Accumulator(Box::new(self.if_any_rows()?.clone())))
    }

    fn if_any_rows(&self) -> Option<&Accumulator> {
        Some(&self.accumulator).filter(|accumulator| accumulator.n_rows() > 0)
    }

    pub fn heap_bytes(&self) -> usize {
        self.accumulator.heap_bytes()
    }
}
