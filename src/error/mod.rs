//! The one error type, and the pieces of its messages.

#[cfg(feature = "io")]
mod file;
mod kinds;
mod remedy;
mod text;

#[cfg(feature = "io")]
pub use file::{FieldProblem, LineProblem};
#[cfg(feature = "io")]
pub(crate) use file::{MAX_COLUMNS, MAX_FIELD_BYTES, MAX_HEAD_BYTES, MAX_LINE_BYTES};
pub use kinds::{Error, Input, Quantity, Result};
pub use remedy::Remedy;
#[cfg(feature = "io")]
pub(crate) use text::excerpt;
pub(crate) use text::{listing, printable};
