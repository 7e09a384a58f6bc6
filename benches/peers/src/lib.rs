//! The Rust half of the peer comparison. The Python harness loads it as a shared library, so that
//! every contestant, in either language, is timed in one process on the same arrays.

#[path = "../../common/mod.rs"]
mod common;
mod contestants;
mod ffi;
mod job;
mod machine;
mod problem;
