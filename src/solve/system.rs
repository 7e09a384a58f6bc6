//! What every step of a solve needs to know: the frame, the columns' norms, the penalty, and the
//! rows if they are still there.

use super::penalty::ridge::Ridge;
use crate::data::design::Design;
use crate::factor::{frame::Frame, triangle::Route};

/// A least-squares problem whose columns have been measured.
#[derive(Clone, Copy)]
pub(crate) struct System<'a> {
    pub frame: &'a Frame,
    /// The centred norm of each column, with its row of the ridge.
    pub norms: &'a [f64],
    pub ridge: &'a Ridge,
    /// How the columns were factored.
    pub route: Route,
    /// The rows, if they are still there to refine against.
    pub rows: Option<&'a Design<'a>>,
}

impl System<'_> {
    /// How much of a column could be rounding alone.
    pub fn noise(&self, column: usize) -> f64 {
        self.frame.noise(column, self.norms[column])
    }

    pub fn varying_features(&self) -> Vec<usize> {
        self.frame.varying_features(self.norms)
    }

    /// The most independent features that the rows allow, with those of the ridge.
    pub fn max_rank(&self) -> usize {
        self.frame.max_rank() + self.ridge.rows()
    }
}
