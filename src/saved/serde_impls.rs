//! `Serialize` and `Deserialize` for the public types.

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::envelope::{Envelope, open};
use super::object::Object;
use crate::data::float::Float;
use crate::model::{
    fitted::LinearRegression, multi::MultiRegression, predictor::Predictor, settings::Params,
};
use crate::series::accumulator::Accumulator;

macro_rules! impl_serde {
    ($($object:ident $(<$float:ident>)?),*) => {$(
        /// Needs the feature `serde`. The data has a format version and a checksum.
        impl<$($float: Float)?> Serialize for $object<$($float)?> {
            fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                let record = self.to_record().map_err(ser::Error::custom)?;
                Envelope::<Self>::seal(record).serialize(serializer)
            }
        }

        /// Needs the feature `serde`. Data that is damaged, newer or of another type is an error.
        impl<'de, $($float: Float)?> Deserialize<'de> for $object<$($float)?> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                open(deserializer)
            }
        }
    )*};
}

impl_serde!(
    Params,
    LinearRegression<F>,
    Predictor<F>,
    MultiRegression<F>,
    Accumulator<F>
);
