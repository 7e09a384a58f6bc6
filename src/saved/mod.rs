//! Saving and loading with serde.
//!
//! The records in this module are the file format: the names, order and types of their fields are
//! fixed for each format version. They stand apart from the internal types, which may then change.

mod accumulator;
mod basis;
mod check;
mod checksum;
mod envelope;
mod format1;
mod frame;
mod model;
mod number;
mod params;
mod solution;
mod target;
#[cfg(test)]
mod tests;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use crate::{Accumulator, Float, LinearRegression, MultiRegression, Params};
use check::Checked;
use checksum::Digest;
use envelope::Envelope;

/// A public type that is saved as a record.
trait Object: Sized {
    type Record: Serialize + DeserializeOwned + Digest;
    type Format1: DeserializeOwned + Digest + Into<Self::Record>;

    /// What the saved data calls it.
    fn name() -> String;

    fn to_record(&self) -> crate::Result<Self::Record>;

    /// Anyone can make a checksum right, so this checks all that other code relies on.
    fn from_record(record: Self::Record) -> Checked<Self>;
}

/// The name of a type that is generic over `F`. That of `type_name` may change with the compiler.
fn generic_name<F: Float>(name: &str) -> String {
    format!("{name}<f{}>", 8 * size_of::<F>())
}

macro_rules! impl_serde {
    ($($object:ident $(<$float:ident>)?),*) => {$(
        /// Needs the feature `serde`. The data has a format version and a checksum.
        impl<$($float: Float)?> Serialize for $object<$($float)?> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let record = self.to_record().map_err(ser::Error::custom)?;
                Envelope::<Self>::seal(record).serialize(serializer)
            }
        }

        /// Needs the feature `serde`. Data that is damaged, newer or of another type is an error.
        impl<'de, $($float: Float)?> Deserialize<'de> for $object<$($float)?> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                envelope::open(deserializer)
            }
        }
    )*};
}

impl_serde!(
    Params,
    LinearRegression<F>,
    MultiRegression<F>,
    Accumulator<F>
);
