//! A line through six points, from 1-D arrays, beside the textbook formula for one feature.
//!
//! `cargo run --features plot --example one_feature`

mod support {
    pub mod plots;
}

use std::error::Error;

use ndarray_ols::LinearRegression;
use ndarray_ols::ndarray::{Array1, array};
use ndarray_ols::plot::Plot;

fn main() -> Result<(), Box<dyn Error>> {
    let (x, y) = points();
    let model = LinearRegression::fit(&x, &y)?;
    println!("{model:.5}");

    let (slope, intercept) = closed_form(&x, &y);
    println!("closed form: slope {slope:.5}, intercept {intercept:.5}");

    let plot = Plot::fit(&model, &x, &y)?.title("A line through six points");
    support::plots::save(&plot, "one_feature.svg")
}

fn points() -> (Array1<f64>, Array1<f64>) {
    (
        array![1.0, 2.0, 2.5, 3.0, 4.0, 5.0],
        array![2.5, 3.3, 3.8, 4.5, 5.7, 6.0],
    )
}

/// The slope is cov(x, y) / var(x), and the line passes through the means.
fn closed_form(x: &Array1<f64>, y: &Array1<f64>) -> (f64, f64) {
    let count = x.len() as f64;
    let (x_mean, y_mean) = (x.sum() / count, y.sum() / count);
    let (dx, dy) = (x - x_mean, y - y_mean);
    let slope = dx.dot(&dy) / dx.dot(&dx);
    (slope, y_mean - slope * x_mean)
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    /// Some tens of roundings, for two well-conditioned computations on six points.
    const TOLERANCE: f64 = 1e-14;

    #[test]
    fn prints_the_known_line() {
        let (x, y) = points();
        let model = LinearRegression::fit(&x, &y).unwrap();
        assert_eq!(format!("{model:.5}"), "y = 0.94531x + 1.54286");
    }

    #[test]
    fn agrees_with_the_closed_form() {
        let (x, y) = points();
        let model = LinearRegression::fit(&x, &y).unwrap();
        let (slope, intercept) = closed_form(&x, &y);
        assert_relative_eq!(model.coef()[0], slope, max_relative = TOLERANCE);
        assert_relative_eq!(model.intercept(), intercept, max_relative = TOLERANCE);
    }
}
