//! The line, its bands, the plane, and predicted against actual.

use std::fs;
use std::path::Path;

use approx::assert_abs_diff_eq;
use ndarray_ols::ndarray::{Array2, array, s};
use ndarray_ols::plot::Plot;
use ndarray_ols::{Error, LinearRegression, Quantity};

use crate::picture::{FIT_COLOUR, INK, PIXEL_TOLERANCE, PIXEL_TOLERANCE_3D, Picture, Pixel};
use crate::{line_data, plane_data, plot_of_fit};

#[test]
fn points_and_line_are_where_the_tick_labels_say() {
    let (x, y) = line_data();
    let picture = Picture::of(&plot_of_fit(&x, &y));
    let tick = |label| picture.position_of(label).unwrap();
    let (left, right) = (tick("0.0")[0], tick("3.0")[0]);
    let (bottom, top) = (tick("10")[1], tick("16")[1]);
    let pixel_y = |y: f64| bottom + (top - bottom) * (y - 10.0) / 6.0;
    assert!(left < right && top < bottom);

    assert_eq!(picture.points.len(), 4);
    for ((point, &x), &y) in picture.points.iter().zip(&x).zip(&y) {
        let pixel_x = left + (right - left) * x / 3.0;
        assert_abs_diff_eq!(point[0], pixel_x, epsilon = PIXEL_TOLERANCE);
        assert_abs_diff_eq!(point[1], pixel_y(y), epsilon = PIXEL_TOLERANCE);
    }
    assert!(picture.fit[0][0] <= left && right <= picture.fit[1][0]);
    for end in &picture.fit {
        let x = 3.0 * (end[0] - left) / (right - left);
        assert_abs_diff_eq!(end[1], pixel_y(2.0 * x + 10.0), epsilon = PIXEL_TOLERANCE);
    }
}

#[test]
fn the_legend_gives_the_rows_the_equation_and_the_score() {
    let (x, y) = line_data();
    let picture = Picture::of(&plot_of_fit(&x, &y));
    picture.assert_shows("data (n = 4)");
    // The residual and total sums of squares are 4 and 24.
    picture.assert_shows("y = 2.00000x + 10.00000, R² = 0.833");
}

#[test]
fn the_plane_passes_through_its_points_and_hides_those_below() {
    for slopes in [[1.0, 3.0], [-1.0, 3.0], [1.0, -3.0], [-1.0, -3.0]] {
        let (x, y) = plane_data(slopes);
        let picture = Picture::of(&plot_of_fit(&x, &y));
        picture.assert_on_page();
        assert_eq!((picture.points.len(), picture.fit.len()), (6, 4));

        // The plane reaches 5% past the data on each side.
        let centre = [0, 1].map(|i| picture.fit.iter().map(|corner| corner[i]).sum::<f64>() / 4.0);
        let near = |a: f64, b: f64| (a - b).abs() <= PIXEL_TOLERANCE_3D;
        for corner in &picture.fit {
            let inset = [0, 1].map(|i| centre[i] + (corner[i] - centre[i]) / 1.1);
            let hit = |point: &Pixel| near(point[0], inset[0]) && near(point[1], inset[1]);
            assert!(
                picture.points.iter().any(hit),
                "{slopes:?}: none at {inset:?}"
            );
        }

        // Pixel rows count downwards.
        let (behind, in_front) = picture.points.split_at(picture.points_behind);
        let (below, above) = (behind.last().unwrap(), in_front.last().unwrap());
        assert!(near(below[0], centre[0]) && below[1] > centre[1]);
        assert!(near(above[0], centre[0]) && above[1] < centre[1]);
    }
}

#[test]
fn layout_and_float_type_do_not_change_the_picture() {
    let (x, y) = line_data();
    let expected = plot_of_fit(&x, &y).to_svg().unwrap();
    let (x, y) = (x.column(0).mapv(|v| v as f32), y.mapv(|v| v as f32));
    let model = LinearRegression::fit(&x, &y).unwrap();
    assert_eq!(
        Plot::fit(&model, &x, &y).unwrap().to_svg().unwrap(),
        expected
    );

    let (x, y) = plane_data([1.0, 3.0]);
    let model = LinearRegression::fit(&x, &y).unwrap();
    let stored = Array2::from_shape_fn((2, 6), |(column, row)| x[[5 - row, column]]);
    let strided = stored.slice(s![.., ..;-1]).reversed_axes();
    let svg = |x| Plot::fit(&model, x, &y).unwrap().to_svg().unwrap();
    assert_eq!(svg(&strided), svg(&x.view()));
}

#[test]
fn three_features_cannot_be_plotted() {
    let (x, y) = (Array2::eye(3), array![1.0, 2.0, 3.0]);
    let error = Plot::fit(&LinearRegression::fit(&x, &y).unwrap(), &x, &y).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the number of features is 3, but must be 1 or 2 for a plot"
    );
}

#[test]
fn bad_rows_are_refused_as_in_scoring() {
    let (x, y) = line_data();
    let model = LinearRegression::fit(&x, &y).unwrap();
    for (x, y) in [
        (array![[1.0], [2.0]], array![1.0]),
        (array![[1.0, 2.0]], array![1.0]),
        (Array2::zeros((0, 1)), array![]),
        (array![[1.0], [f64::NAN]], array![1.0, 2.0]),
        (array![[1.0], [2.0]], array![1.0, f64::INFINITY]),
    ] {
        let error = Plot::fit(&model, &x, &y).unwrap_err();
        assert_eq!(
            error.to_string(),
            model.score(&x, &y).unwrap_err().to_string()
        );
    }
}

#[test]
fn a_fit_that_overflows_within_the_plot_is_an_error() {
    // The last row's prediction is finite; that at the edge of the plot, just beyond it, is not.
    let edge = 0.49 * f64::MAX;
    for ((x, y), rows) in [
        (line_data(), array![[0.0], [edge]]),
        (plane_data([2.0, 1.0]), array![[0.0, 0.0], [edge, 0.0]]),
    ] {
        let model = LinearRegression::fit(&x, &y).unwrap();
        let error = Plot::fit(&model, &rows, &model.predict(&rows).unwrap()).unwrap_err();
        assert!(
            matches!(
                error,
                Error::Overflow {
                    quantity: Quantity::PlottedFit
                }
            ),
            "{error}"
        );
    }
}

#[test]
fn save_writes_the_svg_or_names_the_path() {
    let (x, y) = line_data();
    let plot = plot_of_fit(&x, &y);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("saved.svg");
    fs::write(&path, "older contents").unwrap();
    plot.save(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), plot.to_svg().unwrap());

    let under_a_file = path.join("plot.svg");
    let message = plot.save(&under_a_file).unwrap_err().to_string();
    assert!(
        message.contains(under_a_file.to_str().unwrap()),
        "{message}"
    );
}

/// R: `predict(lm(y ~ x), data.frame(x = c(0, 1.5, 3)), interval = ..., level = 0.8)`.
#[test]
fn the_bands_are_the_intervals_of_r() {
    let (x, y) = line_data();
    let model = LinearRegression::fit(&x, &y).unwrap();
    let picture = Picture::of(&Plot::fit_with_bands(&model, &x, &y, 0.8).unwrap());
    picture.assert_on_page();
    picture.assert_points(x.as_slice().unwrap(), y.as_slice().unwrap());
    for (name, colour, lower, upper) in [
        (
            "confidence",
            FIT_COLOUR,
            [7.7689, 11.6667, 13.7689],
            [12.2311, 14.3333, 18.2311],
        ),
        (
            "prediction",
            INK,
            [6.5231, 10.0186, 12.5231],
            [13.4769, 15.9814, 19.4769],
        ),
    ] {
        picture.assert_shows(&format!("80% {name} band"));
        let band = &picture.shapes("polygon", colour)[0];
        picture.assert_passes(band, &[0.0, 1.5, 3.0], &lower);
        picture.assert_passes(band, &[0.0, 1.5, 3.0], &upper);
    }
}

#[test]
fn bands_that_are_undefined_are_an_error() {
    let (line, plane) = (line_data(), plane_data([1.0, 3.0]));
    let constant = (Array2::ones((4, 1)), line.1.clone());
    let two_rows = (array![[0.0], [1.0]], array![1.0, 3.0]);
    for ((x, y), level, cause) in [
        (line, 95.0, "level"),
        (plane, 0.95, "1 for a plot with bands"),
        (constant, 0.95, "a feature that varies"),
        (two_rows, 0.95, "more rows than coefficients"),
    ] {
        let model = LinearRegression::fit(&x, &y).unwrap();
        let error = Plot::fit_with_bands(&model, &x, &y, level).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn predictions_are_drawn_against_actual_values_with_the_diagonal() {
    let (x, _) = plane_data([1.0, 3.0]);
    let y = array![20.0, 24.0, 30.0, 26.0, 30.0, 20.0];
    let model = LinearRegression::fit(&x, &y).unwrap();
    let picture = Picture::of(&Plot::predicted(&model, &x, &y).unwrap());
    picture.assert_points(y.as_slice().unwrap(), &[20.0, 24.0, 30.0, 26.0, 25.0, 25.0]);
    picture.assert_passes(&picture.fit, &[20.0, 30.0], &[20.0, 30.0]);
    // The residual and total sums of squares are 50 and 102.
    picture.assert_shows("predicted = actual, R² = 0.510");
}
