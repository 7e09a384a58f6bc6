//! The outcome of a test.

use std::fmt;

use super::digits::{PValue, Significant};
use super::distributions::{chi_squared_tail, f_tail};

/// The outcome of a test. Where the test is undefined, the statistic and the p-value are NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Test {
    /// The F or χ² statistic.
    pub statistic: f64,
    /// The degrees of freedom; for an F test, those of the numerator.
    pub df: usize,
    /// The degrees of freedom of the denominator of an F test; `None` for a χ² test.
    pub df_resid: Option<usize>,
    /// The probability of a larger statistic under the null hypothesis.
    pub p_value: f64,
}

impl Test {
    pub(super) fn f(statistic: f64, df: usize, df_resid: usize) -> Self {
        Self {
            statistic,
            df,
            df_resid: Some(df_resid),
            p_value: f_tail(statistic, df, df_resid),
        }
    }

    pub(super) fn chi_squared(statistic: f64, df: usize) -> Self {
        Self {
            statistic,
            df,
            df_resid: None,
            p_value: chi_squared_tail(statistic, df),
        }
    }
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (statistic, df) = (Significant(self.statistic), self.df);
        match self.df_resid {
            Some(df_resid) => write!(f, "F-statistic: {statistic} on {df} and {df_resid} DF"),
            None => write!(f, "Chi-squared: {statistic} on {df} DF"),
        }?;
        write!(f, ", p-value: {}", PValue(self.p_value))
    }
}
