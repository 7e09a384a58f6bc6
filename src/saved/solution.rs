//! A saved solution: what its targets share, once, and then the fit of each.

use std::sync::Arc;

use super::basis::BasisRecord;
use super::check::{Checked, require};
use super::checksum::record;
use super::frame::{FrameRecord, load_spacings};
use super::number::{Number, numbers};
use super::params::SolverRecord;
use super::target::TargetRecord;
use crate::fit::Fit;
use crate::solve::Solution;
use crate::{Float, LinearRegression, Params};

record! {
    pub(super) struct SolutionRecord {
        frame: FrameRecord,
        /// For each column, or none if all are of the model's float type.
        spacings: Vec<Number>,
        /// One for each column of the frame.
        norms: Vec<Number>,
        /// Under ridge, one for each feature.
        penalties: Option<Vec<Number>>,
        rank: usize,
        solver: SolverRecord,
        passes: usize,
        condition: Number,
        basis: Option<BasisRecord>,
        targets: Vec<TargetRecord>,
    }
}

impl SolutionRecord {
    /// The solution that `models` share, without any other targets that it has.
    pub fn new<F: Float>(models: &[LinearRegression<F>]) -> Self {
        let solution = &*models[0].fit.solution;
        let frame = &solution.frame;
        let targets = models.iter().map(|model| model.fit.estimate().target);
        let columns = (0..frame.features).chain(targets);
        Self {
            frame: FrameRecord::new(frame, columns.clone()),
            spacings: (columns.clone())
                .filter_map(|j| frame.spacings.get(j).copied().map(Number))
                .collect(),
            norms: columns.map(|j| Number(solution.norms[j])).collect(),
            penalties: frame
                .is_penalized()
                .then(|| numbers(&frame.penalties[..frame.features])),
            rank: solution.rank,
            solver: solution.solver.into(),
            passes: solution.passes,
            condition: Number(solution.condition),
            basis: solution.basis.as_ref().map(BasisRecord::new),
            targets: models
                .iter()
                .map(|model| TargetRecord::new(&model.fit))
                .collect(),
        }
    }

    /// The model of each target. There is at least one.
    pub fn load<F: Float>(
        self,
        params: &Params,
        features: usize,
    ) -> Checked<Vec<LinearRegression<F>>> {
        require(!self.targets.is_empty(), "a solution must have a target")?;
        let mut frame = self.frame.load::<F>(params, features, self.targets.len())?;
        params.check((0, features))?;
        frame.spacings = load_spacings(&self.spacings, frame.maps.len())?;
        require(
            self.norms.len() == frame.maps.len(),
            "there must be a norm for each column",
        )?;
        if let Some(penalties) = &self.penalties {
            require(
                params.get_ridge() > 0.0 && penalties.len() == features,
                "penalties need a ridge, and there must be one for each feature",
            )?;
            frame.penalties = sizes(penalties)?;
            frame.penalties.resize(frame.maps.len(), 0.0);
        }
        require(
            self.rank <= features.min(frame.max_rank()),
            "the rank must be one that the rows and features allow",
        )?;
        require(
            self.solver != SolverRecord::Auto,
            "a solution must name its solver",
        )?;

        let estimates = self.targets.iter().enumerate();
        let solution = Arc::new(Solution {
            frame,
            norms: sizes(&self.norms)?,
            rank: self.rank,
            solver: self.solver.into(),
            passes: self.passes,
            condition: self.condition.error()?,
            estimates: estimates
                .map(|(index, target)| target.estimate(features, index))
                .collect::<Checked<_>>()?,
            basis: self
                .basis
                .map(|basis| basis.load(features, self.rank))
                .transpose()?,
        });
        let model = |(index, target): (usize, &TargetRecord)| {
            let (predictor, intercept) = target.predictor::<F>(&solution.frame)?;
            Ok(LinearRegression::from_fit(Fit {
                params: params.clone(),
                solution: Arc::clone(&solution),
                index,
                predictor,
                intercept,
            }))
        };
        self.targets.iter().enumerate().map(model).collect()
    }
}

fn sizes(numbers: &[Number]) -> Checked<Vec<f64>> {
    numbers.iter().map(|number| number.size()).collect()
}
