//! Turns the rows of a table into rows of numbers, with an indicator column for each category.

use std::borrow::Cow;

use ndarray::{Array1, Array2};

use super::levels::Levels;
use crate::error::{Error, Result};
use crate::kernel::threads::Engine;
use crate::linalg::memory::{try_room_for, try_zeros};
use crate::model::{
    fitted::LinearRegression,
    settings::{Coding, Params},
    table_rows::TableRows,
};
use crate::reading::number::Notation;
use crate::table::{columns::Table, names::find_name};

/// Work for some tens of microseconds, which repays handing it to a thread.
const ROWS_PER_TASK: usize = 4096;
/// The rough cost of encoding one value.
const CYCLES_PER_CELL: usize = 4;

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

/// A [`Selection`](crate::io::Selection) with its columns and levels settled.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoding {
    pub(super) features: Vec<Feature>,
    pub(super) target: Source,
    pub(super) drops_missing: bool,
    pub(super) left_out: Vec<String>,
    /// The settings that follow from the selection and the table, but for the names.
    pub(super) params: Params,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Feature {
    pub source: Source,
    pub levels: Option<Levels>,
    /// The first level with an indicator: 1 where the intercept stands for the base.
    pub first_level: usize,
    /// How the training file wrote the column's numbers, if it showed that.
    pub notation: Option<Notation>,
}

impl Feature {
    fn width(&self) -> usize {
        (self.levels.as_ref()).map_or(1, |levels| levels.labels.len() - self.first_level)
    }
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
        match table.sheet.names.get(self.position) {
            Some(name) if *name == self.name => Ok(self.position),
            _ => find_name(&self.name, &table.sheet.names),
        }
    }
}

impl Encoding {
    /// The name of each column of `x`.
    pub fn feature_names(&self) -> Vec<String> {
        let names = |Feature {
                         source,
                         levels,
                         first_level,
                         ..
                     }: &Feature| match levels {
            None => vec![source.name.clone()],
            Some(levels) => (levels.labels[*first_level..].iter())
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
    /// [`Selection::levels`](crate::io::Selection::levels) takes.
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
        self.named(self.params.clone())
    }

    /// The features of every row of another table, to predict. Its columns are found by name, and
    /// it needs no target. No row is dropped, so that predictions line up with the table. A number
    /// such as `1.200` is read as in the training file, unless this one shows other marks.
    ///
    /// # Errors
    /// - [`Error::UnknownColumn`] or [`Error::RepeatedName`] for such a column.
    /// - [`Error::Field`] for a value that is missing, no finite number or an unseen level.
    /// - [`Error::OutOfMemory`] if the features do not fit in memory.
    pub fn features(&self, table: &Table) -> Result<Array2<f64>> {
        let mut table = Cow::Borrowed(table);
        for Feature {
            source, notation, ..
        } in &self.features
        {
            if let Some(trained) = notation {
                let column = source.find(&table)?;
                table = Table::read_as(table, column, *trained);
            }
        }
        self.bind(&table)?
            .matrix(&Vec::from_iter(0..table.n_rows()))
    }

    pub(super) fn named(&self, mut params: Params) -> Params {
        let first_factor = self.features.iter().find(|it| it.levels.is_some());
        params.coding = first_factor.map_or(Coding::Unknown, |it| match it.first_level {
            0 => Coding::SpansIntercept,
            _ => Coding::NeedsIntercept(it.source.name[..].into()),
        });
        (params.feature_names(self.feature_names())).target_name(self.target_name())
    }

    /// Notes how the training table, or its latest chunk, was read.
    pub(super) fn learn_from(&mut self, table: &Table) {
        for feature in &mut self.features {
            feature.notation = table.sheet.notations[feature.source.position].settled();
        }
        if let Some(n_jobs) = table.sheet.n_jobs {
            self.params = self.params.clone().n_jobs(n_jobs);
        }
    }

    pub(super) fn dataset(mut self, table: &Table) -> Result<Dataset> {
        let (bound, rows, y) = self.bind_with_target(table)?;
        if rows.is_empty() {
            return Err(Error::NoRows);
        }
        let x = bound.matrix(&rows)?;
        self.params.table_rows = TableRows::new(&rows, y.iter().copied());
        Ok(Dataset {
            x,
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
        let y = fill(table, &rows, 1, |row, slot| {
            table.number(row, target).map(|value| slot[0] = value)
        })?;
        Ok((bound, rows, y.into()))
    }

    fn bind<'a>(&'a self, table: &'a Table) -> Result<Bound<'a>> {
        let (mut columns, mut width) = (Vec::new(), 0);
        for feature in &self.features {
            let column = feature.source.find(table)?;
            if feature.levels.is_none() {
                table.check_numbers(column)?;
            }
            width += feature.width();
            columns.push((column, feature));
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
    columns: Vec<(usize, &'a Feature)>,
    width: usize,
}

impl Bound<'_> {
    /// Writes the features of a row.
    #[inline]
    pub fn encode(&self, row: usize, features: &mut [f64]) -> Result<()> {
        let mut start = 0;
        for &(column, feature) in &self.columns {
            match &feature.levels {
                None => features[start] = self.table.number(row, column)?,
                Some(levels) => {
                    let index = levels.index(self.table, row, column)?;
                    for (level, indicator) in
                        (feature.first_level..levels.labels.len()).zip(&mut features[start..])
                    {
                        *indicator = f64::from(level == index);
                    }
                }
            }
            start += feature.width();
        }
        Ok(())
    }

    fn matrix(&self, rows: &[usize]) -> Result<Array2<f64>> {
        let values = fill(self.table, rows, self.width, |row, features| {
            self.encode(row, features)
        })?;
        Ok(Array2::from_shape_vec((rows.len(), self.width), values)
            .expect("`fill` gives this shape"))
    }
}

/// `width` values for each of `rows`, written on the table's threads. An error is that of the
/// first bad row.
fn fill(
    table: &Table,
    rows: &[usize],
    width: usize,
    write: impl Fn(usize, &mut [f64]) -> Result<()> + Sync,
) -> Result<Vec<f64>> {
    // Indicators can be thousands of times larger than their file.
    let mut values = try_zeros((rows.len(), width))?;
    let cycles = CYCLES_PER_CELL * values.len();
    let tasks = (values.chunks_mut(ROWS_PER_TASK * width.max(1))).zip(rows.chunks(ROWS_PER_TASK));
    Engine::new(table.sheet.n_jobs).try_for_each(
        cycles,
        tasks,
        || (),
        |(), (values, rows)| {
            let mut slots = values.chunks_exact_mut(width).zip(rows);
            slots.try_for_each(|(slot, &row)| write(row, slot))
        },
    )?;
    Ok(values)
}

/// The rows to use: all of them, or those with no value missing in `columns`.
pub(super) fn complete_rows(
    table: &Table,
    columns: &[usize],
    drops_missing: bool,
) -> impl Iterator<Item = usize> {
    let is_complete = |row| {
        columns
            .iter()
            .all(|&j| !table.sheet.cells.is_missing(row, j))
    };
    (0..table.n_rows()).filter(move |&row| !drops_missing || is_complete(row))
}
