//! The range, ticks and tick labels of one axis.
//!
//! The `f64` axis of plotters is not used: its search for ticks can hang on very wide and on
//! relatively narrow ranges, and its labels stop at five decimals.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::text;
use super::text::TICK_FONT;
use crate::error::{Error, Quantity, Result};

/// The share of the data's range left free at each end, so that no point sits on the frame.
const PADDING: f64 = 0.05;
/// Half the narrowest range, relative to its centre: below it, ticks would round to each other.
const MIN_RELATIVE_RADIUS: f64 = 1e-13;
/// Half the narrowest range of all: it keeps the tick step a normal number.
const MIN_RADIUS: f64 = 1e-300;
/// Labels of up to this many characters fit side by side at the closest spacing of ticks.
const SHORT_LABEL: usize = 8;
/// The fewest pixels that keep two labels from reading as one.
const LABEL_GAP: i32 = 6;
/// The most intervals between ticks, with short labels and with long ones.
const MAX_INTERVALS: f64 = 8.0;
const MAX_INTERVALS_WITH_LONG_LABELS: f64 = 5.0;

/// A finite range of non-zero width with round ticks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    low: f64,
    high: f64,
    /// Ticks are the multiples of `step`, whose leading digit is worth `10^step_exponent`.
    step: f64,
    step_exponent: i32,
    reversed: bool,
}

impl Axis {
    /// An axis that holds all the `values`, which are finite and at least one.
    pub fn covering(values: impl IntoIterator<Item = f64>) -> Self {
        let (min, max) = (values.into_iter()).fold((f64::MAX, f64::MIN), |(min, max), value| {
            (min.min(value), max.max(value))
        });
        let centre = min.midpoint(max);
        let radius = if min < max {
            half_difference(max, min) * (1.0 + 2.0 * PADDING)
        } else if centre == 0.0 {
            1.0
        } else {
            centre.abs() * PADDING
        };
        let radius = radius.clamp(
            (centre.abs() * MIN_RELATIVE_RADIUS).max(MIN_RADIUS),
            f64::MAX,
        );
        let low = (centre - radius).max(f64::MIN);
        let high = (centre + radius).min(f64::MAX);

        let axis = Self::with_intervals(low, high, MAX_INTERVALS);
        if axis.has_long_labels() {
            Self::with_intervals(low, high, MAX_INTERVALS_WITH_LONG_LABELS)
        } else {
            axis
        }
    }

    fn with_intervals(low: f64, high: f64, max_intervals: f64) -> Self {
        let least_step = half_difference(high, low) / (max_intervals / 2.0);
        let exponent = least_step.log10().floor() as i32;
        let (digit, step_exponent) = match least_step / 10f64.powi(exponent) {
            ..=1.0 => (1.0, exponent),
            ..=2.0 => (2.0, exponent),
            ..=5.0 => (5.0, exponent),
            _ => (1.0, exponent + 1),
        };
        Self {
            low,
            high,
            step: digit * 10f64.powi(step_exponent),
            step_exponent,
            reversed: false,
        }
    }

    /// The same axis, running from high to low if `reversed`.
    pub fn reversed_if(self, reversed: bool) -> Self {
        Self { reversed, ..self }
    }

    /// The values at the two ends, in the order in which they are drawn.
    pub fn ends(&self) -> [f64; 2] {
        if self.reversed {
            [self.high, self.low]
        } else {
            [self.low, self.high]
        }
    }

    /// The value `fraction` of the way along the axis.
    pub fn at(&self, fraction: f64) -> f64 {
        let [start, end] = self.ends();
        start * (1.0 - fraction) + end * fraction
    }

    /// How far along the axis `value` is: the inverse of [`at`](Self::at).
    pub fn fraction(&self, value: f64) -> f64 {
        let [start, end] = self.ends();
        half_difference(value, start) / half_difference(end, start)
    }

    pub fn has_long_labels(&self) -> bool {
        self.ticks()
            .any(|tick| self.label(tick).len() > SHORT_LABEL)
    }

    /// The pixels that the widest tick label takes.
    pub fn label_width(&self) -> i32 {
        let width = |tick| text::width(TICK_FONT, &self.label(tick));
        self.ticks().map(width).max().unwrap_or(0)
    }

    /// The label of `tick` among others side by side in `pixels`: if they would touch, every
    /// second one is empty.
    pub fn label_in_row(&self, tick: f64, pixels: u32) -> String {
        let spacing = f64::from(pixels) * (self.step / 2.0) / half_difference(self.high, self.low);
        let is_crowded = spacing < f64::from(self.label_width() + LABEL_GAP);
        if is_crowded && self.ticks().skip(1).step_by(2).any(|odd| odd == tick) {
            return String::new();
        }
        self.label(tick)
    }

    pub fn ticks(&self) -> impl Iterator<Item = f64> {
        let first = (self.low / self.step).ceil() as i64;
        let last = (self.high / self.step).floor() as i64;
        (first..=last).map(|multiple| multiple as f64 * self.step)
    }

    /// Every label of an axis has the same notation: plain, unless that is long and the longer.
    pub fn label(&self, tick: f64) -> String {
        let largest = self.low.abs().max(self.high.abs());
        let decimals = (-self.step_exponent).max(0) as usize;
        let digits = (largest.log10().floor() as i32 - self.step_exponent).max(0) as usize;
        let plain = |value: f64| format!("{value:.decimals$}");
        let scientific = |value: f64| format!("{value:.digits$e}");
        if plain(largest).len() <= SHORT_LABEL.max(scientific(largest).len()) {
            plain(tick)
        } else if tick == 0.0 {
            "0".to_owned()
        } else {
            scientific(tick)
        }
    }
}

/// `(a - b) / 2`, which unlike `a - b` cannot overflow.
fn half_difference(a: f64, b: f64) -> f64 {
    a.midpoint(-b)
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, &value: &f64, (first_pixel, last_pixel): (i32, i32)) -> i32 {
        first_pixel + (self.fraction(value) * f64::from(last_pixel - first_pixel)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let minor_grid = hint.weight().allow_light_points();
        self.ticks().filter(|_| !minor_grid).collect()
    }

    fn range(&self) -> Range<f64> {
        let [start, end] = self.ends();
        start..end
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, &tick: &f64) -> String {
        self.label(tick)
    }
}

/// Refuses heights of a curve or plane that overflowed: no axis can hold them.
pub(super) fn check_heights(heights: impl IntoIterator<Item = f64>) -> Result<()> {
    if heights.into_iter().all(f64::is_finite) {
        return Ok(());
    }
    let quantity = Quantity::PlottedFit;
    Err(Error::Overflow { quantity })
}
