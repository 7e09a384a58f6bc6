//! A model, printed as its equation.

use std::fmt;

use crate::fit::Fit;
use crate::float::Float;
use crate::model::LinearRegression;
use crate::text::{listing, printable};

/// Numbers of these magnitudes print in full. Others would be mostly zeros, and get an exponent.
const PLAIN_MAGNITUDES: std::ops::Range<f64> = 1e-5..1e16;

/// An intercept matters from this share of the typical size of the target: it would show in a plot.
const VISIBLE_SHARE: f64 = 1e-3;

/// Prints `y = 0.94531x + 1.54286` for `{:.5}`, and every digit without a precision.
///
/// A number that the precision would show as zero gets an exponent, unless it is an intercept
/// too small to matter to the target. A short rank is noted, and so are nearly dependent features.
impl<F: Float> fmt::Display for LinearRegression<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params = self.get_params();
        write!(f, "{} = ", printable(self.fit.target_name()))?;
        for (j, &slope) in self.coef().iter().enumerate() {
            let has_exponent = write_term(f, slope, j == 0, true)?;
            let is_spaced = has_exponent || params.get_feature_names().is_some();
            write!(
                f,
                "{}{}",
                if is_spaced { " " } else { "" },
                printable(&self.fit.feature_name(j))
            )?;
        }
        if params.get_fit_intercept() || self.n_features() == 0 {
            write_term(
                f,
                self.intercept(),
                self.n_features() == 0,
                self.fit.intercept_matters(),
            )?;
        }
        if self.rank() < self.n_features() {
            write!(
                f,
                " (rank {} of {}: some features are dependent or constant)",
                self.rank(),
                self.n_features()
            )?;
        }
        let nearly_dependent = self.fit.nearly_dependent().into_iter();
        match listing(nearly_dependent.map(|j| self.fit.feature_name(j))) {
            Some(names) => write!(f, " (nearly dependent: {names})"),
            None => Ok(()),
        }
    }
}

impl Fit {
    fn intercept_matters(&self) -> bool {
        let target = self.estimate().target;
        let (frame, norm) = (self.frame(), self.solution.norms[target]);
        let typical_y =
            frame.raw_norm(target, norm) / frame.weight.sqrt() / frame.maps[target].scale;
        self.intercept.abs() > VISIBLE_SHARE * typical_y
    }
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
