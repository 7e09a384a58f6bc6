//! Accumulators and models as a column of bytes.

use std::sync::Arc;

use datafusion::arrow::array::{Array, ArrayRef, LargeBinaryArray};
use datafusion::arrow::datatypes::DataType;
use datafusion::common::cast::as_large_binary_array;
use datafusion::common::{Result, exec_datafusion_err};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// With 64-bit offsets, since the groups of one partition can pass 2 GB.
pub(crate) const DATA_TYPE: DataType = DataType::LargeBinary;

pub(crate) fn save<T: Serialize>(
    objects: impl Iterator<Item = Result<Option<T>>>,
) -> Result<ArrayRef> {
    let to_bytes = |object: T| {
        postcard::to_extend(&object, Vec::new())
            .map_err(|error| exec_datafusion_err!("cannot save a least-squares fit: {error}"))
    };
    let column: Result<LargeBinaryArray> = objects
        .map(|object| object?.map(to_bytes).transpose())
        .collect();
    Ok(Arc::new(column?))
}

pub(crate) fn load<T: DeserializeOwned>(
    column: &dyn Array,
) -> Result<impl Iterator<Item = Result<Option<T>>>> {
    let from_bytes = |bytes| {
        postcard::from_bytes(bytes).map_err(|_| {
            exec_datafusion_err!(
                "cannot load a least-squares fit: the bytes are damaged, of another kind, or from a newer version"
            )
        })
    };
    let cells = as_large_binary_array(column)?.iter();
    Ok(cells.map(move |cell| cell.map(from_bytes).transpose()))
}
