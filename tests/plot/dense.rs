//! A million points give a small file that still shows the outliers.

use ndarray_ols::LinearRegression;
use ndarray_ols::ndarray::{Array1, Array2, array};
use ndarray_ols::plot::Plot;

use crate::picture::{INK, PIXEL_TOLERANCE_3D, Picture, distance, is_near};
use crate::{diagnostic_pictures, plot_of_fit};

const SIDE: usize = 1000;
const ROWS: usize = SIDE * SIDE;
const MAX_BYTES: usize = 200_000;

/// Row `i` of a square lattice from -1 to 1.
fn lattice(i: usize) -> [f64; 2] {
    [i / SIDE, i % SIDE].map(|step| 2.0 * step as f64 / (SIDE - 1) as f64 - 1.0)
}

#[track_caller]
fn assert_small(picture: &Picture) {
    assert!(picture.svg.len() < MAX_BYTES, "{} bytes", picture.svg.len());
    picture.assert_shows("data (n = 1000000), darker where denser");
}

#[test]
fn every_flat_plot_keeps_a_lone_outlier() {
    // The line is y = x with uniform errors of variance 1/3, which one row in a million barely moves.
    const OUTLIER: usize = 750_000;
    let x = Array1::from_shape_fn(ROWS, |i| lattice(i)[0]);
    let mut y = Array1::from_shape_fn(ROWS, |i| lattice(i).iter().sum());
    let at = x[OUTLIER];
    y[OUTLIER] = at + 5.0;
    let standardized = 5.0 * 3f64.sqrt();
    let leverage = (1.0 + 3.0 * at * at) / ROWS as f64;
    // R: qnorm(1 - 0.5 / 1e6).
    let quantile = 4.8916;

    let model = LinearRegression::fit(&x, &y).unwrap();
    let line = Picture::of(&Plot::fit_with_bands(&model, &x, &y, 0.95).unwrap());
    let predicted = Picture::of(&Plot::predicted(&model, &x, &y).unwrap());
    let diagnostics = diagnostic_pictures(&model.diagnostics(&x, &y).unwrap());
    for (picture, outlier) in [
        (&line, [at, at + 5.0]),
        (&predicted, [at + 5.0, at]),
        (&diagnostics[0], [at, 5.0]),
        (&diagnostics[1], [quantile, standardized]),
        (&diagnostics[2], [at, standardized.sqrt()]),
        (&diagnostics[3], [leverage, standardized]),
    ] {
        assert_small(picture);
        let want = picture.pixel(outlier);
        let dot = picture.dots.iter().find(|dot| is_near(dot.0, want));
        let &(_, lightness) = dot.unwrap_or_else(|| panic!("no dot at {outlier:?}"));
        assert!(picture.dots.iter().all(|dot| dot.1 <= lightness));
        assert!(picture.dots.iter().any(|dot| dot.1 < lightness));
    }
    for picture in &diagnostics {
        picture.assert_shows(&OUTLIER.to_string());
    }

    let edges = line.shapes("polyline", INK);
    for margin in [-1.96, 1.96] {
        let on_edge = [0.0, margin / 3f64.sqrt()];
        assert!(edges.iter().any(|edge| line.passes(edge, on_edge)));
    }
}

#[test]
fn points_that_fill_the_frame_still_give_a_small_file() {
    let x = Array2::from_shape_fn((ROWS, 1), |(i, _)| lattice(i)[0]);
    let y = Array1::from_shape_fn(ROWS, |i| lattice(i)[1]);
    assert_small(&Picture::of(&plot_of_fit(&x, &y)));
}

#[test]
fn outliers_inside_the_cloud_of_a_plane_are_pinned_on_top() {
    let mut x = Array2::from_shape_fn((ROWS, 2), |(i, j)| lattice(i)[j]);
    let mut y = x.dot(&array![1.0, 1.0]);
    // These four leave the fit as it is, and the plane is at height 0 in the middle.
    for (row, residual) in [1.0, -1.0, 0.5, -0.5].into_iter().enumerate() {
        x.row_mut(SIDE + row).fill(0.0);
        y[SIDE + row] = residual;
    }
    let picture = Picture::of(&plot_of_fit(&x, &y));
    assert_small(&picture);
    picture.assert_shows("the 10 rows farthest from the plane");
    assert_eq!(picture.pins.len(), 10);
    assert!(picture.svg.rfind("<path") < picture.svg.rfind("<circle"));

    let middle = [0, 1].map(|i| picture.fit.iter().map(|corner| corner[i]).sum::<f64>() / 4.0);
    let unit = distance(picture.pins[0], picture.pins[1]) / 2.0;
    assert!(unit > 10.0 * PIXEL_TOLERANCE_3D);
    for height in [1.0, -1.0, 0.5, -0.5] {
        let want = [middle[0], middle[1] - height * unit];
        let is_there = |&pin| distance(pin, want) <= PIXEL_TOLERANCE_3D;
        assert!(picture.pins[..4].iter().any(is_there), "none at {want:?}");
    }
}
