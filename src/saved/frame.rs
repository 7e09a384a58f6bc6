//! A saved frame: the row count, the weights, and the units and origin of each column.

use std::ops::RangeInclusive;

use super::check::{Checked, require};
use super::checksum::record;
use super::number::Number;
use crate::data::float::{Float, epsilon};
use crate::factor::frame::Frame;
use crate::kernel::block::Affine;
use crate::linalg::scaling::{exponent, power_of_two};
use crate::model::settings::Params;

/// Counts up to this are exact in `f64`, and leave room to add many together.
const MAX_ROWS: u64 = 1 << f64::MANTISSA_DIGITS;

/// A frame's scales keep its weight and norms far inside this, so that their squares are in range.
pub(super) const MAGNITUDES: RangeInclusive<f64> = 1e-140..=1e140;

record! {
    pub(super) struct FrameRecord {
        rows: usize,
        root_scale: Number,
        weight: Number,
        heaviest: Number,
        log_weight: Number,
        /// The features, and then the targets.
        columns: Vec<ColumnRecord>,
    }
}

record! {
    pub(super) struct ColumnRecord {
        scale: Number,
        origin: Number,
        shift: Number,
    }
}

impl FrameRecord {
    /// The frame with only these columns.
    pub fn new(frame: &Frame, columns: impl Iterator<Item = usize>) -> Self {
        let column = |j: usize| ColumnRecord {
            scale: Number(frame.maps[j].scale),
            origin: Number(frame.maps[j].origin),
            shift: Number(frame.shifts[j]),
        };
        Self {
            rows: frame.rows,
            root_scale: Number(frame.root_scale),
            weight: Number(frame.weight),
            heaviest: Number(frame.heaviest),
            log_weight: Number(frame.log_weight),
            columns: columns.map(column).collect(),
        }
    }

    pub fn load<F: Float>(
        self,
        params: &Params,
        features: usize,
        targets: usize,
    ) -> Checked<Frame> {
        require(
            features.checked_add(targets) == Some(self.columns.len()),
            "there must be a column for each feature and target",
        )?;
        require(
            (1..=MAX_ROWS).contains(&(self.rows as u64)),
            "the number of rows must be from 1 to 2^53",
        )?;
        require(
            MAGNITUDES.contains(&self.weight.0),
            "the total weight must be positive and in range",
        )?;
        let is_centred = params.get_fit_intercept();
        let (mut maps, mut shifts) = (Vec::new(), Vec::new());
        for column in self.columns {
            let (origin, shift) = (column.origin.finite()?, column.shift.finite()?);
            require(
                is_centred || (origin == 0.0 && shift == 0.0),
                "without an intercept, every origin must be zero",
            )?;
            maps.push(Affine {
                scale: scale(column.scale)?,
                origin,
            });
            shifts.push(shift);
        }
        Ok(Frame {
            is_centred,
            features,
            epsilon: epsilon::<F>(),
            spacings: Vec::new(),
            maps,
            shifts,
            root_scale: scale(self.root_scale)?,
            weight: self.weight.0,
            heaviest: self.heaviest.size()?,
            rows: self.rows,
            log_weight: self.log_weight.finite()?,
        })
    }
}

pub(super) fn load_spacings(spacings: &[Number], columns: usize) -> Checked<Vec<f64>> {
    require(
        [0, columns].contains(&spacings.len())
            && spacings.iter().all(|it| (0.0..1.0).contains(&it.0)),
        "there must be no spacings, or one from 0 to 1 for each column",
    )?;
    Ok(spacings.iter().map(|spacing| spacing.0).collect())
}

fn scale(Number(scale): Number) -> Checked<f64> {
    require(
        scale == power_of_two(exponent(scale)),
        "a scale must be a power of two, and in range",
    )?;
    Ok(scale)
}
