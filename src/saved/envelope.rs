//! What surrounds every record: the format version, the kind of object and a checksum.

use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Object;
use super::check::{Checked, require};
use super::checksum::checksum;

/// The format that this release writes, and the newest that it reads.
const FORMAT: u32 = 1;

/// `format` and `object` are refused as they are read, before a payload of another shape can give a
/// misleading error. They also precede it where keys get sorted, by alphabet or by length.
#[derive(Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(super) struct Envelope<T: Object> {
    format: Format,
    object: Name<T>,
    payload: T::Record,
    checksum: u32,
}

impl<T: Object> Envelope<T> {
    pub fn seal(payload: T::Record) -> Self {
        Self {
            format: Format,
            object: Name(PhantomData),
            checksum: Self::checksum_of(&payload),
            payload,
        }
    }

    pub fn open(self) -> Checked<T> {
        require(
            self.checksum == Self::checksum_of(&self.payload),
            "the checksum must match the contents",
        )?;
        T::from_record(self.payload)
    }

    fn checksum_of(payload: &T::Record) -> u32 {
        checksum(&[&T::name(), payload])
    }
}

struct Format;

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        FORMAT.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            FORMAT => Ok(Self),
            0 => Err(de::Error::custom("ndarray-ols has no format 0")),
            newer => Err(de::Error::custom(format_args!(
                "the data is in format {newer}, newer than the format {FORMAT} that this release \
                 reads: upgrade ndarray-ols"
            ))),
        }
    }
}

struct Name<T>(PhantomData<T>);

impl<T: Object> Serialize for Name<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::name().serialize(serializer)
    }
}

impl<'de, T: Object> Deserialize<'de> for Name<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (found, wanted) = (String::deserialize(deserializer)?, T::name());
        if found == wanted {
            Ok(Self(PhantomData))
        } else {
            Err(de::Error::custom(format_args!(
                "the data holds {found:?}, not {wanted:?}"
            )))
        }
    }
}
