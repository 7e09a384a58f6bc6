//! The aggregate of a query with `GROUP BY`.

use datafusion::arrow::array::{Array, ArrayRef, BooleanArray};
use datafusion::common::{Result, exec_err};
use datafusion::logical_expr::{EmitTo, GroupsAccumulator};

use crate::bytes;
use crate::group::{Group, Partial};
use crate::rows::Rows;
use crate::sorter::Sorter;
use crate::variant::Variant;

/// A run of one group's rows that is this long is a chunk already, and needs no sorting.
const MIN_RUN_ROWS: usize = 512;

#[derive(Debug)]
pub(crate) struct Groups {
    variant: Variant,
    /// For each argument, the gap from 1 to the next number of its type.
    spacings: Vec<f64>,
    groups: Vec<Group>,
    sorter: Sorter,
    scratch: Vec<f64>,
    /// What the groups hold between them. The engine asks too often for them to be visited.
    heap_bytes: usize,
}

impl Groups {
    pub fn new(variant: Variant, spacings: Vec<f64>) -> Self {
        Self {
            variant,
            groups: Vec::new(),
            sorter: Sorter::new(spacings.len()),
            spacings,
            scratch: Vec::new(),
            heap_bytes: 0,
        }
    }

    pub fn grow(&mut self, groups: usize) {
        self.groups
            .resize_with(groups, || Group::new(self.variant, self.spacings.len()));
    }

    /// Adds rows that come in runs, each given by its group and its length.
    pub fn add_runs(
        &mut self,
        rows: &Rows,
        runs: impl Iterator<Item = (usize, usize)>,
    ) -> Result<()> {
        let mut start = 0;
        for (group, len) in runs {
            let run = start..start + len;
            if len >= MIN_RUN_ROWS {
                let rows = rows.matrix(run, &mut self.scratch);
                metered(&mut self.groups[group], &mut self.heap_bytes, |group| {
                    group.add(self.variant, rows)
                })
                .map_err(|error| self.variant.error(error))?;
            } else {
                run.for_each(|row| self.sorter.push(group, rows.row(row)));
            }
            start += len;
        }

        self.settle_if_full()
    }

    /// Merges each partial state into its group.
    pub fn add_states(
        &mut self,
        states: &dyn Array,
        groups: impl Iterator<Item = usize>,
    ) -> Result<()> {
        for (state, group) in bytes::load(states)?.zip(groups) {
            match state? {
                None => {}
                Some(Partial::Accumulator(other)) => {
                    metered(&mut self.groups[group], &mut self.heap_bytes, |group| {
                        group.merge(&other)
                    })
                    .map_err(|error| self.variant.error(error))?;
                }
                Some(Partial::Row(row)) if row.len() == self.spacings.len() => {
                    self.sorter.push(group, row);
                }
                Some(Partial::Row(row)) => {
                    return exec_err!(
                        "a partial fit has {} arguments, not {}",
                        row.len(),
                        self.spacings.len()
                    );
                }
            }
        }
        self.settle_if_full()
    }

    fn settle_if_full(&mut self) -> Result<()> {
        if self.sorter.is_full(self.groups.len()) {
            self.settle()?;
        }
        Ok(())
    }

    /// The groups, once they have all their rows.
    pub fn settle(&mut self) -> Result<&[Group]> {
        let Self {
            variant,
            groups,
            sorter,
            heap_bytes,
            ..
        } = self;
        sorter
            .drain(groups.len(), |group, rows| {
                metered(&mut groups[group], heap_bytes, |group| {
                    group.add(*variant, rows)
                })
            })
            .map_err(|error| variant.error(error))?;
        Ok(groups)
    }

    fn take(&mut self, emit_to: EmitTo) -> Result<Vec<Group>> {
        self.settle()?;
        let taken = emit_to.take_needed(&mut self.groups);
        self.heap_bytes -= taken.iter().map(Group::heap_bytes).sum::<usize>();
        if self.groups.is_empty() {
            // The engine may be emptying this to win its memory back.
            *self = Self::new(self.variant, self.spacings.clone());
        }
        Ok(taken)
    }

    /// The results of all the groups so far, which are kept.
    pub fn results_so_far(&mut self) -> Result<ArrayRef> {
        self.settle()?;
        self.results(&self.groups)
    }

    fn results(&self, groups: &[Group]) -> Result<ArrayRef> {
        let fit = |group: &Group| group.fit(self.variant, &self.spacings);
        let fits = groups
            .iter()
            .map(|group| fit(group).map_err(|error| self.variant.error(error)));
        self.variant.output.column(fits)
    }
}

/// Changes a group, and `heap_bytes` by as much as the group's memory.
fn metered<T>(
    group: &mut Group,
    heap_bytes: &mut usize,
    change: impl FnOnce(&mut Group) -> T,
) -> T {
    *heap_bytes -= group.heap_bytes();
    let outcome = change(group);
    *heap_bytes += group.heap_bytes();
    outcome
}

/// The partial states, with NULL for a group that has no rows.
pub(crate) fn states(groups: &[Group]) -> Result<ArrayRef> {
    bytes::save(groups.iter().map(|group| Ok(group.partial())))
}

impl GroupsAccumulator for Groups {
    fn update_batch(
        &mut self,
        arguments: &[ArrayRef],
        groups: &[usize],
        filter: Option<&BooleanArray>,
        total_groups: usize,
    ) -> Result<()> {
        self.grow(total_groups);
        let rows = Rows::new(arguments, filter)?;
        let selected = rows.select(groups);
        let runs = selected.as_deref().unwrap_or(groups).chunk_by(usize::eq);
        self.add_runs(&rows, runs.map(|run| (run[0], run.len())))
    }

    fn merge_batch(
        &mut self,
        states: &[ArrayRef],
        groups: &[usize],
        total_groups: usize,
    ) -> Result<()> {
        self.grow(total_groups);
        self.add_states(&states[0], groups.iter().copied())
    }

    fn state(&mut self, emit_to: EmitTo) -> Result<Vec<ArrayRef>> {
        Ok(vec![states(&self.take(emit_to)?)?])
    }

    fn evaluate(&mut self, emit_to: EmitTo) -> Result<ArrayRef> {
        let groups = self.take(emit_to)?;
        self.results(&groups)
    }

    fn convert_to_state(
        &self,
        arguments: &[ArrayRef],
        filter: Option<&BooleanArray>,
    ) -> Result<Vec<ArrayRef>> {
        let rows = Rows::new(arguments, filter)?;
        let mut kept = (0..rows.len()).map(|row| Partial::Row(rows.row(row).collect()));
        let states =
            (0..arguments[0].len()).map(|row| Ok(rows.keeps(row).then(|| kept.next()).flatten()));
        Ok(vec![bytes::save(states)?])
    }

    fn size(&self) -> usize {
        self.groups.capacity() * size_of::<Group>()
            + self.heap_bytes
            + self.sorter.size()
            + self.scratch.capacity() * size_of::<f64>()
    }
}
