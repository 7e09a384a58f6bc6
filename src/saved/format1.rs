//! The records of format 1, where they differ from today's, and the way from them to today's.

use super::basis::BasisRecord;
use super::checksum::record;
use super::frame::FrameRecord;
use super::number::Number;
use super::params::SolverRecord;
use super::target::TargetRecord;
use super::{accumulator, model, params, solution};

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
    }
}

impl From<ParamsRecord> for params::ParamsRecord {
    fn from(old: ParamsRecord) -> Self {
        Self {
            fit_intercept: old.fit_intercept,
            normalize: old.normalize,
            copy_x: old.copy_x,
            solver: old.solver,
            ridge: old.ridge,
            positive: old.positive,
            n_jobs: old.n_jobs,
            feature_names: old.feature_names,
            target_name: old.target_name,
            needs_intercept: None,
        }
    }
}

record! {
    pub(super) struct AccumulatorRecord {
        params: ParamsRecord,
        features: usize,
        has_dropped_rows: bool,
        levels: Vec<Option<FactorRecord>>,
    }
}

record! {
    pub(super) struct FactorRecord {
        frame: FrameRecord,
        triangle: Vec<Number>,
    }
}

impl From<AccumulatorRecord> for accumulator::AccumulatorRecord {
    fn from(old: AccumulatorRecord) -> Self {
        let factor = |(level, factor): (usize, Option<FactorRecord>)| {
            let FactorRecord { frame, triangle } = factor?;
            Some(accumulator::FactorRecord {
                level,
                frame,
                triangle,
            })
        };
        Self {
            params: old.params.into(),
            features: old.features,
            spacings: Vec::new(),
            has_dropped_rows: old.has_dropped_rows,
            factors: old
                .levels
                .into_iter()
                .enumerate()
                .filter_map(factor)
                .collect(),
        }
    }
}

record! {
    pub(super) struct ModelsRecord {
        params: ParamsRecord,
        features: usize,
        solutions: Vec<SolutionRecord>,
    }
}

record! {
    pub(super) struct SolutionRecord {
        frame: FrameRecord,
        norms: Vec<Number>,
        penalties: Option<Vec<Number>>,
        rank: usize,
        solver: SolverRecord,
        passes: usize,
        condition: Number,
        basis: Option<BasisRecord>,
        targets: Vec<TargetRecord>,
    }
}

impl From<ModelsRecord> for model::ModelsRecord {
    fn from(old: ModelsRecord) -> Self {
        let solution = |old: SolutionRecord| solution::SolutionRecord {
            frame: old.frame,
            spacings: Vec::new(),
            norms: old.norms,
            penalties: old.penalties,
            rank: old.rank,
            solver: old.solver,
            passes: old.passes,
            condition: old.condition,
            basis: old.basis,
            targets: old.targets,
        };
        Self {
            params: old.params.into(),
            features: old.features,
            solutions: old.solutions.into_iter().map(solution).collect(),
        }
    }
}
