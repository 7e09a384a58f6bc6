//! The settings, the verbs that fit with them, and the fitted models.

pub(crate) mod equation;
pub(crate) mod fit;
pub(crate) mod fitted;
pub(crate) mod multi;
pub(crate) mod predictor;
pub(crate) mod report;
pub(crate) mod score;
pub(crate) mod settings;
pub(crate) mod table_rows;
pub(crate) mod verbs;
