//! Small dense matrices and their factorisations, and the memory and instruction set under them.
//!
//! Only `lapack.rs` and `faer.rs` name those libraries. They offer the same functions, and a build has
//! one of the two.

pub(crate) mod arch;
#[cfg_attr(not(feature = "lapack"), path = "faer.rs")]
pub(crate) mod lapack;
pub(crate) mod matrix;
pub(crate) mod memory;
pub(crate) mod scaling;
