//! The rows of a batch of Arrow columns that pass the filter and hold no NULL.

use std::ops::Range;

use datafusion::arrow::array::{Array, ArrayRef, BooleanArray};
use datafusion::arrow::buffer::{BooleanBuffer, ScalarBuffer};
use datafusion::arrow::compute::{FilterBuilder, cast};
use datafusion::arrow::datatypes::DataType;
use datafusion::common::Result;
use datafusion::common::cast::as_float64_array;
use ndarray_ols::ndarray::{ArrayView2, ShapeBuilder};

pub(crate) struct Rows {
    /// One for each argument.
    columns: Vec<ScalarBuffer<f64>>,
    /// Which of the batch's rows these are, unless they are all of them.
    kept: Option<BooleanBuffer>,
}

impl Rows {
    pub fn new(arguments: &[ArrayRef], filter: Option<&BooleanArray>) -> Result<Self> {
        let kept = arguments
            .iter()
            .map(|column| column.nulls())
            .chain(filter.map(|filter| filter.nulls()))
            .flatten()
            .filter(|nulls| nulls.null_count() > 0)
            .map(|nulls| nulls.inner().clone())
            .chain(filter.map(|filter| filter.values().clone()))
            .reduce(|all, mask| &all & &mask);
        let predicate = kept
            .clone()
            .map(|kept| FilterBuilder::new(&kept.into()).optimize().build());
        let values = |column: &ArrayRef| -> Result<ScalarBuffer<f64>> {
            let column = match &predicate {
                Some(predicate) => &predicate.filter(column)?,
                None => column,
            };
            Ok(as_float64_array(&cast(column, &DataType::Float64)?)?
                .values()
                .clone())
        };
        let columns = arguments.iter().map(values).collect::<Result<_>>()?;
        Ok(Self { columns, kept })
    }

    pub fn len(&self) -> usize {
        self.columns[0].len()
    }

    /// Whether a row of the batch is among these.
    pub fn keeps(&self, row: usize) -> bool {
        self.kept.as_ref().is_none_or(|kept| kept.value(row))
    }

    /// The entries of these rows among those of the whole batch, or `None` if that is all of them.
    pub fn select(&self, entries: &[usize]) -> Option<Vec<usize>> {
        let kept = self.kept.as_ref()?;
        Some(kept.set_indices().map(|row| entries[row]).collect())
    }

    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        self.columns.iter().map(move |column| column[row])
    }

    /// A range of the rows as one matrix. Arrow keeps columns apart, so they are copied to `scratch`.
    pub fn matrix<'a>(
        &self,
        range: Range<usize>,
        scratch: &'a mut Vec<f64>,
    ) -> ArrayView2<'a, f64> {
        scratch.clear();
        for column in &self.columns {
            scratch.extend_from_slice(&column[range.clone()]);
        }
        let shape = (range.len(), self.columns.len()).f();
        ArrayView2::from_shape(shape, scratch).expect("whole columns")
    }
}
