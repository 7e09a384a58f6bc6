//! What R's `lm` gives a statistician, derived from the stored factor.

mod diagnostics;
mod distributions;
mod hypothesis;
mod intervals;
mod robust;
mod summary;
mod table;
mod whitening;

pub use diagnostics::Diagnostics;
#[cfg(feature = "plot")]
pub(crate) use distributions::normal_quantile;
pub use hypothesis::Test;
pub use intervals::Intervals;
pub use robust::Covariance;
pub use summary::Summary;

use crate::fit::Fit;
use crate::scaling::exponent;

impl Fit {
    fn df_resid(&self) -> usize {
        self.frame().max_rank() - self.solution.rank
    }

    /// The number of coefficients that the data determine.
    pub(crate) fn parameters(&self) -> usize {
        self.frame().rows - self.df_resid()
    }

    /// The estimate of the error variance, in the frame's units.
    fn error_variance(&self) -> f64 {
        if self.df_resid() == 0 {
            f64::NAN
        } else {
            self.estimate().rss / self.df_resid() as f64
        }
    }

    /// How much of the target's norm could be rounding alone, in the frame's units.
    fn target_noise(&self) -> f64 {
        let target = self.estimate().target;
        self.frame().noise(target, self.solution.norms[target])
    }

    /// Whether the residuals are nothing but rounding.
    pub(crate) fn is_perfect(&self) -> bool {
        self.df_resid() == 0 || self.estimate().rss.sqrt() <= self.target_noise()
    }

    /// Whether a whitened effect of this size is rounding, and so is the error to weigh it against.
    fn is_untestable(&self, effect: f64) -> bool {
        self.is_perfect() && effect <= self.target_noise()
    }

    /// The power of two from the user's weighted residuals to the frame's.
    fn residual_exponent(&self) -> i32 {
        exponent(self.y_scale()) + exponent(self.frame().root_scale)
    }

    /// The power of two from the user's units of `y` to the frame's.
    fn y_scale(&self) -> f64 {
        self.frame().maps[self.estimate().target].scale
    }
}
