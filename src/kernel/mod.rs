//! The loops that touch every value, and the threads that share them.
//!
//! Each loop is written once, for vectors of any width, and the widest that the CPU has is chosen at
//! run time. The lanes of a vector always hold different rows, so narrow data fills them as well as
//! wide data does.

pub(crate) mod append_rows;
pub(crate) mod block;
pub(crate) mod double;
pub(crate) mod gram;
pub(crate) mod helpers;
pub(crate) mod lanes;
pub(crate) mod load;
pub(crate) mod pooling;
pub(crate) mod predict;
pub(crate) mod prefetch;
pub(crate) mod read;
pub(crate) mod residual;
pub(crate) mod separate_rows;
pub(crate) mod source;
pub(crate) mod squares;
pub(crate) mod strided;
pub(crate) mod threads;
#[cfg(target_arch = "x86_64")]
pub(crate) mod transpose;
pub(crate) mod tuning;
pub(crate) mod values;
pub(crate) mod whiten;
