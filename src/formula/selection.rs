//! The user's choice of a table's target and features, and which columns that comes to.

use std::collections::{HashMap, HashSet};

use super::encoder::{Dataset, Encoding, Feature, Source, complete_rows};
use super::levels::{Levels, Seen};
use crate::error::{Error, Result, excerpt};
use crate::model::settings::Params;
use crate::reading::spelling::canonical;
use crate::table::{
    columns::Table,
    names::{Column, find_name},
};

/// Which columns make a fit, for [`Table::select`] and
/// [`ReadOptions::accumulate`](crate::io::ReadOptions::accumulate).
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Selection {
    target: Column,
    features: Option<Vec<Column>>,
    /// Each with its levels, if they are declared.
    categorical: Vec<(Column, Option<Vec<String>>)>,
    drops_missing: bool,
    pub(super) has_intercept: bool,
}

/// Takes in one table after another.
pub(super) type Visitor<'a> = &'a mut dyn FnMut(&Table) -> Result<()>;

impl Selection {
    /// This target, on every other column that is numeric and has any value. A first column
    /// that the header leaves without a name is not taken: R and pandas number the rows there.
    /// Nor is pandas' `Unnamed: 0`, which is such a column, saved once more.
    pub fn target(column: impl Into<Column>) -> Self {
        Self {
            target: column.into(),
            features: None,
            categorical: Vec::new(),
            drops_missing: false,
            has_intercept: true,
        }
    }

    /// The features, in order. Categorical columns that are not among them follow.
    pub fn features(mut self, columns: impl IntoIterator<Item = impl Into<Column>>) -> Self {
        self.features = Some(columns.into_iter().map(Into::into).collect());
        self
    }

    /// Adds categorical features. Each gives an indicator for every level but the first in sort
    /// order, named as in R: `cutGood`. The levels are those of the rows that are kept.
    pub fn categorical(mut self, columns: impl IntoIterator<Item = impl Into<Column>>) -> Self {
        let undeclared = columns.into_iter().map(|column| (column.into(), None));
        self.categorical.extend(undeclared);
        self
    }

    /// Adds a categorical feature with exactly these levels, of which the first is the base.
    pub fn levels(
        mut self,
        column: impl Into<Column>,
        levels: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let levels = levels
            .into_iter()
            .map(|it| canonical(it.as_ref()).into_owned());
        self.categorical
            .push((column.into(), Some(levels.collect())));
        self
    }

    /// Whether a row with a missing feature or target is dropped and counted. By default it is an
    /// error.
    pub fn drop_missing(mut self, drops_missing: bool) -> Self {
        self.drops_missing = drops_missing;
        self
    }

    /// Whether the model has an intercept, as it has by default. Without one, the first categorical
    /// feature has an indicator for every level, as in R.
    pub fn fit_intercept(mut self, fit_intercept: bool) -> Self {
        self.has_intercept = fit_intercept;
        self
    }

    /// Fixes the features and their levels. `pass` shows a visitor all the rows; it is called once
    /// for unnamed features, and once for undeclared levels.
    pub(super) fn settle(
        &self,
        names: &[String],
        mut pass: impl FnMut(Visitor<'_>) -> Result<()>,
    ) -> Result<Encoding> {
        let target = self.target.find(names)?;
        let (mut levels, mut categorical) = (HashMap::new(), Vec::new());
        for (column, labels) in &self.categorical {
            let column = column.find(names)?;
            if let Some(labels) = labels {
                levels.insert(column, Levels::new(&names[column], labels.clone())?);
            }
            if !categorical.contains(&column) {
                categorical.push(column);
            }
        }
        let (mut features, left_out) = match &self.features {
            Some(columns) => {
                let positions = columns.iter().map(|column| column.find(names));
                (positions.collect::<Result<_>>()?, Vec::new())
            }
            None => other_columns(names, target, &categorical, &mut pass)?,
        };
        for &column in &categorical {
            if !features.contains(&column) {
                features.push(column);
            }
        }
        let used = [&features[..], &[target]].concat();
        let mut distinct = HashSet::new();
        if let Some(&column) = used.iter().find(|&&column| !distinct.insert(column)) {
            let name = names[column].clone();
            return Err(Error::SelectedTwice { name });
        }

        let undeclared = categorical.iter().filter(|it| !levels.contains_key(it));
        let mut seen: Vec<_> = undeclared.map(|&it| (it, Seen::default())).collect();
        if !seen.is_empty() {
            pass(&mut |table| {
                for row in complete_rows(table, &used, self.drops_missing) {
                    (seen.iter_mut())
                        .try_for_each(|(column, seen)| seen.add(table, row, *column))?;
                }
                Ok(())
            })?;
        }
        for (column, seen) in seen {
            levels.insert(column, seen.sorted(&names[column])?);
        }
        let source = |position: usize| Source {
            position,
            name: names[position].clone(),
        };
        let in_place_of_intercept =
            (features.iter().copied()).find(|it| !self.has_intercept && levels.contains_key(it));
        let feature = |column| Feature {
            source: source(column),
            levels: levels.remove(&column),
            first_level: usize::from(Some(column) != in_place_of_intercept),
            notation: None,
        };
        Ok(Encoding {
            features: features.into_iter().map(feature).collect(),
            target: source(target),
            drops_missing: self.drops_missing,
            left_out,
            params: Params::default().fit_intercept(self.has_intercept),
        })
    }
}

/// Whether a column is a nameless index that was read and saved again. pandas then calls it
/// `Unnamed: 0` or `Unnamed: 0.1`, readr `...1`, and R `X`, after a new one.
fn is_saved_index(name: &str, follows_index: bool) -> bool {
    let in_pandas = name
        .strip_prefix("Unnamed: 0")
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    in_pandas || name == "...1" || name == "X" && follows_index
}

/// The numeric and categorical columns beside the target, and a note on each of the rest.
fn other_columns(
    names: &[String],
    target: usize,
    categorical: &[usize],
    pass: &mut impl FnMut(Visitor<'_>) -> Result<()>,
) -> Result<(Vec<usize>, Vec<String>)> {
    let (mut has_values, mut text) = (vec![false; names.len()], vec![None; names.len()]);
    let mut has_row_names = false;
    pass(&mut |table| {
        has_row_names = table.sheet.has_row_names;
        for (j, column) in table.sheet.cells.columns.iter().enumerate() {
            has_values[j] = has_values[j]
                || (0..table.n_rows()).any(|row| !table.sheet.cells.is_missing(row, j));
            if let (None, Some(row)) = (&text[j], column.first_text) {
                let (line, value) = (
                    table.sheet.lines[row],
                    excerpt(table.sheet.cells.text(row, j)),
                );
                text[j] = Some(format!("{value:?} on line {line} is not a number"));
            }
        }
        Ok(())
    })?;
    let (mut features, mut left_out) = (Vec::new(), Vec::new());
    for j in (0..names.len()).filter(|&j| j != target) {
        let reason = text[j]
            .as_deref()
            .or((!has_values[j]).then_some("it has no values"))
            .or(
                (j == 0 && has_row_names || is_saved_index(&names[j], j == 1 && has_row_names))
                    .then_some("it has no name, like row numbers"),
            );
        match reason.filter(|_| !categorical.contains(&j)) {
            Some(reason) => left_out.push(format!("{:?}: {reason}", excerpt(&names[j]))),
            None => features.push(j),
        }
    }
    // Two features of one name could not be told apart in a summary.
    let mut distinct = HashSet::from([&names[target]]);
    if let Some(&repeat) = features.iter().find(|&&j| !distinct.insert(&names[j])) {
        find_name(&names[repeat], names)?;
    }
    Ok((features, left_out))
}

impl Table {
    /// The features and the target of a fit.
    ///
    /// # Errors
    /// - [`Error::UnknownColumn`], [`Error::RepeatedName`] or [`Error::SelectedTwice`] for such a column.
    /// - [`Error::Field`] for a value that is missing, no finite number or no declared level.
    /// - [`Error::LevelCount`] for a categorical column with too few or too many levels.
    /// - [`Error::NoRows`] if no row is left.
    /// - [`Error::OutOfMemory`] if the features do not fit in memory.
    pub fn select(&self, selection: &Selection) -> Result<Dataset> {
        let mut encoding = selection.settle(self.names(), |visit| visit(self))?;
        encoding.learn_from(self);
        encoding.dataset(self)
    }
}
