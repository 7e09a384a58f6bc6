//! Plots, checked by parsing their SVG and measuring what is drawn.

mod axes;
mod dense;
mod diagnostic;
mod fitted;
mod picture;
mod text;

use ndarray_ols::ndarray::{Array1, Array2, array};
use ndarray_ols::plot::Plot;
use ndarray_ols::{Diagnostics, LinearRegression};

use picture::Picture;

fn plot_of_fit(x: &Array2<f64>, y: &Array1<f64>) -> Plot {
    Plot::fit(&LinearRegression::fit(x, y).unwrap(), x, y).unwrap()
}

/// `y = 2x + 10` with residuals that are orthogonal to the design, so that this is also the fit.
fn line_data() -> (Array2<f64>, Array1<f64>) {
    (
        array![[0.0], [1.0], [2.0], [3.0]],
        array![11.0, 11.0, 13.0, 17.0],
    )
}

/// Four corners on the plane `slopes · x + 20`, and at their centre a point above it and one below.
fn plane_data(slopes: [f64; 2]) -> (Array2<f64>, Array1<f64>) {
    let x = array![[0., 0.], [4., 0.], [4., 2.], [0., 2.], [2., 1.], [2., 1.]];
    let y = x.dot(&Array1::from_iter(slopes)) + array![20.0, 20.0, 20.0, 20.0, 25.0, 15.0];
    (x, y)
}

/// Residuals against fitted, Q-Q, scale-location, and residuals against leverage.
fn diagnostic_pictures(diagnostics: &Diagnostics<'_>) -> [Picture; 4] {
    [
        Plot::residuals_vs_fitted,
        Plot::normal_qq,
        Plot::scale_location,
        Plot::residuals_vs_leverage,
    ]
    .map(|plot| Picture::of(&plot(diagnostics).unwrap()))
}

fn diagnostic_pictures_of_fit(x: &Array2<f64>, y: &Array1<f64>) -> [Picture; 4] {
    let model = LinearRegression::fit(x, y).unwrap();
    diagnostic_pictures(&model.diagnostics(x, y).unwrap())
}
