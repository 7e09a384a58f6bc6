//! The one error type.

use std::fmt;

#[cfg(feature = "io")]
use super::{
    file::{FieldProblem, LineProblem},
    text::{excerpt, quoted_listing},
};

use super::remedy::{Remedy, advice};

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// One of the arrays that a call takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// The features.
    X,
    /// The target.
    Y,
    /// The row weights.
    Weights,
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Weights => "weights",
        })
    }
}

/// Why a call failed. Rows and columns of arrays count from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An array does not have one entry for each row of `x`.
    #[error("x has shape {x_shape:?} but {input} has length {len}: each row of x needs one entry")]
    LengthMismatch {
        /// The rows and columns of `x`.
        x_shape: (usize, usize),
        /// The array that disagrees.
        input: Input,
        /// Its length.
        len: usize,
    },

    /// `x` does not have one column for each feature of the model.
    #[error("x has shape {x_shape:?} but the model needs shape ({}, {expected}): one column a feature{}", x_shape.0, if *x_shape == (*expected, 1) { " (for a single row, use predict_one)" } else { "" })]
    FeatureCount {
        /// The rows and columns of `x`.
        x_shape: (usize, usize),
        /// The number of features.
        expected: usize,
    },

    /// The rows of a `Vec<Vec<_>>`, or the columns of [`Columns`](crate::Columns), differ in length.
    #[error(
        "{part} {index} has length {len} but {part} 0 has length {expected}: all must have one length"
    )]
    Uneven {
        /// "row" or "column".
        part: &'static str,
        /// The first that differs.
        index: usize,
        /// Its length.
        len: usize,
        /// That of the others.
        expected: usize,
    },

    /// Every row has a missing value, and is dropped.
    #[error("all {rows} rows have a missing value, so none is left")]
    AllMissing {
        /// How many there are.
        rows: usize,
    },

    /// The intercept was turned off for features that leave a level of a categorical column to it.
    #[error("without an intercept, the first level of {column:?} would have no indicator: keep the intercept{}", self.advice())]
    NeedsIntercept {
        /// The categorical column.
        column: String,
    },

    /// There are no rows.
    #[error("there are no rows: at least one is needed")]
    NoRows,

    /// A value is NaN or infinite.
    #[error("{input} holds {value} at row {row}{}: every value must be finite{}", column.map_or(String::new(), |j| format!(", column {j}")), self.advice())]
    NonFinite {
        /// The array that holds it.
        input: Input,
        /// Its row.
        row: usize,
        /// Its column, in `x` or among several targets.
        column: Option<usize>,
        /// The value.
        value: f64,
    },

    /// A weight is below zero.
    #[error("the weight at row {row} is negative ({value:?}): weights must be zero or more")]
    NegativeWeight {
        /// Its row.
        row: usize,
        /// The weight.
        value: f64,
    },

    /// No row has a positive weight.
    #[error("all weights are zero: at least one must be positive")]
    ZeroTotalWeight,

    /// [`Solver::Cholesky`](crate::Solver::Cholesky) cannot solve this problem accurately.
    #[error(
        "the columns of x are dependent or nearly so (condition number {condition_number:.1e}), \
         which Solver::Cholesky cannot solve accurately: use Solver::Auto"
    )]
    IllConditioned {
        /// The estimated condition number of the scaled design; infinite if it looks singular.
        condition_number: f64,
    },

    /// An answer is too large or too small for the float type.
    #[error("{quantity} is outside the range of the float type: rescale x or y")]
    Overflow {
        /// The answer in question.
        quantity: Quantity,
    },

    /// The problem is past the size limit.
    #[error(
        "x of shape {x_shape:?} is too large: the smaller of its sides may be at most {max_side}, \
         and with more columns than rows it may have at most {max_cells} cells"
    )]
    TooLarge {
        /// The rows and columns of `x`.
        x_shape: (usize, usize),
        /// The limit on the smaller side.
        max_side: usize,
        /// The limit on the cells of a wide `x`.
        max_cells: usize,
    },

    /// A setting or an argument is outside its range.
    #[error("{name} is {value}, but must be {requirement}")]
    InvalidParameter {
        /// The setting or argument.
        name: &'static str,
        /// What was given.
        value: String,
        /// What it may be.
        requirement: String,
    },

    /// A file could not be written.
    #[cfg(feature = "plot")]
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: std::path::PathBuf,
        /// What the operating system reported.
        cause: std::io::Error,
    },

    /// A file could not be opened or read.
    #[cfg(feature = "io")]
    #[error("cannot read {}: {cause}", path.as_ref().map_or("the input".into(), |it| it.to_string_lossy()))]
    Read {
        /// The file, if it could not be opened.
        path: Option<std::path::PathBuf>,
        /// What the operating system reported.
        cause: std::io::Error,
    },

    /// A file has neither a header nor rows.
    #[cfg(feature = "io")]
    #[error("there is no table: the input is empty, or has only blank lines and comments")]
    NoTable,

    /// A line of a file is malformed, ambiguous or past a limit.
    #[cfg(feature = "io")]
    #[error("line {line}: {problem}{}", self.advice())]
    Line {
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        problem: LineProblem,
    },

    /// A value in a column that is used cannot serve.
    #[cfg(feature = "io")]
    #[error(
        "line {line}, column {column} ({:?}): {:?} {problem}{}", excerpt(name), excerpt(value), self.advice()
    )]
    Field {
        /// The line on which its row starts, from 1.
        line: u64,
        /// The position of its column, from 0.
        column: usize,
        /// The name of its column.
        name: String,
        /// Its text.
        value: String,
        /// What is wrong with it.
        problem: FieldProblem,
    },

    /// A table has no such column.
    #[cfg(feature = "io")]
    #[error(
        "there is no column {name:?}; the columns, from position 0, are {}",
        quoted_listing(available)
    )]
    UnknownColumn {
        /// The name or position that was asked for.
        name: String,
        /// The names on offer.
        available: Vec<String>,
    },

    /// Several columns of a table bear a name that is used.
    #[cfg(feature = "io")]
    #[error(
        "the name {name:?} is repeated, in columns {positions:?}: rename them, or select by position"
    )]
    RepeatedName {
        /// The name.
        name: String,
        /// The columns that bear it.
        positions: Vec<usize>,
    },

    /// A column is twice a feature, or both a feature and the target.
    #[cfg(feature = "io")]
    #[error("column {name:?} is selected twice: it can be one feature, or the target")]
    SelectedTwice {
        /// Its name.
        name: String,
    },

    /// A categorical column has too few or too many levels.
    #[cfg(feature = "io")]
    #[error("the categorical column {name:?} must have 2 to {max_levels} levels, but has {}", if count > max_levels { "more".into() } else { count.to_string() })]
    LevelCount {
        /// Its name.
        name: String,
        /// The levels found when the count stopped.
        count: usize,
        /// The limit.
        max_levels: usize,
    },

    /// An output, or the features of a table, would not fit in memory.
    #[error("there is no memory for an array of shape {x_shape:?}: take fewer rows at a time")]
    OutOfMemory {
        /// The rows and columns that were needed.
        x_shape: (usize, usize),
    },

    /// A pipe would have to be read more than once.
    #[cfg(feature = "io")]
    #[error("the input can be read only once, so its features and levels cannot be found first: save it as a file{}", self.advice())]
    NotRereadable,

    /// The rows given for diagnostics are not the ones that were fitted.
    #[error(
        "these are not the rows and weights of the fit: their {what} is {found}, and the fit's is {expected}"
    )]
    DifferentRows {
        /// What differs.
        what: &'static str,
        /// Its value for the fit.
        expected: f64,
        /// Its value for these rows.
        found: f64,
    },

    /// Standard errors, tests and intervals were asked of a fit that is not plain least squares.
    #[error("this fit has no standard errors, tests or intervals: {reason}")]
    NoInference {
        /// Why the formulas do not hold.
        reason: &'static str,
    },

    /// Two models cannot be compared by an F test.
    #[error("the models are not nested: {reason}")]
    NotNested {
        /// What rules it out.
        reason: &'static str,
    },

    /// A factorisation failed, which valid input is not known to cause.
    #[error("the {step} failed")]
    Factorization {
        /// The factorisation.
        step: &'static str,
    },
}

impl Error {
    /// The settings that may get past this error, in the order in which its message offers them.
    pub fn remedies(&self) -> Vec<Remedy> {
        match self {
            Self::NonFinite { value, .. } if value.is_nan() => {
                vec![Remedy::new("Params", "skip_missing", "to drop such rows")]
            }
            Self::NeedsIntercept { .. } => vec![
                Remedy::new(
                    "Selection",
                    "fit_intercept",
                    "for an indicator of every level",
                )
                .to("false"),
            ],
            #[cfg(feature = "io")]
            Self::Line { problem, .. } => problem.remedies(),
            #[cfg(feature = "io")]
            Self::Field { problem, .. } => problem.remedies(),
            #[cfg(feature = "io")]
            Self::NotRereadable => vec![
                Remedy::new("Selection", "features", "to name the columns"),
                Remedy::new("Selection", "levels", "for each categorical one"),
            ],
            _ => Vec::new(),
        }
    }

    /// The message, with each [`Remedy`] spelled as your program offers it.
    ///
    /// ```
    /// let error = ndarray_ols::LinearRegression::fit(&[1.0, f64::NAN], &[2.0, 3.0]).unwrap_err();
    /// let message = error.message(|remedy| format!("--{}", remedy.setting.replace('_', "-")));
    /// assert!(message.ends_with("or drop such rows with --skip-missing"));
    /// ```
    pub fn message(&self, spell: impl Fn(&Remedy) -> String) -> String {
        let mut message = self.to_string();
        message.truncate(message.len() - self.advice().len());
        message + &advice(&self.remedies(), spell)
    }

    /// The end of the message of each variant that has remedies.
    fn advice(&self) -> String {
        advice(&self.remedies(), Remedy::to_string)
    }

    /// The error for rows of which none has a weight, and so many are missing.
    pub(crate) fn nothing_counts(missing: usize, rows: usize) -> Self {
        if missing == rows {
            Self::AllMissing { rows }
        } else {
            Self::ZeroTotalWeight
        }
    }

    pub(crate) fn invalid(
        name: &'static str,
        value: impl fmt::Debug,
        requirement: impl Into<String>,
    ) -> Self {
        Self::InvalidParameter {
            name,
            value: format!("{value:?}"),
            requirement: requirement.into(),
        }
    }
}

#[cfg(feature = "io")]
impl LineProblem {
    pub(crate) fn at(self, line: u64) -> Error {
        Error::Line {
            line,
            problem: self,
        }
    }
}

/// An answer that can leave the range of its float type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// The slope of this column.
    Slope(usize),
    /// The intercept.
    Intercept,
    /// The prediction for this row.
    Prediction(usize),
    /// The fitted line or plane at the edge of a plot.
    #[cfg(feature = "plot")]
    PlottedFit,
    /// The score.
    Score,
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slope(column) => write!(f, "the slope of column {column}"),
            Self::Intercept => f.write_str("the intercept"),
            Self::Prediction(row) => write!(f, "the prediction for row {row}"),
            #[cfg(feature = "plot")]
            Self::PlottedFit => f.write_str("the fit at the edge of the plot"),
            Self::Score => f.write_str("the score"),
        }
    }
}
