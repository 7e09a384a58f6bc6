//! What reading yields: the cells of a file, or of a chunk of it.

use std::fmt;
use std::sync::Arc;

use super::cells::Cells;
use super::number::Notation;

#[derive(Clone)]
pub(crate) struct Sheet {
    pub names: Arc<[String]>,
    /// Whether the header leaves the first column without a name.
    pub has_row_names: bool,
    pub cells: Cells,
    /// How each column writes its numbers.
    pub notations: Vec<Notation>,
    /// The line of the file, from 1, on which each row starts.
    pub lines: Vec<u64>,
    pub skipped: Skipped,
    pub n_jobs: Option<usize>,
}

/// Counts of the lines that are neither the header nor rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Lines of any kind above the header, a title, and the lines of [`skip_lines`](crate::io::ReadOptions::skip_lines).
    pub leading_lines: u64,
    /// Other lines that start with `#`.
    pub comments: u64,
    /// Other lines with nothing but blanks and delimiters.
    pub empty_rows: u64,
    /// Other lines of [`omit_lines`](crate::io::ReadOptions::omit_lines).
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
