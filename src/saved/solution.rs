//! A saved solution: what its targets share, once, and then the fit of each.

use std::sync::Arc;

use super::basis::BasisRecord;
use super::check::{Checked, require};
use super::checksum::record;
use super::frame::{FrameRecord, load_spacings};
use super::number::Number;
use super::route::RouteRecord;
use super::target::TargetRecord;
use crate::data::float::Float;
use crate::model::{fit::Fit, fitted::LinearRegression, settings::Params};
use crate::solve::solution::Solution;

record! {
    pub(super) struct SolutionRecord {
        frame: FrameRecord,
        /// For each column, or none if all are of the model's float type.
        spacings: Vec<Number>,
        /// One for each column of the frame.
        norms: Vec<Number>,
        rank: usize,
        df_resid: usize,
        /// Rows that were dropped for a missing value.
        n_dropped: usize,
        /// This, the passes and the condition number are for the report.
        route: RouteRecord,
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
            rank: solution.rank,
            df_resid: solution.df_resid,
            n_dropped: solution.n_dropped,
            route: solution.route.into(),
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
        require(
            self.rank <= features
                && (params.problem.penalty.shrinks() || self.rank <= frame.max_rank()),
            "the rank must be one that the rows and features allow",
        )?;
        require(
            self.df_resid <= frame.max_rank().saturating_sub(self.rank),
            "the degrees of freedom must be no more than the rows leave",
        )?;

        let estimates = self.targets.iter().enumerate();
        let solution = Arc::new(Solution {
            frame,
            norms: sizes(&self.norms)?,
            rank: self.rank,
            df_resid: self.df_resid,
            n_dropped: self.n_dropped,
            route: self.route.into(),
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
            let (linear, intercept) = target.equation.load::<F>(params, features)?;
            Ok(LinearRegression::from_fit(Fit {
                params: params.clone(),
                solution: Arc::clone(&solution),
                index,
                linear,
                intercept,
            }))
        };
        self.targets.iter().enumerate().map(model).collect()
    }
}

fn sizes(numbers: &[Number]) -> Checked<Vec<f64>> {
    numbers.iter().map(|number| number.size()).collect()
}
