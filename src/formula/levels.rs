//! The levels of a categorical column.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::error::{Error, FieldProblem, Result};
use crate::table::columns::{Table, exact_label};

/// Each level is a dense column. Past this, the column more likely holds a measurement or a key.
const MAX_LEVELS: usize = 4096;
/// The levels in order; the first is the base.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Levels {
    pub labels: Vec<String>,
    by_label: HashMap<String, usize>,
    /// Whether `4.0` is the level `4`.
    is_numeric: bool,
}

impl Levels {
    /// Levels in the order given.
    pub fn new(column: &str, labels: Vec<String>) -> Result<Self> {
        check_count(column, labels.len(), 2)?;
        let by_label: HashMap<_, _> = labels.iter().cloned().zip(0..).collect();
        if by_label.len() < labels.len() {
            return Err(Error::invalid(
                "a list of levels",
                labels,
                "free of repeats",
            ));
        }
        let is_numeric =
            |label: &String| label.parse().ok().and_then(numeric_label).as_ref() == Some(label);
        Ok(Self {
            is_numeric: labels.iter().all(is_numeric),
            labels,
            by_label,
        })
    }

    /// The level of a cell.
    pub fn index(&self, table: &Table, row: usize, column: usize) -> Result<usize> {
        let by_value = || {
            let value = table
                .sheet
                .cells
                .number(row, column)
                .filter(|_| self.is_numeric)?;
            self.by_label.get(&numeric_label(value)?)
        };
        let index = self
            .by_label
            .get(table.label(row, column)?)
            .or_else(by_value);
        index.copied().ok_or_else(|| {
            let levels = self.labels.clone();
            table.error(row, column, FieldProblem::UnseenLevel { levels })
        })
    }
}

/// The distinct labels of a column so far, each with its value if it is a number.
#[derive(Default)]
pub(super) struct Seen(HashMap<String, Option<f64>>);

impl Seen {
    pub fn add(&mut self, table: &Table, row: usize, column: usize) -> Result<()> {
        let label = table.label(row, column)?;
        if !self.0.contains_key(label) {
            self.0
                .insert(label.to_owned(), table.sheet.cells.number(row, column));
            check_count(&table.sheet.names[column], self.0.len(), 1)?;
        }
        Ok(())
    }

    /// The levels as R sorts them: numbers by value, text by alphabet with lower case first.
    pub fn sorted(self, column: &str) -> Result<Levels> {
        if self.0.is_empty() {
            return Err(Error::NoRows);
        }
        let labelled = |&value: &Option<f64>| value.zip(value.and_then(numeric_label));
        let labels = match self.0.values().map(labelled).collect::<Option<Vec<_>>>() {
            Some(mut numbers) => {
                numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
                numbers.dedup();
                numbers.into_iter().map(|(_, label)| label).collect()
            }
            None => {
                let mut labels: Vec<String> = self.0.into_keys().collect();
                labels.sort_by_cached_key(|label| (label.to_lowercase(), Reverse(label.clone())));
                labels
            }
        };
        Levels::new(column, labels)
    }
}

/// The one spelling of such a label.
fn numeric_label(value: f64) -> Option<String> {
    exact_label(value).map(|value| value.to_string())
}

fn check_count(column: &str, count: usize, at_least: usize) -> Result<()> {
    if (at_least..=MAX_LEVELS).contains(&count) {
        return Ok(());
    }
    Err(Error::LevelCount {
        name: column.to_owned(),
        count,
        max_levels: MAX_LEVELS,
    })
}
