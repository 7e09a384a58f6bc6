//! Saved settings.

use serde::de::{Error as _, MapAccess};
use serde::{Deserialize, Serialize};

use super::check::Checked;
use super::checksum::{Digest, record};
use super::number::Number;
use super::object::Object;
use crate::model::settings::{Coding, Params};
use crate::solve::problem::Solver;

record! {
    pub(super) struct ParamsRecord {
        fit_intercept: bool,
        normalize: bool,
        copy_x: bool,
        solver: SolverRecord,
        penalty: PenaltyRecord,
        skip_missing: bool,
        n_jobs: Option<usize>,
        feature_names: Option<Vec<String>>,
        target_name: Option<String>,
        /// A categorical column whose first level the intercept stands for.
        needs_intercept: Option<String>,
        /// Whether the indicators of a categorical column stand for the intercept.
        spans_intercept: bool,
    }
}

record! {
    pub(super) struct PenaltyRecord {
        ridge: Number,
        positive: bool,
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
            penalty: PenaltyRecord {
                ridge: Number(self.get_ridge()),
                positive: self.get_positive(),
            },
            skip_missing: self.get_skip_missing(),
            n_jobs: self.get_n_jobs(),
            feature_names: self.get_feature_names().map(<[String]>::to_vec),
            target_name: self.get_target_name().map(str::to_owned),
            needs_intercept: match &self.coding {
                Coding::NeedsIntercept(column) => Some(column.to_string()),
                _ => None,
            },
            spans_intercept: self.coding == Coding::SpansIntercept,
        })
    }

    /// As in the builder, settings are checked when they meet data.
    fn from_record(record: ParamsRecord) -> Checked<Self> {
        let mut params = Self::default()
            .fit_intercept(record.fit_intercept)
            .normalize(record.normalize)
            .copy_x(record.copy_x)
            .solver(record.solver.into())
            .ridge(record.penalty.ridge.0)
            .positive(record.penalty.positive)
            .skip_missing(record.skip_missing);
        if let Some(n_jobs) = record.n_jobs {
            params = params.n_jobs(n_jobs);
        }
        if let Some(names) = record.feature_names {
            params = params.feature_names(names);
        }
        if let Some(name) = record.target_name {
            params = params.target_name(name);
        }
        params.coding = match record.needs_intercept {
            Some(column) => Coding::NeedsIntercept(column.into()),
            None if record.spans_intercept => Coding::SpansIntercept,
            None => Coding::Unknown,
        };
        Ok(params)
    }

    fn blank() -> Option<Self> {
        Some(Self::default())
    }

    /// The keys are the names of the setters.
    fn with_key<'de, A: MapAccess<'de>>(
        self,
        key: &str,
        values: &mut A,
    ) -> std::result::Result<Self, A::Error> {
        const KEYS: [&str; 10] = [
            "fit_intercept",
            "normalize",
            "copy_x",
            "solver",
            "ridge",
            "positive",
            "skip_missing",
            "n_jobs",
            "feature_names",
            "target_name",
        ];
        Ok(match key {
            "fit_intercept" => self.fit_intercept(values.next_value()?),
            "normalize" => self.normalize(values.next_value()?),
            "copy_x" => self.copy_x(values.next_value()?),
            "solver" => self.solver(values.next_value::<SolverRecord>()?.into()),
            "ridge" => self.ridge(values.next_value::<Number>()?.0),
            "positive" => self.positive(values.next_value()?),
            "skip_missing" => self.skip_missing(values.next_value()?),
            "n_jobs" => values
                .next_value::<Option<usize>>()?
                .into_iter()
                .fold(self, Self::n_jobs),
            "feature_names" => values
                .next_value::<Option<Vec<String>>>()?
                .into_iter()
                .fold(self, Self::feature_names),
            "target_name" => values
                .next_value::<Option<String>>()?
                .into_iter()
                .fold(self, Self::target_name),
            _ => return Err(A::Error::unknown_field(key, &KEYS)),
        })
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SolverRecord {
    #[serde(alias = "Auto")]
    Auto,
    #[serde(alias = "Cholesky")]
    Cholesky,
    #[serde(alias = "Qr", alias = "QR")]
    Qr,
}

impl Digest for SolverRecord {
    fn digest(&self, hasher: &mut crc32fast::Hasher) {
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
