//! The settings of a read.

use std::collections::BTreeSet;

use std::sync::Arc;

use super::delimiter::Delimiter;
use super::number::DecimalMark;
use super::progress::{Listener, Progress};

/// How to read a file, from [`Table::options`](crate::io::Table::options). What is not set is worked out from the file.
///
/// ```
/// use ndarray_ols::io::{DecimalMark, Table};
///
/// let options = Table::options().decimal_mark(DecimalMark::Comma);
/// let table = options.read_from("mass;price\n1,234;1.500\n".as_bytes())?;
/// assert_eq!(table.numbers("mass")?[0], 1.234);
/// assert_eq!(table.numbers("price")?[0], 1500.0);
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ReadOptions {
    pub(crate) delimiter: Option<Delimiter>,
    pub(crate) decimal_mark: Option<DecimalMark>,
    pub(crate) header: Option<bool>,
    pub(crate) comments: Option<bool>,
    pub(crate) allows_rows_in_quotes: bool,
    pub(crate) allows_totals: bool,
    pub(crate) skip_lines: u64,
    /// In rising order.
    pub(crate) omitted_lines: Arc<[u64]>,
    pub(crate) n_jobs: Option<usize>,
    pub(crate) max_rows: Option<usize>,
    pub(crate) listener: Option<Listener>,
}

impl ReadOptions {
    /// What separates the fields.
    pub fn delimiter(mut self, delimiter: Delimiter) -> Self {
        self.delimiter = Some(delimiter);
        self
    }

    /// The decimal mark of every column.
    pub fn decimal_mark(mut self, mark: DecimalMark) -> Self {
        self.decimal_mark = Some(mark);
        self
    }

    /// Whether a line names the columns. Without one, no line is taken for a title either.
    pub fn header(mut self, has_header: bool) -> Self {
        self.header = Some(has_header);
        self
    }

    /// Whether lines that start with `#` are all comments, or all rows. A line that starts with
    /// `#N/A` is a row either way.
    pub fn comments(mut self, has_comments: bool) -> Self {
        self.comments = Some(has_comments);
        self
    }

    /// Whether a quoted field may run on over lines that look like rows. By default that is taken
    /// for a stray quote, and refused; other line breaks in quotes are always read.
    pub fn allow_rows_in_quotes(mut self, is_allowed: bool) -> Self {
        self.allows_rows_in_quotes = is_allowed;
        self
    }

    /// Passes over this many lines at the top of the file.
    pub fn skip_lines(mut self, count: u64) -> Self {
        self.skip_lines = count;
        self
    }

    /// Passes over these lines of the file, counted from 1: totals, say, or a line of units.
    pub fn omit_lines(mut self, lines: impl IntoIterator<Item = u64>) -> Self {
        self.omitted_lines = BTreeSet::from_iter(lines).into_iter().collect();
        self
    }

    /// Whether a row may be the sum or the mean of others. By default that is taken for a total,
    /// and refused.
    pub fn allow_totals(mut self, is_allowed: bool) -> Self {
        self.allows_totals = is_allowed;
        self
    }

    /// The most threads that reading, selecting and [`Dataset::fit`](crate::io::Dataset::fit) may use,
    /// as in [`Params::n_jobs`](crate::Params::n_jobs).
    pub fn n_jobs(mut self, n_jobs: usize) -> Self {
        self.n_jobs = Some(n_jobs);
        self
    }

    /// Stops after this many rows. Rows with missing values count; empty rows and comments do not.
    pub fn max_rows(mut self, count: usize) -> Self {
        self.max_rows = Some(count);
        self
    }

    /// Calls `listener` after every 4 MiB, and at the end of the input.
    pub fn progress(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.listener = Some(Listener(Arc::new(listener)));
        self
    }
}
