//! Axes stay readable at any scale.

use approx::assert_abs_diff_eq;
use ndarray_ols::LinearRegression;
use ndarray_ols::ndarray::{Array2, array};
use ndarray_ols::plot::Plot;

use crate::picture::{PIXEL_TOLERANCE, Picture};
use crate::{line_data, plane_data, plot_of_fit};

/// The width of a digit in DejaVu Sans, the widest of the common sans-serif fonts.
const DIGIT_EMS: f64 = 0.636;

#[test]
fn any_scale_gives_the_same_points_and_exact_tick_labels() {
    let (x, y) = line_data();
    for (scale, offset, third_point) in [
        (1e-200, 0.0, "2.0e-200"),
        (1e-3, 0.0, "0.0020"),
        (1e-9, 0.0, "2.0e-9"),
        (1e200, 0.0, "2.0e200"),
        (1.0, 1.7e9, "1700000002"),
    ] {
        let picture = Picture::of(&plot_of_fit(&(&x * scale + offset), &y));
        picture.assert_on_page();
        picture.assert_shows(third_point);
        let columns: Vec<f64> = picture.points.iter().map(|point| point[0]).collect();
        let tick = picture.position_of(third_point).unwrap()[0];
        assert_abs_diff_eq!(tick, columns[2], epsilon = PIXEL_TOLERANCE);
        assert!(columns[3] - columns[0] > picture.size[0] / 2.0);
    }
}

#[test]
fn degenerate_ranges_are_drawn_on_the_page() {
    let level = LinearRegression::fit(&array![[0.0], [1.0]], &array![0.0, 0.0]).unwrap();
    let flat = LinearRegression::fit(&Array2::eye(2), &array![0.0, 0.0]).unwrap();
    for values in [
        array![7.0],
        array![0.0, 0.0],
        array![1e16, 1e16 + 2.0],
        array![0.0, 5e-324],
        array![f64::MAX, f64::MAX],
        array![f64::MIN, f64::MAX],
    ] {
        let twice = Array2::from_shape_fn((values.len(), 2), |(row, _)| values[row]);
        for plot in [
            Plot::fit(&level, &values, &values),
            Plot::fit(&flat, &twice, &values),
        ] {
            let picture = Picture::of(&plot.unwrap());
            assert_eq!(picture.points.len(), values.len());
            picture.assert_on_page();
        }
    }
}

#[test]
fn a_tiny_constant_feature_is_not_shown_as_zero() {
    let plot = plot_of_fit(&array![[3e-9], [3e-9]], &array![1.0, 2.0]);
    Picture::of(&plot).assert_shows("3.00e-9");
}

#[test]
fn timestamps_neither_overlap_nor_leave_the_page() {
    let (x, y) = line_data();
    let (plane_x, plane_y) = plane_data([1.0, 3.0]);
    for (epoch, tick) in [(1.7e9, 1.0), (1.7e12, 1.0), (1.7e15, 1e3), (1.7e18, 1e6)] {
        for span in [1.0, 1.4, 3.0, 7.0] {
            let stamp = |value: f64| epoch + span * tick * value;
            let flat = Picture::of(&plot_of_fit(&x.mapv(stamp), &y.mapv(stamp)));
            let ticks = flat.ticks(0);
            assert!(ticks.len() >= 2, "{ticks:?}");
            for pair in ticks.windows(2) {
                let [left, right] = [0, 1].map(|i| pair[i].0.span(DIGIT_EMS));
                assert!(left[1] < right[0], "{pair:?}");
            }

            let solid = Picture::of(&plot_of_fit(&plane_x.mapv(stamp), &plane_y.mapv(stamp)));
            solid.assert_on_page();
            let texts = flat.texts.iter().chain(&solid.texts);
            for number in texts.filter(|text| text.content.parse::<f64>().is_ok()) {
                let [start, end] = number.span(DIGIT_EMS);
                assert!(0.0 <= start && end <= flat.size[0], "{number:?}");
            }
        }
    }
}
