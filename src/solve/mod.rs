//! From a design or a factor to coefficients. Start at `route.rs`.

pub(crate) mod chunk;
pub(crate) mod deficient;
pub(crate) mod direct;
pub(crate) mod estimate;
pub(crate) mod normal;
pub(crate) mod penalty;
pub(crate) mod problem;
pub(crate) mod projection;
pub(crate) mod reduction;
pub(crate) mod refine;
pub(crate) mod route;
pub(crate) mod solution;
pub(crate) mod spectrum;
pub(crate) mod system;
pub(crate) mod units;
pub(crate) mod wide;
