//! A saved accumulator: its factors, and none of its rows.

use super::check::{Checked, require};
use super::checksum::record;
use super::frame::{FrameRecord, MAGNITUDES, load_spacings};
use super::number::{Number, numbers, pack_triangle, unpack_triangle};
use super::object::{Object, generic_name};
use super::params::ParamsRecord;
use super::route::RouteRecord;
use crate::data::float::Float;
use crate::factor::triangle::Factor;
use crate::model::settings::Params;
use crate::series::accumulator::Accumulator;

record! {
    pub(super) struct AccumulatorRecord {
        params: ParamsRecord,
        features: usize,
        /// For each column, or none if all are of the accumulator's float type.
        spacings: Vec<Number>,
        has_weightless_rows: bool,
        /// Rows that were dropped for a missing value.
        n_dropped: usize,
        /// The whole counter: one factor would make a chain of merges of frequent checkpoints.
        factors: Vec<FactorRecord>,
    }
}

record! {
    pub(super) struct FactorRecord {
        /// Its place in the counter.
        level: usize,
        route: RouteRecord,
        frame: FrameRecord,
        triangle: Vec<Number>,
    }
}

impl<F: Float> Object for Accumulator<F> {
    type Record = AccumulatorRecord;
    type Format1 = super::format1::AccumulatorRecord;

    fn name() -> String {
        generic_name::<F>("Accumulator")
    }

    fn to_record(&self) -> crate::Result<AccumulatorRecord> {
        let mut stream = self.stream.clone();
        stream.check()?;
        stream.compact()?;
        let record = |(level, factor): (usize, &Option<Factor>)| {
            let Factor { frame, r, route } = factor.as_ref()?;
            Some(FactorRecord {
                level,
                route: (*route).into(),
                frame: FrameRecord::new(frame, 0..r.cols()),
                triangle: pack_triangle(r),
            })
        };
        Ok(AccumulatorRecord {
            params: stream.params.to_record()?,
            features: stream.features,
            has_weightless_rows: stream.has_weightless_rows,
            n_dropped: stream.n_dropped,
            spacings: numbers(&stream.spacings),
            factors: stream
                .levels
                .iter()
                .enumerate()
                .filter_map(record)
                .collect(),
        })
    }

    fn from_record(record: AccumulatorRecord) -> Checked<Self> {
        let mut accumulator = Params::from_record(record.params)?.accumulator(record.features);
        let stream = &mut accumulator.stream;
        stream.check()?;
        (stream.has_weightless_rows, stream.n_dropped) =
            (record.has_weightless_rows, record.n_dropped);
        stream.spacings = load_spacings(&record.spacings, record.features + 1)?;
        for factor in record.factors {
            require(
                (stream.levels.len()..u64::BITS as usize).contains(&factor.level),
                "the levels of the counter must rise, and be below 64",
            )?;
            stream.levels.resize(factor.level, None);
            stream
                .levels
                .push(Some(factor.load::<F>(&stream.params, record.features)?));
        }
        Ok(accumulator)
    }
}

impl FactorRecord {
    fn load<F: Float>(self, params: &Params, features: usize) -> Checked<Factor> {
        let factor = Factor {
            route: self.route.into(),
            frame: self.frame.load::<F>(params, features, 1)?,
            r: unpack_triangle(&self.triangle, features + 1)?,
        };
        let is_in_range = |(j, norm)| factor.frame.raw_norm(j, norm) <= *MAGNITUDES.end();
        require(
            factor.norms().into_iter().enumerate().all(is_in_range),
            "the norm of each column must be in range",
        )?;
        Ok(factor)
    }
}
