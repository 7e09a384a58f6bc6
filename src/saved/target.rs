//! The saved fit of one target.
//!
//! The predictor is saved beside the plane that it came from: deriving it again would let a later
//! release move a prediction.

use super::check::{Checked, require};
use super::checksum::record;
use super::number::Number;
use crate::factor::Frame;
use crate::fit::Fit;
use crate::float::{Float, rounded};
use crate::kernel::{Double, Plane, Term};
use crate::predictor::Predictor;
use crate::solve::Estimate;

record! {
    pub(super) struct TargetRecord {
        intercept: Number,
        level: Number,
        anchors: Vec<Number>,
        slopes: Vec<Number>,
        /// This and the rest are in the frame's units.
        plane_level: DoubleRecord,
        plane_slopes: Vec<DoubleRecord>,
        rss: Number,
        error_bound: Number,
        needs_refinement: bool,
        refinement_steps: usize,
    }
}

impl TargetRecord {
    pub fn new(fit: &Fit) -> Self {
        let (terms, estimate) = (&fit.predictor.terms, fit.estimate());
        Self {
            intercept: Number(fit.intercept),
            level: Number(fit.predictor.level),
            anchors: terms.iter().map(|term| Number(term.anchor)).collect(),
            slopes: terms.iter().map(|term| Number(term.slope)).collect(),
            plane_level: DoubleRecord::new(&estimate.plane.level),
            plane_slopes: estimate
                .plane
                .slopes
                .iter()
                .map(DoubleRecord::new)
                .collect(),
            rss: Number(estimate.rss),
            error_bound: Number(estimate.error_bound),
            needs_refinement: estimate.needs_refinement,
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
            needs_refinement: self.needs_refinement,
            refinement_steps: self.refinement_steps,
        })
    }

    /// The predictor and its intercept.
    pub fn predictor<F: Float>(&self, frame: &Frame) -> Checked<(Predictor, f64)> {
        require(
            self.slopes.len() == frame.features && self.anchors.len() == frame.features,
            "there must be a slope and an anchor for each feature",
        )?;
        let mut coefficients = self.slopes.iter().chain([&self.intercept]);
        require(
            coefficients.all(|value| rounded::<F>(value.0).is_finite()),
            "coefficients must be finite in the model's float type",
        )?;
        let mut offsets = self.anchors.iter().chain([&self.level, &self.intercept]);
        require(
            frame.is_centred || offsets.all(|offset| offset.0 == 0.0),
            "without an intercept, the plane must pass through the origin",
        )?;
        let term = |(anchor, slope): (&Number, &Number)| {
            Ok(Term {
                anchor: anchor.finite()?,
                slope: slope.0,
            })
        };
        let terms = self.anchors.iter().zip(&self.slopes).map(term);
        let predictor = Predictor {
            level: self.level.finite()?,
            terms: terms.collect::<Checked<_>>()?,
        };
        Ok((predictor, self.intercept.0))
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
