//! What a type needs in order to be saved.

use serde::Serialize;
use serde::de::{DeserializeOwned, Error as _, MapAccess};

use super::check::Checked;
use super::checksum::Digest;
use crate::data::float::Float;

/// A public type that is saved as a record.
pub(super) trait Object: Sized {
    type Record: Serialize + DeserializeOwned + Digest;
    type Format1: DeserializeOwned + Digest + Into<Self::Record>;

    /// What the saved data calls it.
    fn name() -> String;

    fn to_record(&self) -> crate::Result<Self::Record>;

    /// Anyone can make a checksum right, so this checks all that other code relies on.
    fn from_record(record: Self::Record) -> Checked<Self>;

    /// The object that a person means by a file with no keys, if people may write it.
    fn blank() -> Option<Self> {
        None
    }

    /// The object with the value of one key of such a file.
    fn with_key<'de, A: MapAccess<'de>>(
        self,
        key: &str,
        _: &mut A,
    ) -> std::result::Result<Self, A::Error> {
        Err(A::Error::unknown_field(key, &[]))
    }
}

/// The name of a type that is generic over `F`. That of `type_name` may change with the compiler.
pub(super) fn generic_name<F: Float>(name: &str) -> String {
    format!("{name}<f{}>", 8 * size_of::<F>())
}
