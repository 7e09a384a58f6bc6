//! What surrounds every record: the format version, the kind of object and a checksum.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::check::{Checked, require};
use super::checksum::{Digest, checksum};
use super::object::Object;

/// The format that this release writes, and the newest that it reads.
const FORMAT: u32 = 2;
const KEYS: [&str; 4] = ["format", "object", "record", "checksum"];

/// `format` and `object` are refused as they are read, before a record of another shape can give a
/// misleading error. They also precede it where keys get sorted, by alphabet or by length.
#[derive(Serialize)]
#[serde(bound = "")]
pub(super) struct Envelope<T: Object> {
    format: u32,
    object: String,
    record: T::Record,
    checksum: u32,
}

impl<T: Object> Envelope<T> {
    pub fn seal(record: T::Record) -> Self {
        Self {
            format: FORMAT,
            object: T::name(),
            checksum: checksum(&[&T::name(), &record]),
            record,
        }
    }
}

/// Each format has a key of its own for its record, which can so be read before its version is.
enum Contents<T: Object> {
    Format1(T::Format1),
    Current(T::Record),
}

impl<T: Object> Contents<T> {
    fn open(self, format: u32, expected: u32) -> Checked<T> {
        let (own_format, record): (u32, &dyn Digest) = match &self {
            Self::Format1(record) => (1, record),
            Self::Current(record) => (FORMAT, record),
        };
        require(
            format == own_format,
            "the record must be of the format that is named",
        )?;
        require(
            expected == checksum(&[&T::name(), record]),
            "the checksum must match the contents",
        )?;
        T::from_record(match self {
            Self::Format1(record) => record.into(),
            Self::Current(record) => record,
        })
    }
}

pub(super) fn open<'de, T: Object, D: Deserializer<'de>>(
    deserializer: D,
) -> std::result::Result<T, D::Error> {
    deserializer.deserialize_struct("Envelope", &KEYS, Opener(PhantomData))
}

struct Opener<T>(PhantomData<T>);

impl<'de, T: Object> Visitor<'de> for Opener<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a saved {}", T::name())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> std::result::Result<T, A::Error> {
        fn next<'de, V: Deserialize<'de>, A: SeqAccess<'de>>(
            fields: &mut A,
            key: &'static str,
        ) -> std::result::Result<V, A::Error> {
            fields
                .next_element()?
                .ok_or_else(|| A::Error::missing_field(key))
        }
        let format = known_format(next(&mut fields, "format")?)?;
        check_name::<T, _>(next(&mut fields, "object")?)?;
        let contents = match format {
            1 => Contents::Format1(next(&mut fields, "payload")?),
            _ => Contents::Current(next(&mut fields, "record")?),
        };
        contents
            .open(format, next(&mut fields, "checksum")?)
            .map_err(A::Error::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> std::result::Result<T, A::Error> {
        let (mut format, mut object, mut contents, mut checksum) = (None, None, None, None);
        // It is there for as long as the keys could be those of a file that a person wrote.
        let (mut plain, mut is_plain) = (T::blank(), false);
        while let Some(key) = fields.next_key::<String>()? {
            match (&key[..], plain.take()) {
                ("format", _) if !is_plain => format = Some(known_format(fields.next_value()?)?),
                ("object", _) if !is_plain => {
                    object = Some(check_name::<T, _>(fields.next_value()?)?)
                }
                ("payload", _) if !is_plain => {
                    contents = Some(Contents::Format1(fields.next_value()?))
                }
                ("record", _) if !is_plain => {
                    contents = Some(Contents::Current(fields.next_value()?))
                }
                ("checksum", _) if !is_plain => checksum = Some(fields.next_value()?),
                (key, Some(so_far)) => {
                    (plain, is_plain) = (Some(so_far.with_key(key, &mut fields)?), true)
                }
                (key, None) => return Err(A::Error::unknown_field(key, &KEYS)),
            }
        }
        if let Some(written) = plain {
            return Ok(written);
        }
        let missing = A::Error::missing_field;
        let format = format.ok_or_else(|| missing("format"))?;
        object.ok_or_else(|| missing("object"))?;
        (contents.ok_or_else(|| missing("record"))?)
            .open(format, checksum.ok_or_else(|| missing("checksum"))?)
            .map_err(A::Error::custom)
    }
}

fn known_format<E: serde::de::Error>(format: u32) -> std::result::Result<u32, E> {
    match format {
        0 => Err(E::custom("ndarray-ols has no format 0")),
        1..=FORMAT => Ok(format),
        newer => Err(E::custom(format_args!(
            "the data is in format {newer}, newer than the format {FORMAT} that this release \
             reads: upgrade ndarray-ols"
        ))),
    }
}

fn check_name<T: Object, E: serde::de::Error>(found: String) -> std::result::Result<(), E> {
    match T::name() {
        wanted if found == wanted => Ok(()),
        wanted => Err(E::custom(format_args!(
            "the data holds {found:?}, not {wanted:?}"
        ))),
    }
}
