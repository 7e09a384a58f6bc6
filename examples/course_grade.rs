//! Recovers how a course grade is weighted from noisy samples of it.
//!
//! `cargo run --example course_grade`

use ndarray_ols::ndarray::{Array1, Array2, aview1};
use ndarray_ols::{Error, LinearRegression};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

const SUBJECTS: [&str; 3] = ["maths", "language", "programming"];
const WEIGHTS: [f64; 3] = [0.6, 0.2, 0.2];
const BONUS: f64 = 5.0;
const LOWEST_MARK: f64 = 30.0;
const HIGHEST_MARK: f64 = 90.0;
/// The standard deviation of the noise on each grade.
const NOISE: f64 = 2.0;
const STUDENTS: usize = 2000;

fn main() -> Result<(), Error> {
    let model = fit_simulated_class()?;
    println!("{:<12} {:>6} {:>7}", "", "true", "fitted");
    for ((subject, weight), fitted) in SUBJECTS.iter().zip(WEIGHTS).zip(model.coef()) {
        println!("{subject:<12} {weight:>6.3} {fitted:>7.3}");
    }
    println!("{:<12} {BONUS:>6.3} {:>7.3}", "constant", model.intercept());
    Ok(())
}

fn fit_simulated_class() -> Result<LinearRegression<f64>, Error> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let marks = Array2::from_shape_simple_fn((STUDENTS, SUBJECTS.len()), || {
        rng.random_range(LOWEST_MARK..HIGHEST_MARK)
    });
    let noise = Array1::<f64>::from_shape_simple_fn(STUDENTS, || rng.sample(StandardNormal));
    let grades = marks.dot(&aview1(&WEIGHTS)) + BONUS + NOISE * noise;
    LinearRegression::fit(&marks, &grades)
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    /// A sound estimate strays this many standard errors less than once in 10,000 seeds.
    const STANDARD_ERRORS: f64 = 4.0;

    #[test]
    fn recovers_the_weights_within_their_standard_errors() {
        let model = fit_simulated_class().unwrap();

        // The standard errors for independent, uniform marks.
        let mark_mean = (LOWEST_MARK + HIGHEST_MARK) / 2.0;
        let mark_deviation = (HIGHEST_MARK - LOWEST_MARK) / 12f64.sqrt();
        let mean_error = NOISE / (STUDENTS as f64).sqrt();
        let slope_error = mean_error / mark_deviation;
        let intercept_error = mean_error.hypot(3f64.sqrt() * mark_mean * slope_error);

        assert_eq!(model.coef().len(), 3);
        for (&fitted, weight) in model.coef().iter().zip([0.6, 0.2, 0.2]) {
            assert_abs_diff_eq!(fitted, weight, epsilon = STANDARD_ERRORS * slope_error);
        }
        let allowed = STANDARD_ERRORS * intercept_error;
        assert_abs_diff_eq!(model.intercept(), BONUS, epsilon = allowed);
    }
}
