//! A table in memory.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use ndarray::Array1;

use super::cells::Cells;
use super::levels::exact_label;
use super::number::{Notation, is_missing};
use super::{Column, Dataset, FieldProblem, ReadOptions, Selection};
use crate::{Error, Result};

/// The named columns of a text file. A bad value is an error only once its column is used.
#[derive(Clone)]
pub struct Table {
    pub(super) names: Arc<[String]>,
    /// Whether the header leaves the first column without a name.
    pub(super) has_row_names: bool,
    pub(super) cells: Cells,
    /// How each column writes its numbers.
    pub(super) notations: Vec<Notation>,
    pub(super) n_jobs: Option<usize>,
    pub(super) lines: Vec<u64>,
    pub(super) skipped: Skipped,
}

/// Counts of the lines that are neither the header nor rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Lines of any kind above the header, a title, and the lines of [`ReadOptions::skip_lines`].
    pub leading_lines: u64,
    /// Other lines that start with `#`.
    pub comments: u64,
    /// Other lines with nothing but blanks and delimiters.
    pub empty_rows: u64,
    /// Other lines of [`ReadOptions::omit_lines`].
    pub omitted: u64,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} above the table, {} of comments, {} empty",
            self.leading_lines, self.comments, self.empty_rows
        )?;
        match self.omitted {
            0 => Ok(()),
            omitted => write!(f, ", {omitted} omitted"),
        }
    }
}

impl Table {
    /// Reads a file or a pipe, and works out its delimiter, header and decimal mark.
    ///
    /// # Errors
    /// Those of [`ReadOptions::read`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::options().read(path)
    }

    /// The default options of a read, to change.
    pub fn options() -> ReadOptions {
        ReadOptions::default()
    }

    /// The names of the columns. One that the file does not name is `column0`, `column1` and so on.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The number of rows.
    pub fn n_rows(&self) -> usize {
        self.lines.len()
    }

    /// The line of the file, from 1, on which each row starts.
    pub fn lines(&self) -> &[u64] {
        &self.lines
    }

    /// How many lines were not rows.
    pub fn skipped(&self) -> Skipped {
        self.skipped
    }

    /// Whether all the values of a column that are not missing are numbers.
    ///
    /// # Errors
    /// [`Error::UnknownColumn`] or [`Error::RepeatedName`] unless exactly one column is meant.
    pub fn is_numeric(&self, column: impl Into<Column>) -> Result<bool> {
        let column = column.into().find(&self.names)?;
        Ok(self.cells.columns[column].first_text.is_none())
    }

    /// A column as numbers.
    ///
    /// # Errors
    /// Those of [`text`](Self::text), and [`Error::Field`] for a value that is no finite number.
    pub fn numbers(&self, column: impl Into<Column>) -> Result<Array1<f64>> {
        self.numbers_at(column, 0..self.n_rows())
    }

    /// A column as text, without quotes or padding and with accents composed: labels for
    /// [`Covariance::clustered`](crate::Covariance::clustered), say. Where all are numbers, each
    /// value keeps its first spelling, so `1` and `1.0` are one label, as they are one level.
    ///
    /// # Errors
    /// Those of [`is_numeric`](Self::is_numeric), and [`Error::Field`] for a missing value.
    pub fn text(&self, column: impl Into<Column>) -> Result<Vec<&str>> {
        self.text_at(column, 0..self.n_rows())
    }

    /// [`numbers`](Self::numbers) of some rows, such as the weights of [`Dataset::rows`].
    ///
    /// # Errors
    /// Those of [`numbers`](Self::numbers), and [`Error::InvalidParameter`] for a row past the end.
    pub fn numbers_at(
        &self,
        column: impl Into<Column>,
        rows: impl IntoIterator<Item = usize>,
    ) -> Result<Array1<f64>> {
        let column = column.into().find(&self.names)?;
        self.check_numbers(column)?;
        (rows.into_iter())
            .map(|row| self.number(self.checked(row)?, column))
            .collect()
    }

    /// [`text`](Self::text) of some rows, such as the clusters of [`Dataset::rows`].
    ///
    /// # Errors
    /// Those of [`text`](Self::text), and [`Error::InvalidParameter`] for a row past the end.
    pub fn text_at(
        &self,
        column: impl Into<Column>,
        rows: impl IntoIterator<Item = usize>,
    ) -> Result<Vec<&str>> {
        let column = column.into().find(&self.names)?;
        let (mut labels, mut values) = (Vec::new(), Some(Vec::new()));
        for row in rows {
            labels.push(self.label(self.checked(row)?, column)?);
            let value = self.cells.number(row, column).and_then(exact_label);
            values = values.zip(value).map(|(mut values, value)| {
                values.push(value.to_bits());
                values
            });
        }
        let mut spellings = HashMap::new();
        for (label, value) in labels.iter_mut().zip(values.unwrap_or_default()) {
            *label = *spellings.entry(value).or_insert(*label);
        }
        Ok(labels)
    }

    /// The features and the target of a fit.
    ///
    /// # Errors
    /// - [`Error::UnknownColumn`], [`Error::RepeatedName`] or [`Error::SelectedTwice`] for such a column.
    /// - [`Error::Field`] for a value that is missing, no finite number or no declared level.
    /// - [`Error::LevelCount`] for a categorical column with too few or too many levels.
    /// - [`Error::NoRows`] if no row is left.
    /// - [`Error::OutOfMemory`] if the features do not fit in memory.
    pub fn select(&self, selection: &Selection) -> Result<Dataset> {
        let mut encoding = selection.settle(&self.names, |visit| visit(self))?;
        encoding.learn_from(self);
        encoding.dataset(self)
    }

    /// The table with `column` read in the notation that it was `trained` in, where this file
    /// left it to a guess and shows no other decimal mark.
    pub(super) fn read_as(
        mut table: Cow<'_, Self>,
        column: usize,
        trained: Notation,
    ) -> Cow<'_, Self> {
        let (own, findings) = (table.notations[column], &table.cells.columns[column]);
        let is_in_doubt =
            findings.fault.is_some() || own.mark.is_some() && own.mark != trained.mark;
        let shows_other = |it: &Notation| it.shown().is_some() && it.shown() != trained.mark;
        if is_in_doubt && findings.first_text.is_none() && !table.notations.iter().any(shows_other)
        {
            table.to_mut().cells.parse_again(column, trained);
        }
        table
    }

    fn checked(&self, row: usize) -> Result<usize> {
        if row < self.n_rows() {
            return Ok(row);
        }
        Err(Error::invalid(
            "a row",
            row,
            format!("below {}", self.n_rows()),
        ))
    }

    /// Checks that each value of the column is missing or a usable number.
    pub(super) fn check_numbers(&self, column: usize) -> Result<()> {
        match &self.cells.columns[column].fault {
            Some((row, problem)) => Err(self.error(*row, column, problem.clone())),
            None => Ok(()),
        }
    }

    /// A value of a column that has passed [`check_numbers`](Self::check_numbers).
    #[inline]
    pub(super) fn number(&self, row: usize, column: usize) -> Result<f64> {
        (self.cells.number(row, column))
            .ok_or_else(|| self.error(row, column, FieldProblem::Missing))
    }

    pub(super) fn label(&self, row: usize, column: usize) -> Result<&str> {
        let text = self.cells.text(row, column);
        if is_missing(text) {
            return Err(self.error(row, column, FieldProblem::Missing));
        }
        Ok(text)
    }

    #[cold]
    pub(super) fn error(&self, row: usize, column: usize, problem: FieldProblem) -> Error {
        Error::Field {
            line: self.lines[row],
            column,
            name: self.names[column].clone(),
            value: self.cells.text(row, column).to_owned(),
            problem,
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("names", &self.names)
            .field("n_rows", &self.n_rows())
            .field("skipped", &self.skipped)
            .finish_non_exhaustive()
    }
}
