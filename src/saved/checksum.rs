//! A CRC-32 of a record's values, not of their spelling: it is the same in every serde format.
//!
//! `std::hash::Hash` would not do: its bytes vary with the platform and the compiler.

pub(super) trait Digest {
    fn digest(&self, hasher: &mut crc32fast::Hasher);
}

pub(super) fn checksum(values: &[&dyn Digest]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    values.iter().for_each(|value| value.digest(&mut hasher));
    hasher.finalize()
}

/// Declares a record, so that no field can be left out of the checksum.
macro_rules! record {
    ($(#[$doc:meta])* $vis:vis struct $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
    }) => {
        $(#[$doc])*
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        $vis struct $name {
            $($(#[$field_doc])* pub(super) $field: $type,)*
        }

        impl $crate::saved::checksum::Digest for $name {
            fn digest(&self, hasher: &mut crc32fast::Hasher) {
                $($crate::saved::checksum::Digest::digest(&self.$field, hasher);)*
            }
        }
    };
}
pub(super) use record;

impl Digest for u64 {
    fn digest(&self, hasher: &mut crc32fast::Hasher) {
        hasher.update(&self.to_le_bytes());
    }
}

impl Digest for usize {
    fn digest(&self, hasher: &mut crc32fast::Hasher) {
        (*self as u64).digest(hasher);
    }
}

impl Digest for bool {
    fn digest(&self, hasher: &mut crc32fast::Hasher) {
        u64::from(*self).digest(hasher);
    }
}

impl Digest for String {
    fn digest(&self, hasher: &mut crc32fast::Hasher) {
        self.len().digest(hasher);
        hasher.update(self.as_bytes());
    }
}

impl<T: Digest> Digest for Option<T> {
    fn digest(&self, hasher: &mut crc32fast::Hasher) {
        self.is_some().digest(hasher);
        self.iter().for_each(|value| value.digest(hasher));
    }
}

impl<T: Digest> Digest for Vec<T> {
    fn digest(&self, hasher: &mut crc32fast::Hasher) {
        self.len().digest(hasher);
        self.iter().for_each(|value| value.digest(hasher));
    }
}
