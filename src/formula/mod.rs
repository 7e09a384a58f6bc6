//! From the columns of a table to the features and the target of a fit.

pub(crate) mod accumulate;
pub(crate) mod encoder;
pub(crate) mod levels;
pub(crate) mod selection;
