//! What can be wrong with a line or a field.

use super::remedy::Remedy;
use super::text::quoted_listing;

/// Eight times a spreadsheet's width. Each column costs some hundred bytes, even with no rows.
pub(crate) const MAX_COLUMNS: usize = 1 << 17;
/// Room for the most columns at full precision. A file with no line ends is refused here.
pub(crate) const MAX_LINE_BYTES: usize = 4 << 20;
/// The limit of Python's csv module. It also ends the search for a closing quote.
pub(crate) const MAX_FIELD_BYTES: usize = 128 << 10;
/// Comments and empty lines are not rows, so they need a bound of their own.
pub(crate) const MAX_HEAD_BYTES: usize = 2 * MAX_LINE_BYTES;

/// The cause of an [`Error::Line`](crate::Error::Line).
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
        "no table has started within the limit of {MAX_HEAD_BYTES} bytes: remove the comments and empty lines above it"
    )]
    PreambleTooLong,

    /// The row is wider or narrower than the table.
    #[error("the table has {expected} columns but this row has {found}, so column {} is {}: correct the line (a header must name every column, row names too)",
        found.min(expected),
        if found < expected { "absent" } else { "extra" })]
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
    #[error("a quoted field runs on over what looks like another row: remove the stray quote")]
    RowInQuotes,

    /// The line could be the header or the first row.
    #[error(
        "{text:?} could be the header or a row, as {reason}: start the file with a header of words"
    )]
    AmbiguousHeader {
        /// The start of the line.
        text: String,
        /// What raises the doubt.
        reason: &'static str,
    },

    /// The line starts with `#`, but has the fields of a row.
    #[error(
        "this could be a comment or a row: put a space after the # of a comment, or quote the field of a row"
    )]
    AmbiguousComment,

    /// Some rows are the sums, or the mean, of others.
    #[error("the table seems to hold totals or means of its own rows: remove them")]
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
        "the file has both decimal marks from here on, so the mark in column {column} could set off thousands: use one mark throughout"
    )]
    LateDecimalMark {
        /// The column in doubt.
        column: usize,
    },
}

impl LineProblem {
    pub(super) fn remedies(&self) -> Vec<Remedy> {
        let set = |setting, purpose| Remedy::new("ReadOptions", setting, purpose);
        match self {
            Self::PreambleTooLong => vec![set("skip_lines", "")],
            Self::Ragged { .. } => vec![
                set("skip_lines", "for a title"),
                set("max_rows", "for a footer"),
                set("delimiter", ""),
                set("decimal_mark", ""),
            ],
            Self::RowInQuotes => vec![set("allow_rows_in_quotes", "")],
            Self::AmbiguousHeader { .. } => vec![set("header", "")],
            Self::ShortHeader => {
                vec![set("header", "if every name stands above its column").to("true")]
            }
            Self::AmbiguousComment => vec![set("comments", "")],
            Self::TotalRow { lines } => {
                let lines: Vec<String> = lines.iter().map(u64::to_string).collect();
                vec![
                    set("omit_lines", "").to(lines.join(",")),
                    set("allow_totals", "if they are data").to("true"),
                ]
            }
            Self::LateDecimalMark { .. } => vec![set("decimal_mark", "")],
            _ => Vec::new(),
        }
    }
}

/// The cause of an [`Error::Field`](crate::Error::Field).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FieldProblem {
    /// The field is empty, or marked as missing.
    #[error("is a missing value: fill it in")]
    Missing,

    /// The field is text.
    #[error("is not a number: correct it")]
    NotANumber,

    /// The number is infinite, or too large for `f64`.
    #[error("is not a finite number")]
    NotFinite,

    /// The number has one value with a decimal point, and another with a decimal comma.
    #[error(
        "is ambiguous, as its mark could set off decimals or thousands: save the file with decimal points and no thousands marks"
    )]
    AmbiguousNumber,

    /// The column has whole numbers, and others that would end in needless zeros as decimals.
    #[error(
        "is in a column that has both whole numbers and ones such as 4.000, so the point could set off thousands: save the file without thousands marks"
    )]
    PaddedBesideWhole,

    /// The number's decimal mark is not that of its column.
    #[error("does not have the decimal mark of its column: use one mark throughout")]
    OtherDecimalMark,

    /// The label is not among the levels of its categorical column.
    #[error("is not a known level; the levels are {}", quoted_listing(levels))]
    UnseenLevel {
        /// The known levels.
        levels: Vec<String>,
    },
}

impl FieldProblem {
    pub(super) fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::Missing => vec![Remedy::new(
                "Selection",
                "drop_missing",
                "to fit without such rows",
            )],
            Self::NotANumber => vec![
                Remedy::new("ReadOptions", "omit_lines", "for a line of units or notes"),
                Remedy::new("Selection", "categorical", "if the column holds labels"),
            ],
            Self::AmbiguousNumber | Self::PaddedBesideWhole => {
                vec![Remedy::new("ReadOptions", "decimal_mark", "")]
            }
            _ => Vec::new(),
        }
    }
}
