//! What surrounds every record: the format version, the kind of object and a checksum.

use std::fmt;
use std::marker::PhantomData;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Object;
use super::check::{Checked, require};
use super::checksum::checksum;

/// The format of an object whose target has no name, which older releases can then read too.
const UNNAMED_FORMAT: u32 = 1;
/// The newest format that this release reads. It adds the name of the target.
const FORMAT: u32 = 2;

/// `format` and `object` are refused as they are read, before a payload of another shape can give a
/// misleading error. They also precede it where keys get sorted, by alphabet or by length.
#[derive(Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
pub(super) struct Envelope<T: Object> {
    format: Format,
    object: Name<T>,
    payload: T::Record,
    checksum: u32,
    /// Outside the payload, whose fields a positional format cannot skip.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    target_name: Option<String>,
}

impl<T: Object> Envelope<T> {
    pub fn seal(mut payload: T::Record) -> Self {
        let target_name = T::params(&mut payload).target_name().clone();
        Self {
            format: Format::holding(&target_name),
            object: Name(PhantomData),
            checksum: Self::checksum_of(&payload),
            payload,
            target_name,
        }
    }

    pub fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = &["format", "object", "payload", "checksum", "target_name"];
        deserializer.deserialize_struct("Envelope", fields, AnyFormat(PhantomData))
    }

    pub fn open(mut self) -> Checked<T> {
        require(
            self.format == Format::holding(&self.target_name),
            "format 2, and no other, must name the target",
        )?;
        *T::params(&mut self.payload).target_name() = self.target_name;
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

/// Reads as many fields as the format has. The derived code would read past a positional format 1.
struct AnyFormat<T>(PhantomData<T>);

impl<'de, T: Object> de::Visitor<'de> for AnyFormat<T> {
    type Value = Envelope<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a saved {}", T::name())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Envelope::deserialize(de::value::MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let format = next(&mut fields, "format")?;
        Ok(Envelope {
            object: next(&mut fields, "object")?,
            payload: next(&mut fields, "payload")?,
            checksum: next(&mut fields, "checksum")?,
            target_name: match format {
                Format(UNNAMED_FORMAT) => None,
                _ => next(&mut fields, "target_name")?,
            },
            format,
        })
    }
}

fn next<'de, A: de::SeqAccess<'de>, V: Deserialize<'de>>(
    fields: &mut A,
    name: &'static str,
) -> Result<V, A::Error> {
    (fields.next_element()?).ok_or_else(|| de::Error::missing_field(name))
}

#[derive(PartialEq)]
struct Format(u32);

impl Format {
    fn holding(target_name: &Option<String>) -> Self {
        Self(target_name.as_ref().map_or(UNNAMED_FORMAT, |_| FORMAT))
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            version @ UNNAMED_FORMAT..=FORMAT => Ok(Self(version)),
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
