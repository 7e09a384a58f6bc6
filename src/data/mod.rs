//! The door through which all rows come.
//!
//! Whatever the user holds becomes a *design*: features, targets and weights that can be read a block of
//! rows at a time. Nothing past this folder knows what kind of container they came in, so each verb,
//! weight and statistic is written once.

pub(crate) mod check;
pub(crate) mod columns;
pub(crate) mod design;
pub(crate) mod float;
pub(crate) mod inputs;
pub(crate) mod linear;
pub(crate) mod missing;
pub(crate) mod origin;
pub(crate) mod pack;
pub(crate) mod pass;
