//! A model, printed as its equation.

use std::fmt;

use super::settings::Params;
use crate::data::float::Float;
use crate::error::printable;

/// Numbers of these magnitudes print in full. Others would be mostly zeros, and get an exponent.
const PLAIN_MAGNITUDES: std::ops::Range<f64> = 1e-5..1e16;

/// Writes `y = 0.94531x + 1.54286` for `{:.5}`, and every digit without a precision.
///
/// A number that the precision would show as zero gets an exponent, unless it is an intercept that
/// does not matter.
pub(super) fn write_equation<F: Float>(
    f: &mut fmt::Formatter<'_>,
    params: &Params,
    (slopes, intercept): (&[F], F),
    intercept_matters: bool,
) -> fmt::Result {
    write!(f, "{} = ", printable(params.target_label()))?;
    for (j, &slope) in slopes.iter().enumerate() {
        let has_exponent = write_term(f, slope, j == 0, true)?;
        let space = if has_exponent || params.get_feature_names().is_some() {
            " "
        } else {
            ""
        };
        write!(
            f,
            "{space}{}",
            printable(&params.feature_label(j, slopes.len()))
        )?;
    }
    if params.get_fit_intercept() || slopes.is_empty() {
        write_term(f, intercept, slopes.is_empty(), intercept_matters)?;
    }
    Ok(())
}

/// Writes a sign and a magnitude, and says whether that took an exponent.
fn write_term<F: Float>(
    f: &mut fmt::Formatter<'_>,
    value: F,
    is_first: bool,
    must_show: bool,
) -> Result<bool, fmt::Error> {
    let magnitude = value.into().abs();
    // What rounds to zero at the precision, or would be mostly zeros without one.
    let is_tiny = match f.precision() {
        Some(decimals) => magnitude <= 0.1_f64.powi(decimals as i32) / 2.0,
        None => magnitude < PLAIN_MAGNITUDES.start,
    };
    let is_hidden = is_tiny && !must_show && f.precision().is_some();
    f.write_str(match (value.into() < 0.0 && !is_hidden, is_first) {
        (false, true) => "",
        (true, true) => "-",
        (false, false) => " + ",
        (true, false) => " - ",
    })?;
    let has_exponent =
        magnitude != 0.0 && !is_hidden && (is_tiny || magnitude >= PLAIN_MAGNITUDES.end);
    let magnitude = F::narrow(magnitude);
    match (f.precision(), has_exponent) {
        (Some(decimals), true) => write!(f, "{magnitude:.decimals$e}"),
        (Some(decimals), false) => write!(f, "{magnitude:.decimals$}"),
        (None, true) => write!(f, "{magnitude:e}"),
        (None, false) => write!(f, "{magnitude}"),
    }?;
    Ok(has_exponent)
}
