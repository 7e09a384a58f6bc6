//! How well a fit predicts rows that it has not seen.

pub(crate) mod folds;
pub(crate) mod verbs;
