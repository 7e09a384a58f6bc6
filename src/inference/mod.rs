//! Standard errors, tests, intervals and diagnostics, as R's `lm` gives them. All follow from the
//! factor that a model keeps.

pub(crate) mod diagnostics;
pub(crate) mod digits;
pub(crate) mod distributions;
pub(crate) mod hypothesis;
pub(crate) mod intervals;
pub(crate) mod measures;
pub(crate) mod nested;
pub(crate) mod outcome;
pub(crate) mod printed;
pub(crate) mod robust;
pub(crate) mod sandwich;
pub(crate) mod summary;
pub(crate) mod whitening;
