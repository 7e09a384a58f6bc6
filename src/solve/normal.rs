//! An attempt at the normal equations: the quickest route, where it can be trusted.

use super::deficient::rank;
use super::estimate::{Estimate, MAX_UNREFINED_GROWTH};
use super::penalty::ridge::Ridge;
use super::penalty::settings::Penalty;
use super::problem::MAX_CHOLESKY_CONDITION;
use super::projection::Projection;
use super::reduction::Reduction;
use super::system::System;
use crate::error::Result;
use crate::factor::{moments::Moments, triangle::Route};
use crate::linalg::matrix::Matrix;

/// A Cholesky factorisation of some features, and the regression of the targets on them.
pub(super) struct Attempt {
    pub r: Matrix,
    pub projection: Projection,
}

impl Attempt {
    /// `None` if the features look singular.
    pub fn on(moments: &Moments, features: &[usize]) -> Option<Self> {
        let r = moments.cholesky(features)?;
        let projection = Projection::new(
            &r,
            &moments.norms,
            features.to_vec(),
            &moments.frame.targets(),
        );
        Some(Self { r, projection })
    }

    /// The attempt without the features that the others seem to determine, if there are any.
    pub fn without_suspects(moments: &Moments, features: &[usize]) -> Option<Self> {
        let rest = moments.seemingly_independent(features);
        (rest.len() < features.len()).then(|| Self::on(moments, &rest))?
    }

    pub fn condition(&self) -> f64 {
        self.projection.spectrum.condition()
    }

    pub fn is_well_conditioned(&self) -> bool {
        self.condition() <= MAX_CHOLESKY_CONDITION
    }

    /// Whether its answer needs no refinement, so that its factor is as good as QR's.
    pub fn is_easy(&self, moments: &Moments) -> bool {
        let Moments { frame, norms, .. } = moments;
        let system = System {
            frame,
            norms,
            ridge: &Ridge::default(),
            route: Route::Cholesky,
            rows: None,
        };
        self.condition() <= MAX_UNREFINED_GROWTH
            && Estimate::all(&self.projection, system)
                .iter()
                .all(|it| !it.needs_refinement)
    }

    /// Its triangle, if that is of all the features, for Cholesky QR to start from.
    pub fn into_first_triangle(self, features: usize) -> Option<Matrix> {
        (self.projection.columns.len() == features).then_some(self.r)
    }

    /// The reduction, if the rank rule keeps all its features and drops the rest of `varying`.
    pub fn confirmed(
        self,
        system: System<'_>,
        varying: &[usize],
        penalty: Penalty,
    ) -> Result<Option<Reduction>> {
        if !rank::is_full(&self.r, system, &self.projection)? {
            return Ok(None);
        }
        let reduction = Reduction::new(self.r, system, varying, self.projection, penalty);
        Ok(Some(reduction).filter(|it| it.drops_only_rounding(system)))
    }
}
