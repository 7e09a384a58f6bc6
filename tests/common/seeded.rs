//! The settings of every property.

use proptest::test_runner::{Config as ProptestConfig, RngSeed};

/// The same cases on every run. `PROPTEST_CASES` asks for more, `PROPTEST_RNG_SEED` for others.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1805),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
