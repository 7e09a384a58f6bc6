//! What tells the functions apart. A plan names its aggregate and no more, so the name says it all.

use datafusion::common::{DataFusionError, exec_datafusion_err};
use ndarray_ols::{Error, Input};

use crate::output::Output;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub is_weighted: bool,
    pub has_intercept: bool,
    pub output: Output,
}

impl Variant {
    pub fn all() -> impl Iterator<Item = Self> {
        [(false, true), (false, false), (true, true), (true, false)]
            .into_iter()
            .flat_map(|(is_weighted, has_intercept)| {
                [Output::Statistics, Output::Model].map(|output| Self {
                    is_weighted,
                    has_intercept,
                    output,
                })
            })
    }

    pub fn name(self) -> String {
        let method = if self.is_weighted { "wls" } else { "ols" };
        let intercept = if self.has_intercept {
            ""
        } else {
            "_no_intercept"
        };
        let output = match self.output {
            Output::Statistics => "",
            Output::Model => "_model",
        };
        [method, intercept, output].concat()
    }

    /// The arguments before the features.
    pub fn leading_arguments(self) -> &'static [&'static str] {
        if self.is_weighted {
            &["y", "weight"]
        } else {
            &["y"]
        }
    }

    /// The error without its row number, which counts within a batch and would mislead.
    pub fn error(self, error: Error) -> DataFusionError {
        let message = match error {
            Error::NonFinite {
                input,
                column,
                value,
                ..
            } => {
                let argument = match input {
                    Input::X => format!("feature {}", column.unwrap_or(0) + 1),
                    Input::Weights => "the weight".into(),
                    other => other.to_string(),
                };
                format!("{argument} is {value} in some row: every value must be finite or NULL")
            }
            Error::NegativeWeight { value, .. } => {
                format!("the weight is {value} in some row: weights must be zero or more")
            }
            other => other.to_string(),
        };
        exec_datafusion_err!("{}: {message}", self.name())
    }
}
