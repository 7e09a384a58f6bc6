//! The saved fit of one target.
//!
//! The equation is saved beside the plane that it came from: deriving it again would let a later
//! release move a prediction.

use super::check::{Checked, require};
use super::checksum::record;
use super::number::Number;
use super::predictor::EquationRecord;
use crate::kernel::{double::Double, residual::Plane};
use crate::model::fit::Fit;
use crate::solve::estimate::Estimate;

record! {
    pub(super) struct TargetRecord {
        equation: EquationRecord,
        /// This and the rest are in the frame's units.
        plane_level: DoubleRecord,
        plane_slopes: Vec<DoubleRecord>,
        rss: Number,
        error_bound: Number,

        refinement_steps: usize,
    }
}

impl TargetRecord {
    pub fn new(fit: &Fit) -> Self {
        let estimate = fit.estimate();
        Self {
            equation: EquationRecord::new(&fit.linear, fit.intercept),
            plane_level: DoubleRecord::new(&estimate.plane.level),
            plane_slopes: estimate
                .plane
                .slopes
                .iter()
                .map(DoubleRecord::new)
                .collect(),
            rss: Number(estimate.rss),
            error_bound: Number(estimate.error_bound),

            refinement_steps: estimate.refinement_steps,
        }
    }

    /// The estimate, as that of the target at `index`.
    pub fn estimate(&self, features: usize, index: usize) -> Checked<Estimate> {
        require(
            self.plane_slopes.len() == features,
            "a plane must have a slope for each feature",
        )?;
        let slopes = self.plane_slopes.iter().map(DoubleRecord::load);
        Ok(Estimate {
            target: features + index,
            plane: Plane {
                level: self.plane_level.load()?,
                slopes: slopes.collect::<Checked<_>>()?,
            },
            rss: self.rss.error()?,
            error_bound: self.error_bound.error()?,
            needs_refinement: false,
            refinement_steps: self.refinement_steps,
        })
    }
}

record! {
    pub(super) struct DoubleRecord {
        hi: Number,
        lo: Number,
    }
}

impl DoubleRecord {
    fn new(value: &Double) -> Self {
        Self {
            hi: Number(value.hi),
            lo: Number(value.lo),
        }
    }

    fn load(&self) -> Checked<Double> {
        Ok(Double {
            hi: self.hi.finite()?,
            lo: self.lo.finite()?,
        })
    }
}
