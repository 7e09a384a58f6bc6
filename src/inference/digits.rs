//! Numbers as a table of statistics shows them.

use std::fmt;

use ndarray::ArrayView1;

/// The significant digits that every number gets at least.
pub(super) const DIGITS: usize = 4;
/// A column is printed plainly while its numbers need at most this many digits, and with
/// exponents beyond.
const MAX_PLAIN_DIGITS: usize = 10;
/// Below this, p-values get more decimals.
const MODEST_P: f64 = 0.01;
/// Below this, p-values get an exponent.
const SMALL_P: f64 = 1e-4;
/// Smaller p-values than this underflow, and are printed as this bound.
const SMALLEST_P: f64 = 1e-300;

/// The digits before and after the point that show `value` to [`DIGITS`] significant ones.
fn plain_digits(value: f64) -> (usize, usize) {
    let leading = if value == 0.0 {
        1
    } else {
        value.abs().log10().floor() as isize + 1
    };
    (
        leading.max(1) as usize,
        (DIGITS as isize - leading).max(0) as usize,
    )
}

/// Numbers with their points in line, or all with exponents if their sizes differ too much.
pub(super) fn format_column(values: ArrayView1<'_, f64>) -> Vec<String> {
    let finite = values
        .iter()
        .filter(|value| value.is_finite())
        .map(|&value| plain_digits(value));
    let (leading, decimals) = finite.fold((0, 0), |most, digits| {
        (digits.0.max(most.0), digits.1.max(most.1))
    });
    let is_plain = leading + decimals <= MAX_PLAIN_DIGITS;
    values
        .iter()
        .map(|&value| {
            if is_plain {
                format!("{value:.decimals$}")
            } else {
                scientific(value, DIGITS)
            }
        })
        .collect()
}

/// `1.234e-05`: the exponent has a sign and two digits, so that a column of them lines up.
pub(super) fn scientific(value: f64, digits: usize) -> String {
    let text = format!("{value:.*e}", digits - 1);
    match text
        .split_once('e')
        .and_then(|(mantissa, exponent)| Some((mantissa, exponent.parse::<i32>().ok()?)))
    {
        Some((mantissa, exponent)) => format!("{mantissa}e{exponent:+03}"),
        None => text,
    }
}

pub(super) struct Significant(pub f64);

impl fmt::Display for Significant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format_column(ndarray::aview1(&[self.0]))[0])
    }
}

pub(super) struct PValue(pub f64);

impl fmt::Display for PValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            p if p < SMALLEST_P => write!(f, "<{SMALLEST_P:e}"),
            p if p < SMALL_P => f.write_str(&scientific(p, DIGITS - 1)),
            p if p < MODEST_P => write!(f, "{p:.6}"),
            p => write!(f, "{p:.4}"),
        }
    }
}
