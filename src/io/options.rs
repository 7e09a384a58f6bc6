//! The settings of a read, and reading with them.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::progress::Listener;
use super::reader::Reader;
use super::{DecimalMark, Delimiter, Progress, Table};
use crate::{Error, Result};

/// How to read a file, from [`Table::options`]. What is not set is worked out from the file.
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
    pub(super) delimiter: Option<Delimiter>,
    pub(super) decimal_mark: Option<DecimalMark>,
    pub(super) header: Option<bool>,
    pub(super) comments: Option<bool>,
    pub(super) allows_rows_in_quotes: bool,
    pub(super) allows_totals: bool,
    pub(super) skip_lines: u64,
    /// In rising order.
    pub(super) omitted_lines: Arc<[u64]>,
    pub(super) n_jobs: Option<usize>,
    pub(super) max_rows: Option<usize>,
    pub(super) listener: Option<Listener>,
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

    /// The most threads that reading, selecting and [`Dataset::fit`](super::Dataset::fit) may use,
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

    /// Reads a file or a pipe into memory.
    ///
    /// # Errors
    /// - [`Error::Read`] if it cannot be opened or read.
    /// - [`Error::NoTable`] if it has neither header nor rows.
    /// - [`Error::Line`] for a line that is malformed, ambiguous or past a limit.
    /// - [`Error::InvalidParameter`] for `n_jobs(0)`.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Table> {
        self.reader(open(path.as_ref())?)?.whole()
    }

    /// Reads from any source of bytes, which needs no buffer.
    ///
    /// # Errors
    /// Those of [`read`](Self::read).
    pub fn read_from(&self, input: impl Read) -> Result<Table> {
        Reader::new(input, None, self)?.whole()
    }

    /// Reads a file or a pipe as tables of about 1 MiB each. The last may have no rows.
    ///
    /// # Errors
    /// Those of [`read`](Self::read), here or from the iterator, which then ends.
    pub fn chunks<P: AsRef<Path>>(
        &self,
        path: P,
    ) -> Result<impl Iterator<Item = Result<Table>> + use<P>> {
        self.reader(open(path.as_ref())?)
    }

    pub(super) fn reader<F: Read + Borrow<File>>(&self, file: F) -> Result<Reader<F>> {
        let metadata = file.borrow().metadata().ok().filter(|it| it.is_file());
        Reader::new(file, metadata.map(|it| it.len()), self)
    }
}

pub(super) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| Error::Read {
        path: Some(path.to_owned()),
        cause,
    })
}
