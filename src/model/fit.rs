//! The fit of one target, in `f64`: what a `LinearRegression` holds, whatever its float type.

use std::sync::Arc;

use super::settings::Params;
use crate::data::linear::Linear;
use crate::error::Result;
use crate::factor::frame::Frame;
use crate::solve::{estimate::Estimate, solution::Solution};

/// An intercept matters from this share of the typical size of the target: it would show in a plot.
const VISIBLE_SHARE: f64 = 1e-3;
/// A feature is nearly dependent if the others leave less than this share of its squares: they
/// give it to three digits, as the parts do a rounded total.
const NEARLY_DEPENDENT: f64 = 1e-6;
/// The condition number is an estimate from below, but not by this factor.
const CONDITION_MARGIN: f64 = 16.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fit {
    pub params: Params,
    /// Shared by the targets that were fitted together.
    pub solution: Arc<Solution>,
    pub index: usize,
    pub linear: Linear,
    pub intercept: f64,
}

impl Fit {
    /// `round` is the rounding to the model's float type, which every coefficient must survive.
    pub fn new(
        params: &Params,
        solution: Arc<Solution>,
        index: usize,
        round: fn(f64) -> f64,
    ) -> Result<Self> {
        let (linear, intercept) = solution.in_user_units(&solution.estimates[index], round)?;
        Ok(Self {
            params: params.clone(),
            solution,
            index,
            linear,
            intercept,
        })
    }

    pub fn frame(&self) -> &Frame {
        &self.solution.frame
    }

    pub fn estimate(&self) -> &Estimate {
        &self.solution.estimates[self.index]
    }

    /// The features that the others all but determine.
    pub fn nearly_dependent(&self) -> Vec<usize> {
        let Solution {
            basis,
            norms,
            condition,
            ..
        } = &*self.solution;
        let may_be = CONDITION_MARGIN * condition * NEARLY_DEPENDENT > 1.0;
        let Some(basis) = basis.as_ref().filter(|_| may_be) else {
            return Vec::new();
        };
        let inverse_distances = basis.r.invert_upper().row_norms();
        (basis.columns.iter().zip(inverse_distances))
            .filter(|&(&j, inverse)| (norms[j] * inverse).powi(2) * NEARLY_DEPENDENT > 1.0)
            .map(|(&j, _)| j)
            .collect()
    }

    pub fn feature_name(&self, j: usize) -> String {
        self.params.feature_label(j, self.frame().features)
    }

    /// Whether the intercept is large enough beside the target to be printed at any precision.
    pub fn intercept_matters(&self) -> bool {
        let target = self.estimate().target;
        let (frame, norm) = (self.frame(), self.solution.norms[target]);
        let typical_y =
            frame.raw_norm(target, norm) / frame.weight.sqrt() / frame.maps[target].scale;
        self.intercept.abs() > VISIBLE_SHARE * typical_y
    }
}
