//! Assertions that compare a model with the exact answer or with another model.

use ndarray::ArrayRef1;
use ndarray_ols::LinearRegression;

use super::exact::Exact;
use super::problem::{Problem, Real};

/// The relative error in scaled units that an `f64` fit promises not to exceed.
pub const ACCURACY: f64 = 1e-12;

/// Asserts the exact rank, the promised accuracy, and that the reported bound covers the error.
#[track_caller]
pub fn assert_accurate<F: Real>(model: &LinearRegression<F>, exact: &Exact) {
    let report = model.report();
    // An `f32` fit is as accurate, until its answer is rounded.
    let tolerance = ACCURACY.max(F::ROUNDING);
    let error = assert_within_bound(model, exact);
    assert!(
        error <= tolerance,
        "the slopes are off by {error:e}; {report:?}"
    );
    let error = exact.intercept_error(model.intercept().to_f64());
    assert!(
        error <= tolerance,
        "the intercept is off by {error:e}; {report:?}"
    );
}

/// Asserts the exact rank and that the reported bound covers the error, which it returns.
#[track_caller]
pub fn assert_within_bound<F: Real>(model: &LinearRegression<F>, exact: &Exact) -> f64 {
    let report = model.report();
    assert_eq!(model.rank(), exact.rank, "wrong rank; {report:?}");
    let error = exact.slope_error(model.coef().mapv(F::to_f64).view());
    assert!(
        error <= report.error_bound(),
        "an error of {error:e} exceeds its bound; {report:?}"
    );
    error
}

/// Fits with default settings and holds the model to [`assert_accurate`].
#[track_caller]
pub fn fit_accurately(problem: &Problem) -> LinearRegression<f64> {
    let model = problem.fit();
    assert_accurate(&model, &Exact::solve(problem));
    model
}

#[track_caller]
pub fn assert_close(got: f64, want: f64, relative: f64) {
    assert!(
        (got - want).abs() <= relative * want.abs(),
        "got {got:e}, want {want:e}"
    );
}

#[track_caller]
pub fn assert_each_close(got: &ArrayRef1<f64>, want: &ArrayRef1<f64>, relative: f64) {
    assert_eq!(got.len(), want.len());
    for (&got, &want) in got.iter().zip(want) {
        assert_close(got, want, relative);
    }
}

/// Asserts `‖got - want‖ <= relative ‖want‖`.
#[track_caller]
pub fn assert_close_in_norm(got: &ArrayRef1<f64>, want: &ArrayRef1<f64>, relative: f64) {
    assert_eq!(got.len(), want.len());
    let (error, size) = ((got - want).pow2().sum().sqrt(), want.pow2().sum().sqrt());
    assert!(
        error <= relative * size,
        "off by {error:e} in {size:e}: got {got}, want {want}"
    );
}

/// Every number of a model, bit for bit.
pub fn bits<F: Real>(model: &LinearRegression<F>) -> Vec<u64> {
    let report = model.report();
    let rest = [
        model.intercept().to_f64(),
        model.rss(),
        report.condition_number(),
        report.error_bound(),
    ];
    model
        .coef()
        .iter()
        .map(|slope| slope.to_f64())
        .chain(rest)
        .map(f64::to_bits)
        .collect()
}
