//! Saved models, of one target or many.

use std::slice;
use std::sync::Arc;

use super::check::{Checked, require};
use super::checksum::record;
use super::object::{Object, generic_name};
use super::params::ParamsRecord;
use super::solution::SolutionRecord;
use crate::data::float::Float;
use crate::model::{fitted::LinearRegression, multi::MultiRegression, settings::Params};

record! {
    pub(super) struct ModelsRecord {
        params: ParamsRecord,
        features: usize,
        /// One for each run of targets that were fitted in the same pass.
        solutions: Vec<SolutionRecord>,
    }
}

impl ModelsRecord {
    fn new<F: Float>(models: &[LinearRegression<F>]) -> crate::Result<Self> {
        let runs = models.chunk_by(|a, b| Arc::ptr_eq(&a.fit.solution, &b.fit.solution));
        Ok(Self {
            params: models[0].get_params().to_record()?,
            features: models[0].n_features(),
            solutions: runs.map(SolutionRecord::new).collect(),
        })
    }

    /// The model of each target. There is at least one.
    fn load<F: Float>(self) -> Checked<Vec<LinearRegression<F>>> {
        require(!self.solutions.is_empty(), "a model must have a solution")?;
        let (params, mut models) = (Params::from_record(self.params)?, Vec::new());
        for solution in self.solutions {
            models.extend(solution.load(&params, self.features)?);
        }
        Ok(models)
    }
}

impl<F: Float> Object for LinearRegression<F> {
    type Record = ModelsRecord;
    type Format1 = super::format1::ModelsRecord;

    fn name() -> String {
        generic_name::<F>("LinearRegression")
    }

    fn to_record(&self) -> crate::Result<ModelsRecord> {
        ModelsRecord::new(slice::from_ref(self))
    }

    fn from_record(record: ModelsRecord) -> Checked<Self> {
        let mut models = record.load()?;
        require(models.len() == 1, "a single model must have one target")?;
        Ok(models.remove(0))
    }
}

impl<F: Float> Object for MultiRegression<F> {
    type Record = ModelsRecord;
    type Format1 = super::format1::ModelsRecord;

    fn name() -> String {
        generic_name::<F>("MultiRegression")
    }

    fn to_record(&self) -> crate::Result<ModelsRecord> {
        ModelsRecord::new(&self.models)
    }

    fn from_record(record: ModelsRecord) -> Checked<Self> {
        record.load().map(|models| Self { models })
    }
}
