//! Which rows each fit of a moving window takes.

use std::ops::Range;

/// Which rows each fit of [`fit_rolling`](crate::Params::fit_rolling) takes. A plain number is a rolling window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub(super) rows: usize,
    pub(super) is_expanding: bool,
    pub(super) has_std_errors: bool,
    pub(super) min_rows: usize,
}

impl Window {
    /// Fit `i` takes the rows `i..i + rows`.
    pub fn rolling(rows: usize) -> Self {
        Self {
            rows,
            is_expanding: false,
            has_std_errors: false,
            min_rows: rows,
        }
    }

    /// Fit `i` takes the rows `0..i + first_rows`.
    pub fn expanding(first_rows: usize) -> Self {
        Self {
            is_expanding: true,
            ..Self::rolling(first_rows)
        }
    }

    /// The fewest rows without a missing value that a fit needs, under
    /// [`skip_missing`](crate::Params::skip_missing). A window with fewer has NaN results. By default
    /// it is the number that the window was made with, so a rolling window must have no gap.
    #[must_use]
    pub fn min_rows(self, min_rows: usize) -> Self {
        Self { min_rows, ..self }
    }

    /// The rows of fit `index`.
    pub(super) fn range(self, index: usize) -> Range<usize> {
        (if self.is_expanding { 0 } else { index })..index + self.rows
    }

    /// Whether to compute standard errors too. Off by default.
    #[must_use]
    pub fn std_errors(self, std_errors: bool) -> Self {
        Self {
            has_std_errors: std_errors,
            ..self
        }
    }
}

impl From<usize> for Window {
    fn from(rows: usize) -> Self {
        Self::rolling(rows)
    }
}
