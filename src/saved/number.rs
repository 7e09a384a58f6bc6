//! Floats that keep every bit in any format, alone and in matrices.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::check::{Checked, require};
use super::checksum::Digest;
use crate::linalg::matrix::Matrix;

/// Text keeps neither the sign nor the payload of a NaN, so all count as this one in the checksum.
const NAN_BITS: u64 = 0x7ff8 << 48;

/// A string in human-readable formats, whose own numbers may lose a last bit or lack infinity.
#[derive(Clone, Copy)]
pub(super) struct Number(pub f64);

impl Number {
    pub fn finite(self) -> Checked<f64> {
        require(
            self.0.is_finite(),
            "means, factors and coefficients must be finite",
        )?;
        Ok(self.0)
    }

    /// The value of a norm, a weight or a penalty.
    pub fn size(self) -> Checked<f64> {
        require(
            self.0 >= 0.0 && self.0.is_finite(),
            "norms, weights and penalties must be finite, and zero or more",
        )?;
        Ok(self.0)
    }

    /// The value of a measure of error, which may have overflowed or be undefined.
    pub fn error(self) -> Checked<f64> {
        require(
            self.0 >= 0.0 || self.0.is_nan(),
            "a measure of error must not be negative",
        )?;
        Ok(self.0)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            // Unlike `Display`, `Debug` takes an exponent in place of hundreds of zeros.
            serializer.collect_str(&format_args!("{:?}", self.0))
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(TextOrFloat)
        } else {
            f64::deserialize(deserializer).map(Self)
        }
    }
}

/// Inside a tagged or flattened type, serde calls every format human-readable, also one that saved
/// a float as a float.
struct TextOrFloat;

impl de::Visitor<'_> for TextOrFloat {
    type Value = Number;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a number, or its text")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Number, E> {
        text.parse().map(Number).map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> std::result::Result<Number, E> {
        Ok(Number(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> std::result::Result<Number, E> {
        Ok(Number(value as f64))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> std::result::Result<Number, E> {
        Ok(Number(value as f64))
    }
}

impl Digest for Number {
    fn digest(&self, hasher: &mut crc32fast::Hasher) {
        let bits = if self.0.is_nan() {
            NAN_BITS
        } else {
            self.0.to_bits()
        };
        bits.digest(hasher);
    }
}

pub(super) fn numbers(values: &[f64]) -> Vec<Number> {
    values.iter().copied().map(Number).collect()
}

/// The upper triangle of a square matrix, column by column.
pub(super) fn pack_triangle(r: &Matrix) -> Vec<Number> {
    debug_assert!(r.rows() == r.cols() && r.is_upper_triangular(r.cols()));
    let entries = (0..r.cols()).flat_map(|j| &r.col(j)[..=j]);
    entries.copied().map(Number).collect()
}

pub(super) fn unpack_triangle(entries: &[Number], side: usize) -> Checked<Matrix> {
    check_entries(entries, side.checked_mul(side + 1).map(|cells| cells / 2))?;
    Ok(Matrix::from_fn(side, side, |i, j| {
        if i <= j {
            entries[j * (j + 1) / 2 + i].0
        } else {
            0.0
        }
    }))
}

pub(super) fn unpack_matrix(entries: &[Number], rows: usize, cols: usize) -> Checked<Matrix> {
    check_entries(entries, rows.checked_mul(cols))?;
    Ok(Matrix::from_fn(rows, cols, |i, j| entries[j * rows + i].0))
}

/// It comes before any allocation, so a claimed shape takes no more memory than the data backs.
fn check_entries(entries: &[Number], count: Option<usize>) -> Checked<()> {
    require(
        count == Some(entries.len()),
        "a matrix must have as many entries as its shape",
    )?;
    entries
        .iter()
        .try_for_each(|entry| entry.finite().map(drop))
}
