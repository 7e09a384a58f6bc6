//! What can be wrong with a line or a field.

use super::layout::MAX_COLUMNS;
use super::lines::MAX_LINE_BYTES;
use super::records::MAX_FIELD_BYTES;
use super::sample::MAX_HEAD_BYTES;
use crate::Error;

/// Characters of a file's text that a message shows: enough to recognise it.
const MAX_SHOWN_CHARS: usize = 60;
/// Names that a message lists before it only counts the rest.
const MAX_LISTED: usize = 50;

/// The cause of an [`Error::Line`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LineProblem {
    /// The bytes are not UTF-8, and no byte-order mark says that they are UTF-16.
    #[error("the text is not UTF-8: save the file as UTF-8 (in a spreadsheet, \"CSV UTF-8\")")]
    NotUtf8,

    /// The line is past the limit of 4 MiB.
    #[error("the line is longer than the limit of {MAX_LINE_BYTES} bytes")]
    TooLong,

    /// A field is past the limit of 128 KiB.
    #[error("the field in column {column} is longer than the limit of {MAX_FIELD_BYTES} bytes")]
    FieldTooLong {
        /// Its column.
        column: usize,
    },

    /// The table is past the limit of 131,072 columns.
    #[error("there are more than the limit of {MAX_COLUMNS} columns")]
    TooManyColumns,

    /// The comments and empty lines above the table are past the limit of 8 MiB.
    #[error(
        "no table has started within the limit of {MAX_HEAD_BYTES} bytes: remove the comments and \
         empty lines above it, or set ReadOptions::skip_lines"
    )]
    PreambleTooLong,

    /// The row is wider or narrower than the table.
    #[error(
        "the table has {expected} columns but this row has {found}, so column {} is {}: correct \
         the line (a header must name every column, row names too), or set \
         ReadOptions::skip_lines for a title, ReadOptions::max_rows for a footer, \
         ReadOptions::delimiter or ReadOptions::decimal_mark",
        found.min(expected),
        if found < expected { "absent" } else { "extra" }
    )]
    Ragged {
        /// The fields of the row.
        found: usize,
        /// The columns of the table.
        expected: usize,
    },

    /// A quoted field does not end, or text follows its closing quote.
    #[error(
        "the quote that opens column {column} is not closed at the end of a field: close it, and \
         double any quote inside it"
    )]
    BadQuote {
        /// Its column.
        column: usize,
    },

    /// A quoted field runs on over a line that would be a row by itself.
    #[error(
        "a quoted field runs on over what looks like another row: remove the stray quote, or set \
         ReadOptions::allow_rows_in_quotes"
    )]
    RowInQuotes,

    /// The line could be the header or the first row.
    #[error(
        "{text:?} could be the header or a row, as {reason}: start the file with a header of \
         words, or set ReadOptions::header"
    )]
    AmbiguousHeader {
        /// The start of the line.
        text: String,
        /// What raises the doubt.
        reason: &'static str,
    },

    /// The line starts with `#`, but has the fields of a row.
    #[error(
        "this could be a comment or a row: put a space after the # of a comment, quote the field \
         of a row, or set ReadOptions::comments"
    )]
    AmbiguousComment,

    /// Some rows are the sums, or the mean, of others.
    #[error(
        "the table seems to hold totals or means of its own rows: to leave them out, set \
         ReadOptions::omit_lines to {}; if they are data, set ReadOptions::allow_totals",
        lines.iter().map(u64::to_string).collect::<Vec<_>>().join(",")
    )]
    TotalRow {
        /// Their lines, with any that are left out already.
        lines: Vec<u64>,
    },

    /// The header is one name short, and could lack either the first or the last.
    #[error(
        "the header has one field fewer than the rows, which start with names and end in an empty \
         field: if the first column holds row names, start the header with a delimiter, and if \
         not, end it with one"
    )]
    ShortHeader,

    /// A row far down shows another decimal mark than the one that `1.234` or `1,234` was read with.
    #[error(
        "the file has both decimal marks from here on, so the mark in column {column} could set \
         off thousands: use one mark throughout, or set ReadOptions::decimal_mark"
    )]
    LateDecimalMark {
        /// The column in doubt.
        column: usize,
    },
}

impl LineProblem {
    pub(super) fn at(self, line: u64) -> Error {
        Error::Line {
            line,
            problem: self,
        }
    }
}

/// The cause of an [`Error::Field`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FieldProblem {
    /// The field is empty, or marked as missing.
    #[error(
        "is a missing value: fill it in or, for a fit, drop such rows with Selection::drop_missing"
    )]
    Missing,

    /// The field is text.
    #[error(
        "is not a number: correct it, put \"# \" before a line of units or notes or, if the column \
         holds labels, name it as categorical"
    )]
    NotANumber,

    /// The number is infinite, or too large for `f64`.
    #[error("is not a finite number")]
    NotFinite,

    /// The number has one value with a decimal point, and another with a decimal comma.
    #[error(
        "is ambiguous, as its mark could set off decimals or thousands: save the file with \
         decimal points and no thousands marks, or set ReadOptions::decimal_mark"
    )]
    AmbiguousNumber,

    /// The column has whole numbers, and others that would end in needless zeros as decimals.
    #[error(
        "is in a column that has both whole numbers and ones such as 4.000, so the point could set \
         off thousands: set ReadOptions::decimal_mark"
    )]
    PaddedBesideWhole,

    /// The number's decimal mark is not that of its column.
    #[error("does not have the decimal mark of its column: use one mark throughout")]
    OtherDecimalMark,

    /// The label is not among the levels of its categorical column.
    #[error("is not a known level; the levels are {}", listing(levels))]
    UnseenLevel {
        /// The known levels.
        levels: Vec<String>,
    },
}

/// As much of `text` as a message can show.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(MAX_SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The names in quotes, as many as a message can show.
pub(crate) fn listing(names: &[String]) -> String {
    let quoted = names.iter().map(|name| format!("{:?}", excerpt(name)));
    let shown = quoted.take(MAX_LISTED).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(MAX_LISTED) {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}
