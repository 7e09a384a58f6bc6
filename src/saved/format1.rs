//! The records of format 1, where they differ from today's, and the way from them to today's.

use super::basis::BasisRecord;
use super::checksum::record;
use super::frame::FrameRecord;
use super::number::Number;
use super::params::{PenaltyRecord, SolverRecord};
use super::predictor::EquationRecord;
use super::route::RouteRecord;
use super::target::DoubleRecord;
use super::{accumulator, model, params, solution, target};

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
            penalty: PenaltyRecord {
                ridge: old.ridge,
                positive: old.positive,
            },
            skip_missing: false,
            n_jobs: old.n_jobs,
            feature_names: old.feature_names,
            target_name: old.target_name,
            needs_intercept: None,
            spans_intercept: false,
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
                route: RouteRecord::Qr,
                frame,
                triangle,
            })
        };
        Self {
            params: old.params.into(),
            features: old.features,
            spacings: Vec::new(),
            has_weightless_rows: old.has_dropped_rows,
            n_dropped: 0,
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

record! {
    pub(super) struct TargetRecord {
        intercept: Number,
        level: Number,
        anchors: Vec<Number>,
        slopes: Vec<Number>,
        plane_level: DoubleRecord,
        plane_slopes: Vec<DoubleRecord>,
        rss: Number,
        error_bound: Number,
        needs_refinement: bool,
        refinement_steps: usize,
    }
}

impl From<TargetRecord> for target::TargetRecord {
    fn from(old: TargetRecord) -> Self {
        let TargetRecord {
            intercept,
            level,
            anchors,
            slopes,
            ..
        } = old;
        Self {
            equation: EquationRecord {
                intercept,
                level,
                anchors,
                slopes,
            },
            plane_level: old.plane_level,
            plane_slopes: old.plane_slopes,
            rss: old.rss,
            error_bound: old.error_bound,
            refinement_steps: old.refinement_steps,
        }
    }
}

impl From<ModelsRecord> for model::ModelsRecord {
    fn from(old: ModelsRecord) -> Self {
        let intercepts = usize::from(old.params.fit_intercept);
        let solution = |old: SolutionRecord| solution::SolutionRecord {
            df_resid: old
                .frame
                .rows
                .saturating_sub(intercepts)
                .saturating_sub(old.rank),
            frame: old.frame,
            spacings: Vec::new(),
            norms: old.norms,
            rank: old.rank,
            n_dropped: 0,
            route: if old.solver == SolverRecord::Cholesky {
                RouteRecord::Cholesky
            } else {
                RouteRecord::Qr
            },
            passes: old.passes,
            condition: old.condition,
            basis: old.basis,
            targets: old.targets.into_iter().map(Into::into).collect(),
        };
        Self {
            params: old.params.into(),
            features: old.features,
            solutions: old.solutions.into_iter().map(solution).collect(),
        }
    }
}
