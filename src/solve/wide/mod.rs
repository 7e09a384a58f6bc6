//! Fits with more features than rows, in `O(n²p)` time and `O(np)` memory.

pub(crate) mod centred;
pub(crate) mod centring;
pub(crate) mod dual;
pub(crate) mod dual_ridge;
