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
pub use hypothesis::Test;
pub use intervals::Intervals;
pub use robust::Covariance;
pub use summary::Summary;

use crate::fit::Fit;

impl Fit {
    fn df_resid(&self) -> usize {
        self.frame().max_rank() - self.solution.rank
    }

    /// The number of coefficients that the data determine.
    fn parameters(&self) -> usize {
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

    /// The power of two from the user's units of `y` to the frame's.
    fn y_scale(&self) -> f64 {
        self.frame().maps[self.estimate().target].scale
    }
}
