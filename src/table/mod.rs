//! Named columns in memory.

pub(crate) mod columns;
pub(crate) mod names;
pub(crate) mod read;
