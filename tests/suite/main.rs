//! The library as its users call it. One binary with a module a topic keeps linking short.

#[path = "../common/mod.rs"]
mod common;

mod accuracy;
mod display;
mod equivalence;
mod errors;
mod extremes;
mod inference;
mod options;
mod oracle;
mod predict;
mod rank;
mod report;
mod strategy;
mod threads;
mod weights;
