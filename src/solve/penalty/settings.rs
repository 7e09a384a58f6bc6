//! Which penalty a fit has, and what that rules out. Other code asks here, and tests no flags.

use crate::data::check::check_size;
use crate::error::{Error, Result};

/// What is asked of the slopes besides a small residual. The default is nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Penalty {
    /// The weight of their squared norm.
    pub ridge: f64,
    /// Whether they must be zero or more: an infinite penalty on the other side.
    pub positive: bool,
}

impl Penalty {
    pub fn is_none(self) -> bool {
        self == Self::default()
    }

    /// Whether it pulls the slopes towards zero.
    pub fn shrinks(self) -> bool {
        self.ridge > 0.0
    }

    /// Whether it holds some slopes at zero, so that a search among all the features is needed.
    pub fn selects(self) -> bool {
        self.positive
    }

    /// Checks its values, and that it can be applied to data of this shape.
    pub fn check(self, x_shape: (usize, usize)) -> Result<()> {
        if !(self.ridge >= 0.0 && self.ridge.is_finite()) {
            return Err(Error::invalid(
                "ridge",
                self.ridge,
                "finite, and zero or more",
            ));
        }
        // Together they need a square factor, however few the rows.
        check_size(x_shape, self.shrinks() && self.selects())
    }

    /// Checks that the formulas of standard errors and tests hold.
    pub fn check_inference(self) -> Result<()> {
        let reason = if self.shrinks() {
            "ridge biases the slopes, so the least-squares formulas would mislead"
        } else if self.selects() {
            "positive(true) holds slopes at zero, so they are not normally distributed"
        } else {
            return Ok(());
        };
        Err(Error::NoInference { reason })
    }

    /// Checks that leverages give the fit without each row. They do if the penalty stays the same.
    pub fn check_leave_one_out(self, is_normalized: bool) -> Result<()> {
        let instead =
            "false for leave_one_out; cross_validate with a fold for each row takes any setting";
        if self.selects() {
            return Err(Error::invalid("positive", true, instead));
        }
        if self.shrinks() && is_normalized {
            return Err(Error::invalid("normalize, with ridge,", true, instead));
        }
        Ok(())
    }
}
