//! What the test binaries share: problems, their exact answers, and ways to compare the two.

// Each binary uses its own part of this module.
#![allow(dead_code)]

pub mod check;
pub mod exact;
pub mod generate;
pub mod layout;
pub mod problem;
pub mod seeded;
