//! The mean of two sets of rows, from the mean and the weight of each.

use super::double::Double;

/// How two sets of rows are pooled. It is the same for each of their columns.
#[derive(Clone, Copy)]
pub(crate) struct Pooling {
    is_second_heavier: bool,
    /// The lighter set's share of the weight.
    share: f64,
    /// The pooled sum of squares is those of both sets, and this times the square of their gap.
    pub gap_weight: f64,
}

impl Pooling {
    #[inline]
    pub fn new(first_weight: f64, second_weight: f64) -> Self {
        let share = first_weight.min(second_weight) / (first_weight + second_weight);
        Self {
            is_second_heavier: second_weight > first_weight,
            share,
            gap_weight: first_weight.max(second_weight) * share,
        }
    }

    /// The pooled mean of a column, and the gap between the two means.
    #[inline]
    pub fn mean(self, first: Double, second: Double) -> (Double, f64) {
        // From the heavier mean the step is short, and so is its rounding.
        let (heavy, light) = if self.is_second_heavier {
            (second, first)
        } else {
            (first, second)
        };
        let gap = (light.hi - heavy.hi) + (light.lo - heavy.lo);
        (Double::sum(heavy.hi, heavy.lo + self.share * gap), gap)
    }
}
