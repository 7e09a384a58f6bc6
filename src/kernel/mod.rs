//! SIMD and threads: the loops that touch every value.
//!
//! Vector lanes always run across rows. Each kernel is written once over [`pulp::Simd`] and chosen
//! for the CPU at run time.

mod absorb;
mod arch;
mod block;
mod double;
mod gram;
mod helpers;
mod lanes;

mod predict;
mod prefetch;
mod read;
mod residual;
mod squares;
mod threads;
#[cfg(target_arch = "x86_64")]
mod transpose;
mod values;
mod whiten;

pub(crate) use arch::vectorized;
pub(crate) use block::{Affine, Block, Source};
pub(crate) use double::Double;
pub(crate) use gram::{add_gram, gram_tiles};
pub(crate) use lanes::MAX_LANES;

pub(crate) use absorb::absorb;
pub(crate) use predict::{Term, predict_rows};
pub(crate) use prefetch::Prefetch;
pub(crate) use read::strips;
pub(crate) use residual::{Plane, ResidualSums, add_residual_sums, residual_loops};
pub(crate) use squares::Squares;
pub use threads::Engine;
pub use values::Values;
pub(crate) use whiten::whiten;
