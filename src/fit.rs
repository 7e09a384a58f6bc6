//! One target of a solution: a model, before its float type is put on it.

use std::sync::Arc;

use crate::error::Result;
use crate::factor::Frame;
use crate::params::Params;
use crate::predictor::Predictor;
use crate::solve::{Estimate, Solution};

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
    pub predictor: Predictor,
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
        let (predictor, intercept) = solution.in_user_units(&solution.estimates[index], round)?;
        Ok(Self {
            params: params.clone(),
            solution,
            index,
            predictor,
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

    pub fn target_name(&self) -> &str {
        self.params.get_target_name().unwrap_or("y")
    }

    pub fn feature_name(&self, j: usize) -> String {
        match self.params.get_feature_names() {
            Some(names) => names[j].clone(),
            None if self.frame().features == 1 => "x".into(),
            None => format!("x{j}"),
        }
    }
}
