//! The factor of every window of a series, without ever removing a row.
//!
//! Windows are taken in batches. Those of a batch share a core; each adds some rows before it and
//! some after. Both sides are built up a row at a time, away from the core, so a window costs two
//! rows and one merge. Long cores come from a tree of block factors.

use std::ops::Range;

use super::window::Window;
use crate::data::design::Design;
use crate::error::Result;
use crate::factor::{merge::Merger, triangle::Factor};
use crate::kernel::tuning::{BATCH_CELLS, MAX_BATCH_WINDOWS, TREE_BLOCK_ROWS};
use crate::solve::{
    chunk::{RowAdder, mergeable_factor},
    problem::Problem,
};

pub(super) struct Series<'a> {
    design: &'a Design<'a>,
    problem: &'a Problem,
    window: Window,
    pub batch: usize,
    block_rows: usize,
    /// Level `i` holds the factors of whole runs of `2^i` blocks.
    tree: Vec<Vec<Factor>>,
}

impl<'a> Series<'a> {
    /// The design's values must be checked.
    pub fn new(design: &'a Design<'a>, problem: &'a Problem, window: Window) -> Result<Self> {
        let columns = design.columns();
        let longest = if window.is_expanding {
            design.rows()
        } else {
            window.rows
        };
        let batch = (BATCH_CELLS / columns.pow(2))
            .clamp(1, MAX_BATCH_WINDOWS)
            .min(longest);
        let block_rows = TREE_BLOCK_ROWS.0.max(TREE_BLOCK_ROWS.1 * columns);
        let mut series = Self {
            design,
            problem,
            window,
            batch,
            block_rows,
            tree: Vec::new(),
        };
        if longest > 2 * block_rows {
            let block = |index: usize| series.direct(index * block_rows..(index + 1) * block_rows);
            let mut level = (0..design.rows() / block_rows)
                .map(block)
                .collect::<Result<Vec<_>>>()?;
            let mut merger = Merger::new(columns, design.engine);
            while !level.is_empty() {
                let merged = level.as_chunks().0.iter().map(|[left, right]| {
                    let mut both = left.clone();
                    merger.merge(&mut both, right);
                    both
                });
                let next = merged.collect();
                series.tree.push(std::mem::replace(&mut level, next));
            }
        }
        Ok(series)
    }

    fn direct(&self, rows: Range<usize>) -> Result<Factor> {
        mergeable_factor(
            &self.design.slice(rows, self.design.engine.serial()),
            self.problem,
        )
    }
}

/// One thread's scratch.
pub(super) struct Walker<'a> {
    builder: Builder<'a>,
    empty: Factor,
    /// For each window of a batch: the core and the rows before it.
    heads: Vec<Factor>,
    /// The rows after the core so far.
    tail: Factor,
}

impl<'a> Walker<'a> {
    pub fn new(series: &'a Series<'a>) -> Self {
        let rows = RowAdder::new(series.design, series.problem);
        let empty = rows.empty();
        Self {
            builder: Builder { series, rows },
            heads: vec![
                empty.clone();
                if series.window.is_expanding {
                    0
                } else {
                    series.batch
                }
            ],
            tail: empty.clone(),
            empty,
        }
    }

    /// Visits each of `windows`, in order, with its factor.
    pub fn walk(
        &mut self,
        windows: Range<usize>,
        mut visit: impl FnMut(usize, &Factor) -> Result<()>,
    ) -> Result<()> {
        let Self {
            builder,
            empty,
            heads,
            tail,
        } = self;
        let Series { window, batch, .. } = *builder.series;
        for first in windows.clone().step_by(batch) {
            let count = batch.min(windows.end - first);
            let core_end = first + window.rows;
            tail.copy_from(empty);
            if window.is_expanding {
                builder.add(tail, 0..core_end)?;
            } else {
                heads[count - 1].copy_from(empty);
                builder.add(&mut heads[count - 1], first + count - 1..core_end)?;
                for i in (0..count - 1).rev() {
                    let (earlier, later) = heads.split_at_mut(i + 1);
                    earlier[i].copy_from(&later[0]);
                    builder.rows.push(&mut earlier[i], first + i);
                }
            }
            for i in 0..count {
                if i > 0 {
                    builder.rows.push(tail, core_end + i - 1);
                }
                match heads.get_mut(i) {
                    Some(head) => {
                        builder.rows.merger.merge(head, tail);
                        visit(first + i, head)?;
                    }
                    None => visit(first + i, tail)?,
                }
            }
        }
        Ok(())
    }
}

struct Builder<'a> {
    series: &'a Series<'a>,
    rows: RowAdder<'a>,
}

impl Builder<'_> {
    /// Adds any range of rows: whole blocks from the tree, and the ends from the series.
    fn add(&mut self, factor: &mut Factor, rows: Range<usize>) -> Result<()> {
        let Series {
            block_rows, tree, ..
        } = self.series;
        let mut blocks = rows.start.div_ceil(*block_rows)..rows.end / block_rows;
        if tree.is_empty() || blocks.is_empty() {
            return self.rows.add(factor, rows);
        }
        self.rows
            .add(factor, rows.start..blocks.start * block_rows)?;
        self.rows.add(factor, blocks.end * block_rows..rows.end)?;
        while !blocks.is_empty() {
            let level = blocks.start.trailing_zeros().min(blocks.len().ilog2());
            self.rows
                .merger
                .merge(factor, &tree[level as usize][blocks.start >> level]);
            blocks.start += 1 << level;
        }
        Ok(())
    }
}
