//! The statistics of a whole fit, such as R² and the error variance. Summaries and windows both
//! take them from here, so each has one definition.

use crate::factor::frame::Frame;
use crate::linalg::scaling::exponent;
use crate::model::fit::Fit;

/// Sums of squares from two fits of the same rows agree to this, whatever their routes.
pub(super) const SAME_SQUARES: f64 = 1e-7;

/// How a fit splits the squares of its target, in the frame's units. Summaries and windows both
/// take their statistics from here.
#[derive(Clone, Copy)]
pub(crate) struct Split {
    pub explained: f64,
    pub rss: f64,
    pub df_resid: usize,
}

impl Split {
    /// The share that is explained, or NaN if the target's squares are all rounding.
    pub fn r_squared(self, frame: &Frame, target: usize) -> f64 {
        let total = self.explained + self.rss;
        if total.sqrt() <= frame.noise(target, total.sqrt()) {
            f64::NAN
        } else {
            self.explained / total
        }
    }

    /// The estimate of the error variance.
    pub fn error_variance(self) -> f64 {
        if self.df_resid == 0 {
            f64::NAN
        } else {
            self.rss / self.df_resid as f64
        }
    }
}

impl Fit {
    pub(super) fn df_resid(&self) -> usize {
        self.solution.df_resid
    }

    /// The number of coefficients that the data determine.
    pub(crate) fn parameters(&self) -> usize {
        self.solution.rank + usize::from(self.frame().is_centred)
    }

    /// The split, with whatever the residuals lack of the target's squares as explained.
    pub(crate) fn split(&self) -> Split {
        let (estimate, df_resid) = (self.estimate(), self.df_resid());
        let explained = self.solution.norms[estimate.target].powi(2) - estimate.rss;
        Split {
            explained,
            rss: estimate.rss,
            df_resid,
        }
    }

    pub(super) fn error_variance(&self) -> f64 {
        self.split().error_variance()
    }

    /// How much of the target's norm could be rounding alone, in the frame's units.
    pub(super) fn target_noise(&self) -> f64 {
        let target = self.estimate().target;
        self.frame().noise(target, self.solution.norms[target])
    }

    /// Whether the residuals are nothing but rounding.
    pub(crate) fn is_perfect(&self) -> bool {
        self.df_resid() == 0 || self.estimate().rss.sqrt() <= self.target_noise()
    }

    /// Whether a whitened effect of this size is rounding, and so is the error to weigh it against.
    pub(super) fn is_untestable(&self, effect: f64) -> bool {
        self.is_perfect() && effect <= self.target_noise()
    }

    /// The power of two from the user's weighted residuals to the frame's.
    pub(super) fn residual_exponent(&self) -> i32 {
        exponent(self.y_scale()) + exponent(self.frame().root_scale)
    }

    /// The power of two from the user's units of `y` to the frame's.
    pub(super) fn y_scale(&self) -> f64 {
        self.frame().maps[self.estimate().target].scale
    }
}
