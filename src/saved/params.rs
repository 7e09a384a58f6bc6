//! Saved settings.

use serde::{Deserialize, Serialize};

use super::Object;
use super::check::Checked;
use super::checksum::{Digest, Hasher, record};
use super::number::Number;
use crate::{Params, Solver};

record! {
    pub(super) struct ParamsRecord {
        fit_intercept: bool,
        normalize: bool,
        copy_x: bool,
        solver: SolverRecord,
        ridge: Number,
        positive: bool,
        n_jobs: Option<usize>,
        feature_names: Option<Vec<String>>,
        target_name: Option<String>,
        needs_intercept: Option<String>,
    }
}

impl Object for Params {
    type Record = ParamsRecord;
    type Format1 = super::format1::ParamsRecord;

    fn name() -> String {
        "Params".into()
    }

    fn to_record(&self) -> crate::Result<ParamsRecord> {
        Ok(ParamsRecord {
            fit_intercept: self.get_fit_intercept(),
            normalize: self.get_normalize(),
            copy_x: self.get_copy_x(),
            solver: self.get_solver().into(),
            ridge: Number(self.get_ridge()),
            positive: self.get_positive(),
            n_jobs: self.get_n_jobs(),
            feature_names: self.get_feature_names().map(<[String]>::to_vec),
            target_name: self.get_target_name().map(str::to_owned),
            needs_intercept: self.needs_intercept.as_deref().map(str::to_owned),
        })
    }

    /// As in the builder, settings are checked when they meet data.
    fn from_record(record: ParamsRecord) -> Checked<Self> {
        let mut params = Self::default()
            .fit_intercept(record.fit_intercept)
            .normalize(record.normalize)
            .copy_x(record.copy_x)
            .solver(record.solver.into())
            .ridge(record.ridge.0)
            .positive(record.positive);
        if let Some(n_jobs) = record.n_jobs {
            params = params.n_jobs(n_jobs);
        }
        if let Some(names) = record.feature_names {
            params = params.feature_names(names);
        }
        if let Some(name) = record.target_name {
            params = params.target_name(name);
        }
        params.needs_intercept = record.needs_intercept.map(Into::into);
        Ok(params)
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SolverRecord {
    Auto,
    Cholesky,
    Qr,
}

impl Digest for SolverRecord {
    fn digest(&self, hasher: &mut Hasher) {
        (*self as u64).digest(hasher);
    }
}

impl From<Solver> for SolverRecord {
    fn from(solver: Solver) -> Self {
        match solver {
            Solver::Auto => Self::Auto,
            Solver::Cholesky => Self::Cholesky,
            Solver::Qr => Self::Qr,
        }
    }
}

impl From<SolverRecord> for Solver {
    fn from(record: SolverRecord) -> Self {
        match record {
            SolverRecord::Auto => Self::Auto,
            SolverRecord::Cholesky => Self::Cholesky,
            SolverRecord::Qr => Self::Qr,
        }
    }
}
