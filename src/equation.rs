//! A model, printed as its equation.

use std::fmt;

use crate::float::Float;
use crate::model::LinearRegression;

/// Numbers of these magnitudes print in full. Others would be mostly zeros, and get an exponent.
const PLAIN_MAGNITUDES: std::ops::Range<f64> = 1e-5..1e16;

/// Prints `y = 0.94531x + 1.54286` for `{:.5}`, and every digit without a precision.
///
/// A slope that the precision would show as zero gets an exponent. A short rank is noted.
impl<F: Float> fmt::Display for LinearRegression<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params = self.get_params();
        f.write_str("y = ")?;
        for (j, &slope) in self.coef().iter().enumerate() {
            let has_exponent = write_term(f, slope, j == 0, true)?;
            match params.get_feature_names() {
                Some(names) => write!(f, " {}", names[j])?,
                None => write!(
                    f,
                    "{}{}",
                    if has_exponent { " " } else { "" },
                    unnamed(j, self.n_features())
                )?,
            }
        }
        if params.get_fit_intercept() || self.n_features() == 0 {
            write_term(f, self.intercept(), self.n_features() == 0, false)?;
        }
        if self.rank() < self.n_features() {
            write!(
                f,
                " (rank {} of {}: the features are dependent)",
                self.rank(),
                self.n_features()
            )?;
        }
        Ok(())
    }
}

/// What feature `j` is called when the user gave no names.
pub(crate) fn unnamed(j: usize, features: usize) -> String {
    if features == 1 {
        "x".into()
    } else {
        format!("x{j}")
    }
}

/// Writes a sign and a magnitude, and says whether that took an exponent.
fn write_term<F: Float>(
    f: &mut fmt::Formatter<'_>,
    value: F,
    is_first: bool,
    is_slope: bool,
) -> Result<bool, fmt::Error> {
    let magnitude = value.into().abs();
    f.write_str(match (value.into() < 0.0, is_first) {
        (false, true) => "",
        (true, true) => "-",
        (false, false) => " + ",
        (true, false) => " - ",
    })?;
    let smallest_plain = match f.precision() {
        Some(decimals) if is_slope => 0.1_f64.powi(decimals as i32) / 2.0,
        Some(_) => 0.0,
        None => PLAIN_MAGNITUDES.start,
    };
    let has_exponent =
        magnitude != 0.0 && !(smallest_plain..PLAIN_MAGNITUDES.end).contains(&magnitude);
    let magnitude = F::narrow(magnitude);
    match (f.precision(), has_exponent) {
        (Some(decimals), true) => write!(f, "{magnitude:.decimals$e}"),
        (Some(decimals), false) => write!(f, "{magnitude:.decimals$}"),
        (None, true) => write!(f, "{magnitude:e}"),
        (None, false) => write!(f, "{magnitude}"),
    }?;
    Ok(has_exponent)
}
