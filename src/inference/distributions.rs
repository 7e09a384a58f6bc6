//! Tail probabilities and quantiles. No other file names cdflib.
//!
//! Each is NaN for a NaN statistic or no degrees of freedom.

use cdflib::{ChiSquared, Continuous, ContinuousCdf, FisherSnedecor, StudentsT};

use crate::error::{Error, Result};

/// `P(|T| > |t|)`.
pub(super) fn t_two_sided(t: f64, df: usize) -> f64 {
    StudentsT::try_new(df as f64).map_or(f64::NAN, |distribution| 2.0 * distribution.ccdf(t.abs()))
}

/// The `t` with `P(|T| < t) = level`.
pub(super) fn t_critical(level: f64, df: usize) -> Result<f64> {
    if !(level > 0.0 && level < 1.0) {
        return Err(Error::invalid(
            "level",
            level,
            "between 0 and 1, such as 0.95",
        ));
    }
    let tail = (1.0 - level) / 2.0;
    let critical = StudentsT::try_new(df as f64).and_then(|distribution| {
        // The search stops at 8 digits; a Newton step gives the rest.
        let t = distribution.inverse_ccdf(tail)?;
        Ok(t + (distribution.ccdf(t) - tail) / distribution.pdf(t))
    });
    Ok(critical.unwrap_or(f64::NAN))
}

pub(super) fn f_tail(statistic: f64, df: usize, df_resid: usize) -> f64 {
    FisherSnedecor::try_new(df as f64, df_resid as f64)
        .map_or(f64::NAN, |distribution| distribution.ccdf(statistic))
}

pub(super) fn chi_squared_tail(statistic: f64, df: usize) -> f64 {
    ChiSquared::try_new(df as f64).map_or(f64::NAN, |distribution| distribution.ccdf(statistic))
}
