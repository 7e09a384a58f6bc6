//! The library as its users call it. One binary with a module a topic keeps linking short.

#[path = "../common/mod.rs"]
mod common;

mod accuracy;
mod display;
mod equivalence;
mod errors;
mod extremes;
mod inference;
mod inputs;
mod layers;
mod missing;
mod multi;
mod nonnegative;
mod options;
mod oracle;
mod predict;
mod rank;
mod report;
mod ridge;
mod rounding;
#[cfg(feature = "serde")]
mod saved;
mod strategy;
mod streams;
mod threads;
mod validation;
mod weights;
mod windows;
