//! Matrices that are not arrays: separate columns, or separate rows.
//!
//! None is ever held whole as `f64`. Each writes the cells that are asked for into a small buffer.

use std::ops::Range;

use super::strided::Strided;

/// Columns that write their own values.
pub trait Source: Sync {
    fn shape(&self) -> (usize, usize);

    /// Writes the cell of row `rows.start + i` and column `columns.start + j` to `out[j * stride + i]`.
    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64], stride: usize);

    /// The gap from 1 to the next number of the type that a column is stored in.
    fn spacing(&self, _column: usize) -> f64 {
        f64::EPSILON
    }

    /// A column as an array, if it is stored as floats. The kernels then read it in place.
    fn array(&self, _column: usize) -> Option<Strided<'_>> {
        None
    }

    /// The memory that these columns are read from, for prefetching.
    fn spans(&self, columns: Range<usize>) -> Vec<Span>;
}

/// Memory that holds an equal piece of each row, one after another: a contiguous column, say.
#[derive(Clone, Copy)]
pub struct Span {
    pub(super) address: usize,
    pub(super) row_bytes: usize,
}

impl Span {
    pub(crate) fn of<T>(column: &[T]) -> Self {
        Self {
            address: column.as_ptr().addr(),
            row_bytes: size_of::<T>(),
        }
    }
}

/// Where the cells of a [`Part`] are. A slice cannot be a trait object, so rows have variants.
#[derive(Clone, Copy)]
pub enum Store<'a> {
    Rows64(&'a [Vec<f64>]),
    Rows32(&'a [Vec<f32>]),
    Columns(&'a dyn Source),
}

/// A rectangle of a store.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    store: Store<'a>,
    corner: (usize, usize),
    shape: (usize, usize),
}

impl<'a> Part<'a> {
    /// All of a store. Its rows must be of one length.
    pub(crate) fn of(store: Store<'a>) -> Self {
        let shape = match store {
            Store::Rows64(rows) => (rows.len(), rows.first().map_or(0, Vec::len)),
            Store::Rows32(rows) => (rows.len(), rows.first().map_or(0, Vec::len)),
            Store::Columns(source) => source.shape(),
        };
        Self {
            store,
            corner: (0, 0),
            shape,
        }
    }

    pub(super) fn shape(&self) -> (usize, usize) {
        self.shape
    }

    pub(super) fn slice(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(rows.end <= self.shape.0 && columns.end <= self.shape.1);
        Self {
            corner: (self.corner.0 + rows.start, self.corner.1 + columns.start),
            shape: (rows.len(), columns.len()),
            ..self
        }
    }

    pub(super) fn is_columns(&self) -> bool {
        matches!(self.store, Store::Columns(_))
    }

    fn in_store(&self) -> (Range<usize>, Range<usize>) {
        let ((top, left), (rows, columns)) = (self.corner, self.shape);
        (top..top + rows, left..left + columns)
    }

    /// As [`Source::fill`].
    pub(super) fn fill(
        &self,
        rows: Range<usize>,
        columns: Range<usize>,
        out: &mut [f64],
        stride: usize,
    ) {
        let (store, rows, columns) = self.locate(rows, columns);
        match store {
            Store::Rows64(all) => transpose(&all[rows], columns, out, stride),
            Store::Rows32(all) => transpose(&all[rows], columns, out, stride),
            Store::Columns(source) => source.fill(rows, columns, out, stride),
        }
    }

    pub(super) fn zip_row<T>(&self, row: usize, slots: &mut [T], visit: impl Fn(&mut T, f64)) {
        /// Cells on the stack, so that a row needs no allocation.
        const CELLS: usize = 64;
        let mut cells = [0.0; CELLS];
        for (left, slots) in (0..).step_by(CELLS).zip(slots.chunks_mut(CELLS)) {
            self.fill(row..row + 1, left..left + slots.len(), &mut cells, 1);
            slots
                .iter_mut()
                .zip(&cells)
                .for_each(|(slot, &value)| visit(slot, value));
        }
    }

    pub(super) fn spacing(&self, column: usize) -> f64 {
        match self.store {
            Store::Rows64(_) => f64::EPSILON,
            Store::Rows32(_) => f32::EPSILON.into(),
            Store::Columns(source) => source.spacing(self.corner.1 + column),
        }
    }

    /// A rectangle of this part, as its store and its rows and columns there.
    pub(super) fn locate(
        &self,
        rows: Range<usize>,
        columns: Range<usize>,
    ) -> (Store<'a>, Range<usize>, Range<usize>) {
        let (rows, columns) = self.slice(rows, columns).in_store();
        (self.store, rows, columns)
    }

    /// The memory of its cells, from its first row on, as far as it follows a pattern.
    pub(super) fn spans(&self) -> Vec<Span> {
        let mut spans = match self.store {
            Store::Rows64(rows) => spans_of_rows(rows),
            Store::Rows32(rows) => spans_of_rows(rows),
            Store::Columns(source) => source.spans(self.in_store().1),
        };
        spans.iter_mut().for_each(|span| {
            span.address = span.address.wrapping_add(self.corner.0 * span.row_bytes)
        });
        spans
    }
}

/// The list itself, and its rows if they seem equally spaced, as rows that were allocated one after
/// another are. A wrong guess only wastes some prefetches.
fn spans_of_rows<F>(rows: &[Vec<F>]) -> Vec<Span> {
    let quarter = rows.len() / 4;
    let [low, middle, high] = [1, 2, 3].map(|i| rows[i * quarter].as_ptr().addr());
    let row_bytes = middle.wrapping_sub(low) / quarter.max(1);
    let is_dense = row_bytes <= 2 * size_of_val(&rows[0][..]) + size_of::<Vec<F>>();
    let cells = (is_dense && high.wrapping_sub(middle) == quarter * row_bytes).then(|| Span {
        address: low.wrapping_sub(quarter * row_bytes),
        row_bytes,
    });
    cells.into_iter().chain([Span::of(rows)]).collect()
}

pub(super) fn transpose<F: Copy + Into<f64>>(
    rows: &[Vec<F>],
    columns: Range<usize>,
    out: &mut [f64],
    stride: usize,
) {
    /// Rows that are read in step, so that each column is written half a cache line at a time.
    const ROWS: usize = 4;
    let (groups, rest) = rows.as_chunks::<ROWS>();
    for (top, group) in (0..).step_by(ROWS).zip(groups) {
        let group = group.each_ref().map(|row| &row[columns.clone()]);
        for j in 0..columns.len() {
            out[j * stride + top..][..ROWS].copy_from_slice(&group.map(|row| row[j].into()));
        }
    }
    for (i, row) in (groups.len() * ROWS..).zip(rest) {
        for (j, &value) in row[columns.clone()].iter().enumerate() {
            out[j * stride + i] = value.into();
        }
    }
}
