//! A table in memory.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use ndarray::Array1;

use super::names::Column;
use crate::error::{Error, FieldProblem, Result};
use crate::reading::{
    number::{Notation, is_missing},
    sheet::{Sheet, Skipped},
};

/// The named columns of a text file. A bad value is an error only once its column is used.
#[derive(Clone)]
pub struct Table {
    pub(crate) sheet: Sheet,
}

impl From<Sheet> for Table {
    fn from(sheet: Sheet) -> Self {
        Self { sheet }
    }
}

impl Table {
    /// The names of the columns. One that the file does not name is `column0`, `column1` and so on.
    pub fn names(&self) -> &[String] {
        &self.sheet.names
    }

    /// The number of rows.
    pub fn n_rows(&self) -> usize {
        self.sheet.lines.len()
    }

    /// The line of the file, from 1, on which each row starts.
    pub fn lines(&self) -> &[u64] {
        &self.sheet.lines
    }

    /// How many lines were not rows.
    pub fn skipped(&self) -> Skipped {
        self.sheet.skipped
    }

    /// Whether all the values of a column that are not missing are numbers.
    ///
    /// # Errors
    /// [`Error::UnknownColumn`] or [`Error::RepeatedName`] unless exactly one column is meant.
    pub fn is_numeric(&self, column: impl Into<Column>) -> Result<bool> {
        let column = column.into().find(&self.sheet.names)?;
        Ok(self.sheet.cells.columns[column].first_text.is_none())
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

    /// [`numbers`](Self::numbers) of some rows, such as the weights of [`Dataset::rows`](crate::io::Dataset::rows).
    ///
    /// # Errors
    /// Those of [`numbers`](Self::numbers), and [`Error::InvalidParameter`] for a row past the end.
    pub fn numbers_at(
        &self,
        column: impl Into<Column>,
        rows: impl IntoIterator<Item = usize>,
    ) -> Result<Array1<f64>> {
        let column = column.into().find(&self.sheet.names)?;
        self.check_numbers(column)?;
        (rows.into_iter())
            .map(|row| self.number(self.checked(row)?, column))
            .collect()
    }

    /// [`text`](Self::text) of some rows, such as the clusters of [`Dataset::rows`](crate::io::Dataset::rows).
    ///
    /// # Errors
    /// Those of [`text`](Self::text), and [`Error::InvalidParameter`] for a row past the end.
    pub fn text_at(
        &self,
        column: impl Into<Column>,
        rows: impl IntoIterator<Item = usize>,
    ) -> Result<Vec<&str>> {
        let column = column.into().find(&self.sheet.names)?;
        let (mut labels, mut values) = (Vec::new(), Some(Vec::new()));
        for row in rows {
            labels.push(self.label(self.checked(row)?, column)?);
            let value = self.sheet.cells.number(row, column).and_then(exact_label);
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

    /// The table with `column` read in the notation that it was `trained` in, where this file
    /// left it to a guess and shows no other decimal mark.
    pub(crate) fn read_as(
        mut table: Cow<'_, Self>,
        column: usize,
        trained: Notation,
    ) -> Cow<'_, Self> {
        let (own, findings) = (
            table.sheet.notations[column],
            &table.sheet.cells.columns[column],
        );
        let is_in_doubt =
            findings.fault.is_some() || own.mark.is_some() && own.mark != trained.mark;
        let shows_other = |it: &Notation| it.shown().is_some() && it.shown() != trained.mark;
        if is_in_doubt
            && findings.first_text.is_none()
            && !table.sheet.notations.iter().any(shows_other)
        {
            table.to_mut().sheet.cells.parse_again(column, trained);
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
    pub(crate) fn check_numbers(&self, column: usize) -> Result<()> {
        match &self.sheet.cells.columns[column].fault {
            Some((row, problem)) => Err(self.error(*row, column, problem.clone())),
            None => Ok(()),
        }
    }

    /// A value of a column that has passed [`check_numbers`](Self::check_numbers).
    #[inline]
    pub(crate) fn number(&self, row: usize, column: usize) -> Result<f64> {
        (self.sheet.cells.number(row, column))
            .ok_or_else(|| self.error(row, column, FieldProblem::Missing))
    }

    pub(crate) fn label(&self, row: usize, column: usize) -> Result<&str> {
        let text = self.sheet.cells.text(row, column);
        if is_missing(text) {
            return Err(self.error(row, column, FieldProblem::Missing));
        }
        Ok(text)
    }

    #[cold]
    pub(crate) fn error(&self, row: usize, column: usize, problem: FieldProblem) -> Error {
        Error::Field {
            line: self.sheet.lines[row],
            column,
            name: self.sheet.names[column].clone(),
            value: self.sheet.cells.text(row, column).to_owned(),
            problem,
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("names", &self.sheet.names)
            .field("n_rows", &self.n_rows())
            .field("skipped", &self.sheet.skipped)
            .finish_non_exhaustive()
    }
}

/// The number as a label, unless it may stand for several.
pub(crate) fn exact_label(value: f64) -> Option<f64> {
    /// From here on whole numbers, such as long keys, share an `f64`.
    const EXACT_INTEGERS: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

    // Adding zero turns -0 into 0.
    (value.abs() < EXACT_INTEGERS).then_some(value + 0.0)
}
