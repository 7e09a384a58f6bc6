//! The aggregate of a query without `GROUP BY`, or of a window: one group.

use std::iter::{once, repeat};

use datafusion::arrow::array::ArrayRef;
use datafusion::common::{Result, ScalarValue};
use datafusion::logical_expr::{Accumulator, GroupsAccumulator};

use crate::groups::{Groups, states};
use crate::rows::Rows;

#[derive(Debug)]
pub(crate) struct Ungrouped(Groups);

impl Ungrouped {
    pub fn new(mut groups: Groups) -> Self {
        groups.grow(1);
        Self(groups)
    }
}

impl Accumulator for Ungrouped {
    fn update_batch(&mut self, arguments: &[ArrayRef]) -> Result<()> {
        let rows = Rows::new(arguments, None)?;
        self.0.add_runs(&rows, once((0, rows.len())))
    }

    fn merge_batch(&mut self, states: &[ArrayRef]) -> Result<()> {
        self.0.add_states(&states[0], repeat(0))
    }

    fn state(&mut self) -> Result<Vec<ScalarValue>> {
        let state = states(self.0.settle()?)?;
        Ok(vec![ScalarValue::try_from_array(&state, 0)?])
    }

    /// It keeps the rows, since a growing window asks again.
    fn evaluate(&mut self) -> Result<ScalarValue> {
        ScalarValue::try_from_array(&self.0.results_so_far()?, 0)
    }

    fn size(&self) -> usize {
        size_of::<Self>() + self.0.size()
    }
}
