//! A saved equation, by itself or as part of a model.

use super::check::{Checked, require};
use super::checksum::record;
use super::number::Number;
use super::object::{Object, generic_name};
use super::params::ParamsRecord;
use crate::data::{
    float::{Float, rounded},
    linear::Linear,
};
use crate::kernel::predict::Term;
use crate::model::{predictor::Predictor, settings::Params};

record! {
    /// `level + Σ (x - anchor) slope`, in the user's units.
    pub(super) struct EquationRecord {
        intercept: Number,
        level: Number,
        anchors: Vec<Number>,
        slopes: Vec<Number>,
    }
}

impl EquationRecord {
    pub fn new(Linear { level, terms }: &Linear, intercept: f64) -> Self {
        Self {
            intercept: Number(intercept),
            level: Number(*level),
            anchors: terms.iter().map(|term| Number(term.anchor)).collect(),
            slopes: terms.iter().map(|term| Number(term.slope)).collect(),
        }
    }

    /// The linear function and its intercept.
    pub fn load<F: Float>(&self, params: &Params, features: usize) -> Checked<(Linear, f64)> {
        require(
            self.slopes.len() == features && self.anchors.len() == features,
            "there must be a slope and an anchor for each feature",
        )?;
        let mut coefficients = self.slopes.iter().chain([&self.intercept]);
        require(
            coefficients.all(|value| rounded::<F>(value.0).is_finite()),
            "coefficients must be finite in the model's float type",
        )?;
        let mut offsets = self.anchors.iter().chain([&self.level, &self.intercept]);
        require(
            params.get_fit_intercept() || offsets.all(|offset| offset.0 == 0.0),
            "without an intercept, the plane must pass through the origin",
        )?;
        let term = |(anchor, slope): (&Number, &Number)| {
            Ok(Term {
                anchor: anchor.finite()?,
                slope: slope.0,
            })
        };
        let terms = self.anchors.iter().zip(&self.slopes).map(term);
        let linear = Linear {
            level: self.level.finite()?,
            terms: terms.collect::<Checked<_>>()?,
        };
        Ok((linear, self.intercept.0))
    }
}

record! {
    pub(super) struct PredictorRecord {
        params: ParamsRecord,
        equation: EquationRecord,
    }
}

impl<F: Float> Object for Predictor<F> {
    type Record = PredictorRecord;
    /// It came with format 2, so no data has this.
    type Format1 = PredictorRecord;

    fn name() -> String {
        generic_name::<F>("Predictor")
    }

    fn to_record(&self) -> crate::Result<PredictorRecord> {
        Ok(PredictorRecord {
            params: self.params.to_record()?,
            equation: EquationRecord::new(&self.linear, self.intercept),
        })
    }

    fn from_record(record: PredictorRecord) -> Checked<Self> {
        let (params, features) = (
            Params::from_record(record.params)?,
            record.equation.slopes.len(),
        );
        params.check((0, features))?;
        let (linear, intercept) = record.equation.load::<F>(&params, features)?;
        Ok(Self::from_parts(params, linear, intercept))
    }
}
