//! Saving and loading with serde.
//!
//! The records in this folder are the file format: the names, order and types of their fields are
//! fixed for each format version. They stand apart from the internal types, which may then change.

mod accumulator;
mod basis;
mod check;
mod checksum;
mod envelope;
mod format1;
mod frame;
mod model;
mod number;
mod object;
mod params;
mod predictor;
mod route;
mod serde_impls;
mod solution;
mod target;
#[cfg(test)]
mod tests;
