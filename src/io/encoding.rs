//! Rows of a table to rows of features.

use ndarray::{Array1, Array2};
use rayon::prelude::*;

use super::Table;
use super::levels::Levels;
use super::names::find_name;
use crate::memory::{try_room_for, zeros};
use crate::{Error, LinearRegression, Params, Result};

/// Work for some tens of microseconds, which repays handing it to a thread.
const ROWS_PER_TASK: usize = 4096;

/// The features and the target that [`Table::select`] took from a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dataset {
    /// The features, with indicators in place of each categorical column.
    pub x: Array2<f64>,
    /// The target.
    pub y: Array1<f64>,
    /// The number of rows that were dropped for a missing value.
    pub n_dropped: usize,
    /// The names and levels, to make the same features of other rows.
    pub encoding: Encoding,
    rows: Vec<usize>,
}

impl Dataset {
    /// Fits with the default settings and the names of the columns. For other settings, start from
    /// [`Encoding::params`].
    ///
    /// # Errors
    /// Those of [`Params::fit`].
    pub fn fit(&self) -> Result<LinearRegression<f64>> {
        self.encoding.params().fit(&self.x, &self.y)
    }

    /// The row of the table that each row of `x` came from, for [`Table::text_at`] and
    /// [`Table::numbers_at`].
    pub fn rows(&self) -> impl ExactSizeIterator<Item = usize> {
        self.rows.iter().copied()
    }
}

/// A [`Selection`](super::Selection) with its columns and levels settled.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoding {
    pub(super) features: Vec<Feature>,
    pub(super) target: Source,
    pub(super) drops_missing: bool,
    pub(super) left_out: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Feature {
    pub source: Source,
    pub levels: Option<Levels>,
}

/// A column of the table that the encoding was settled on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Source {
    pub position: usize,
    pub name: String,
}

impl Source {
    /// The position decides only among columns of the same name.
    fn find(&self, table: &Table) -> Result<usize> {
        match table.names.get(self.position) {
            Some(name) if *name == self.name => Ok(self.position),
            _ => find_name(&self.name, &table.names),
        }
    }
}

impl Encoding {
    /// The name of each column of `x`.
    pub fn feature_names(&self) -> Vec<String> {
        let names = |Feature { source, levels }: &Feature| match levels {
            None => vec![source.name.clone()],
            Some(levels) => (levels.labels[1..].iter())
                .map(|level| format!("{}{level}", source.name))
                .collect(),
        };
        self.features.iter().flat_map(names).collect()
    }

    /// The name of the target.
    pub fn target_name(&self) -> &str {
        &self.target.name
    }

    /// Each categorical column's name and levels, the base first: what
    /// [`Selection::levels`](super::Selection::levels) takes.
    pub fn levels(&self) -> impl Iterator<Item = (&str, &[String])> {
        (self.features.iter())
            .filter_map(|it| Some((&it.source.name[..], &it.levels.as_ref()?.labels[..])))
    }

    /// If no features were named: each column that was not taken, with the reason.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    /// The default settings of a fit, with the names of the features and the target.
    pub fn params(&self) -> Params {
        self.named(Params::default())
    }

    /// The features of every row of another table, to predict. Its columns are found by name, and
    /// it needs no target. No row is dropped, so that predictions line up with the table.
    ///
    /// # Errors
    /// - [`Error::UnknownColumn`] or [`Error::RepeatedName`] for such a column.
    /// - [`Error::Field`] for a value that is missing, no finite number or an unseen level.
    /// - [`Error::OutOfMemory`] if the features do not fit in memory.
    pub fn features(&self, table: &Table) -> Result<Array2<f64>> {
        self.bind(table)?.matrix(&Vec::from_iter(0..table.n_rows()))
    }

    pub(super) fn named(&self, params: Params) -> Params {
        (params.feature_names(self.feature_names())).target_name(self.target_name())
    }

    pub(super) fn dataset(self, table: &Table) -> Result<Dataset> {
        let (bound, rows, y) = self.bind_with_target(table)?;
        if rows.is_empty() {
            return Err(Error::NoRows);
        }
        Ok(Dataset {
            x: bound.matrix(&rows)?,
            y,
            n_dropped: table.n_rows() - rows.len(),
            rows,
            encoding: self,
        })
    }

    /// The features in `table`, the rows to keep, and their targets.
    pub(super) fn bind_with_target<'a>(
        &'a self,
        table: &'a Table,
    ) -> Result<(Bound<'a>, Vec<usize>, Array1<f64>)> {
        let (bound, target) = (self.bind(table)?, self.target.find(table)?);
        let used: Vec<usize> = bound
            .columns
            .iter()
            .map(|it| it.0)
            .chain([target])
            .collect();
        let mut rows = try_room_for(table.n_rows()).unwrap_or_default();
        rows.extend(complete_rows(table, &used, self.drops_missing));
        table.check_numbers(target)?;
        let y = fill(&rows, 1, |row, slot| {
            table.number(row, target).map(|value| slot[0] = value)
        })?;
        Ok((bound, rows, y.into()))
    }

    fn bind<'a>(&'a self, table: &'a Table) -> Result<Bound<'a>> {
        let (mut columns, mut width) = (Vec::new(), 0);
        for Feature { source, levels } in &self.features {
            let column = source.find(table)?;
            if levels.is_none() {
                table.check_numbers(column)?;
            }
            width += width_of(levels.as_ref());
            columns.push((column, levels.as_ref()));
        }
        Ok(Bound {
            table,
            columns,
            width,
        })
    }
}

/// An encoding with its columns found in one table.
pub(super) struct Bound<'a> {
    table: &'a Table,
    columns: Vec<(usize, Option<&'a Levels>)>,
    width: usize,
}

impl Bound<'_> {
    /// Writes the features of a row.
    #[inline]
    pub fn encode(&self, row: usize, features: &mut [f64]) -> Result<()> {
        let mut start = 0;
        for &(column, levels) in &self.columns {
            match levels {
                None => features[start] = self.table.number(row, column)?,
                Some(levels) => {
                    let index = levels.index(self.table, row, column)?;
                    for (level, indicator) in (1..levels.labels.len()).zip(&mut features[start..]) {
                        *indicator = f64::from(level == index);
                    }
                }
            }
            start += width_of(levels);
        }
        Ok(())
    }

    fn matrix(&self, rows: &[usize]) -> Result<Array2<f64>> {
        let values = fill(rows, self.width, |row, features| self.encode(row, features))?;
        Ok(Array2::from_shape_vec((rows.len(), self.width), values)
            .expect("`fill` gives this shape"))
    }
}

fn width_of(levels: Option<&Levels>) -> usize {
    levels.map_or(1, |levels| levels.labels.len() - 1)
}

/// `width` values for each of `rows`, written on all threads. An error is that of the first bad row.
fn fill(
    rows: &[usize],
    width: usize,
    write: impl Fn(usize, &mut [f64]) -> Result<()> + Sync,
) -> Result<Vec<f64>> {
    let (x_shape, len) = ((rows.len(), width), rows.len().saturating_mul(width));
    // Indicators can be thousands of times larger than their file, and `zeros` would abort.
    try_room_for::<f64>(len).ok_or(Error::OutOfMemory { x_shape })?;
    let mut values = zeros(len);
    let tasks =
        (values.par_chunks_mut(ROWS_PER_TASK * width.max(1))).zip(rows.par_chunks(ROWS_PER_TASK));
    let error = tasks.find_map_first(|(values, rows)| {
        let mut slots = values.chunks_exact_mut(width).zip(rows);
        slots.try_for_each(|(slot, &row)| write(row, slot)).err()
    });
    error.map_or(Ok(values), Err)
}

/// The rows to use: all of them, or those with no value missing in `columns`.
pub(super) fn complete_rows(
    table: &Table,
    columns: &[usize],
    drops_missing: bool,
) -> impl Iterator<Item = usize> {
    let is_complete = |row| columns.iter().all(|&j| !table.cells.is_missing(row, j));
    (0..table.n_rows()).filter(move |&row| !drops_missing || is_complete(row))
}
