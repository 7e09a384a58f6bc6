//! What is timed, and on which data. The criterion benches and the peer comparison share both.

pub mod cells;
pub mod data;
pub mod inputs;
pub mod streams;
