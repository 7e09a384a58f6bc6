//! Features that depend on each other: how they are found, and which of the many equally good fits
//! is chosen.

pub(crate) mod dependence;
pub(crate) mod exchange;
pub(crate) mod least_norm;
pub(crate) mod rank;
