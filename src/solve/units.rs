//! Converts coefficients from the centred, scaled units of a frame back to the user's.

use super::estimate::Estimate;
use super::solution::Solution;
use crate::data::linear::Linear;
use crate::error::{Error, Quantity, Result};
use crate::kernel::{double::Double, predict::Term};
use crate::linalg::scaling::times_power_of_two;

/// A feature is anchored when its mean is this many standard deviations from zero. Nearer ones
/// cost a prediction at most a digit.
const ANCHOR_DISTANCE: f64 = 16.0;

/// A coefficient this far below the others is the dust of double-double arithmetic on a true zero.
const DUST: f64 = 1e-28;

/// A slope that underflows may lose this many roundings of the fit as a whole.
const UNDERFLOW_ROUNDINGS: f64 = 4.0;

impl Solution {
    /// The plane of `estimate` and its intercept, if `round` leaves every coefficient in range.
    pub fn in_user_units(
        &self,
        estimate: &Estimate,
        round: fn(f64) -> f64,
    ) -> Result<(Linear, f64)> {
        let Self { frame, norms, .. } = self;
        let (plane, y_exponent) = (&estimate.plane, frame.exponent(estimate.target));
        let size = plane.size(0..frame.features, norms);
        let allowed_loss = UNDERFLOW_ROUNDINGS * frame.epsilon * (size + norms[estimate.target]);
        let root_weight = frame.weight.sqrt();

        // Both sums are in double-double: their terms can be far larger than they are.
        let mut level = plane.level + frame.maps[estimate.target].origin.into();
        let (mut anchored, mut magnitude) = (Double::default(), level.hi.abs());
        let mut terms = Vec::with_capacity(frame.features);
        for (j, &slope) in plane.slopes.iter().enumerate() {
            if slope.hi.abs() * norms[j] <= DUST * size && size.is_finite() {
                terms.push(Term {
                    anchor: 0.0,
                    slope: 0.0,
                });
                continue;
            }
            let (origin, to_user) = (frame.maps[j].origin, frame.exponent(j) - y_exponent);
            let in_user_units = times_power_of_two(slope.value(), to_user);
            let loss = (times_power_of_two(round(in_user_units), -to_user) - slope.value()).abs()
                * norms[j];
            if loss > allowed_loss || !loss.is_finite() {
                return Err(Error::Overflow {
                    quantity: Quantity::Slope(j),
                });
            }
            let is_anchored = origin.abs() * root_weight > ANCHOR_DISTANCE * norms[j];
            let sum = if is_anchored {
                &mut anchored
            } else {
                &mut level
            };
            *sum = *sum - slope * origin;
            magnitude += (slope.hi * origin).abs();
            let anchor = if is_anchored {
                times_power_of_two(origin, -frame.exponent(j))
            } else {
                0.0
            };
            terms.push(Term {
                anchor,
                slope: in_user_units,
            });
        }

        let [level, intercept] = [level, level + anchored].map(|sum| match sum.value() {
            dust if dust.abs() <= DUST * magnitude => 0.0,
            value => times_power_of_two(value, -y_exponent),
        });
        if !(level.is_finite() && round(intercept).is_finite()) {
            return Err(Error::Overflow {
                quantity: Quantity::Intercept,
            });
        }
        Ok((Linear { level, terms }, intercept))
    }
}
