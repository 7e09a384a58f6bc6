//! The inputs that the properties share.

use proptest::prelude::*;

pub use crate::common::seeded::seeded;
use crate::common::{generate::Generator, problem::Problem};

/// How to make a problem of full rank: short enough to read, and to shrink, when a property fails.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub seed: u64,
    pub columns: usize,
    pub spare_rows: usize,
    pub log_condition: f64,
    pub log_noise: f64,
    pub log_offset: f64,
    pub log_units: f64,
    pub weighted: bool,
    pub fit_intercept: bool,
}

prop_compose! {
    /// Problems with condition numbers up to ten to the given power, in mixed units, off centre.
    pub fn recipes(max_log_condition: f64)(
        seed in any::<u64>(),
        columns in 1..=9usize,
        spare_rows in prop_oneof![3 => 1..40usize, 1 => 40..700usize],
        log_condition in 0.0..=max_log_condition,
        log_noise in prop_oneof![-14.0..0.0, -2.0..3.0],
        log_offset in -1.0..3.0,
        log_units in 0.0..12.0,
        weighted in any::<bool>(),
        fit_intercept in prop::bool::weighted(0.75),
    ) -> Recipe {
        Recipe {
            seed, columns, spare_rows, log_condition, log_noise, log_offset, log_units, weighted,
            fit_intercept,
        }
    }
}

impl Recipe {
    pub fn problem(&self) -> Problem {
        let mut random = Generator::new(self.seed);
        let rows = self.columns + self.spare_rows;
        let mut x = random.conditioned(rows, self.columns, 10f64.powf(self.log_condition));
        for mut column in x.columns_mut() {
            // Without an intercept an offset would add to the condition number.
            if self.fit_intercept {
                column += column.std(0.0) * 10f64.powf(self.log_offset) * random.normal();
            }
            column *= random.magnitude(-self.log_units..=self.log_units);
        }
        let mut problem = random.target_for(x, 10f64.powf(self.log_noise));
        problem.weights = self.weighted.then(|| random.weights(rows, 1.0));
        problem.with_intercept(self.fit_intercept)
    }
}
