//! Standard errors, tests, intervals and diagnostics.

mod coverage;
mod diagnostics;
mod hypotheses;
mod invariance;
mod oracle;
mod robust;
mod summary;
mod table;
mod undefined;

use ndarray::{Array1, array};
use ndarray_ols::Covariance;

use crate::common::{generate::Generator, problem::Problem};

/// The relative error allowed in a statistic of a well-conditioned problem.
const TOLERANCE: f64 = 1e-10;

/// Whole numbers, which keep exact arithmetic quick, in three correlated, off-centre columns.
fn sample(rows: usize) -> Problem {
    let mut generator = Generator::new(rows as u64);
    let x = generator.integers(rows, 3, 20) + generator.integers(rows, 1, 10) + 30.0;
    let y = x.dot(&array![2.0, -1.0, 0.5]) + (generator.vector(rows) * 9.0).round() + 40.0;
    Problem::new(x, y)
}

/// [`sample`] with and without weights, and with and without an intercept.
fn variants(rows: usize) -> [Problem; 4] {
    let plain = sample(rows);
    let weights = Array1::from_shape_fn(rows, |row| 0.5 + (row % 5) as f64);
    let weighted = plain.clone().weighted(weights);
    [
        plain.clone().with_intercept(false),
        weighted.clone().with_intercept(false),
        plain,
        weighted,
    ]
}

/// Every kind of robust covariance, for rows with these numbers.
fn covariances(rows: impl Iterator<Item = usize>) -> [Covariance; 6] {
    [
        Covariance::Hc0,
        Covariance::Hc1,
        Covariance::Hc2,
        Covariance::Hc3,
        Covariance::NeweyWest { lags: 3 },
        Covariance::clustered(rows.map(|row| row % 7)),
    ]
}

#[track_caller]
fn assert_nan<'a>(values: impl IntoIterator<Item = &'a f64>) {
    let values: Vec<_> = values.into_iter().collect();
    assert!(
        !values.is_empty() && values.iter().all(|value| value.is_nan()),
        "{values:?}"
    );
}

#[track_caller]
fn assert_says(printed: impl ToString, words: &str) {
    let text = printed.to_string();
    assert!(text.contains(words), "{words:?} is not in\n{text}");
}
