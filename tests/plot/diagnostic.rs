//! The diagnostic plots, against R 4.6.1's `plot(lm(y ~ x, weights = w))` and the functions behind it.

use ndarray_ols::LinearRegression;
use ndarray_ols::ndarray::{Array1, Array2, array};

use crate::picture::{CONTOUR_COLOUR, Picture, distance, is_near};
use crate::{diagnostic_pictures, diagnostic_pictures_of_fit, line_data};

// Of rows 1 to 10 of `weighted_pictures`. The last has no standardized residual.
const FITTED: [f64; 10] = [
    3.8063, 5.281, 6.7557, 8.2304, 9.7051, 11.1797, 12.6544, 14.1291, 24.4519, 30.0,
];
const RESIDUALS: [f64; 10] = [
    -1.8063, -0.281, -1.7557, 0.7696, -1.7051, 2.8203, 0.3456, 3.8709, -2.4519, 0.0,
];
const STANDARDIZED: [f64; 9] = [
    -0.8811, -0.2068, -0.8164, 0.683, -0.7797, 0.8935, 0.2398, 1.8195, -1.9245,
];

/// Row 0 has weight zero, and row 10 has leverage 1.
fn weighted_pictures(scale: f64) -> [Picture; 4] {
    let mut x = Array2::zeros((11, 2));
    x.column_mut(0)
        .assign(&array![9., 1., 2., 3., 4., 5., 6., 7., 8., 15., 4.]);
    x[[10, 1]] = 1.0;
    let y = array![90., 2., 5., 5., 9., 8., 14., 13., 18., 22., 30.] * scale;
    let weights = array![0., 1., 2., 1., 3., 1., 0.5, 2., 1., 1., 1.];
    let model = LinearRegression::builder()
        .fit_weighted(&x, &y, &weights)
        .unwrap();
    diagnostic_pictures(&model.diagnostics_weighted(&x, &y, &weights).unwrap())
}

/// The labels are drawn last, and each is nearer to its own point, which is circled, than to any other.
#[track_caller]
fn assert_labels(picture: &Picture, rows: [usize; 3]) {
    assert_eq!(picture.rings, rows.map(|row| picture.points[row - 1]));
    let numbers = picture.texts.iter().rev();
    let labels = numbers.filter_map(|text| Some((text.content.parse().ok()?, text.at)));
    for ((row, at), want) in labels.zip(rows.into_iter().rev()) {
        let gap = |point: &usize| distance(picture.points[*point], at);
        let nearest = (0..picture.points.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)));
        assert_eq!((row, nearest), (want, Some(want - 1)));
    }
}

#[test]
fn residuals_against_fitted_are_not_weighted_at_any_scale() {
    let smooth = [
        -1.4963, -1.1048, -0.7119, -0.3719, 0.3321, 0.9709, 2.1078, 3.2163, -0.3978, -0.9998,
    ];
    for scale in [1.0, 1e-200, 1e200] {
        let [picture, ..] = weighted_pictures(scale);
        let [x, y, smooth] = [FITTED, RESIDUALS, smooth].map(|values| values.map(|v| v * scale));
        picture.assert_points(&x, &y);
        picture.assert_passes(&picture.fit, &x, &smooth);
        assert_labels(&picture, [8, 6, 9]);
    }
}

#[test]
fn the_qq_plot_has_the_positions_of_qqnorm_and_the_line_of_qqline() {
    let [_, picture, ..] = weighted_pictures(1.0);
    let normal = [
        -0.932, 0.0, -0.5716, 0.5716, -0.2744, 0.932, 0.2744, 1.4942, -1.4942,
    ];
    picture.assert_points(&normal, &STANDARDIZED);
    picture.assert_passes(&picture.fit, &[-0.6745, 0.6745], &[-0.8164, 0.683]);
    assert_labels(&picture, [9, 8, 6]);
}

/// R: `max(qnorm(ppoints(n)))`.
#[test]
fn the_plotting_positions_change_after_ten_rows() {
    for (rows, largest) in [(10, 1.5466), (11, 1.6906)] {
        let y = Array1::from_shape_fn(rows, |row| row as f64);
        let [_, picture, ..] = diagnostic_pictures_of_fit(&Array2::ones((rows, 1)), &y);
        let last = picture.points[rows - 1];
        assert!(is_near(last, [picture.pixel([largest, 0.0])[0], last[1]]));
    }
}

#[test]
fn scale_location_shows_the_roots_of_the_standardized_residuals() {
    let [_, _, picture, _] = weighted_pictures(1.0);
    picture.assert_points(&FITTED[..9], &STANDARDIZED.map(|r| r.abs().sqrt()));
    let smooth = [
        0.8496, 0.8402, 0.8209, 0.8532, 0.8935, 1.0055, 1.1651, 1.3249, 1.3963,
    ];
    picture.assert_passes(&picture.fit, &FITTED[..9], &smooth);
    assert_labels(&picture, [9, 8, 6]);
}

#[test]
fn the_leverage_plot_has_the_contours_and_labels_of_cooks_distance() {
    let [.., picture] = weighted_pictures(1.0);
    let leverage = [
        0.1916, 0.2896, 0.1106, 0.2673, 0.0803, 0.042, 0.201, 0.1296, 0.6878,
    ];
    picture.assert_points(&leverage, &STANDARDIZED);
    assert_labels(&picture, [9, 8, 1]);
    picture.assert_on_page();

    // With three coefficients, the distance is r² / 3 at leverage 1/2, and r² / 2 at 3/5.
    let contours = picture.shapes("polyline", CONTOUR_COLOUR);
    for level in [0.5_f64, 1.0] {
        picture.assert_shows(&format!("D = {level}"));
        for sign in [1.0, -1.0] {
            let on_contour = [(0.5, 3.0), (0.6, 2.0)].map(|(h, k)| [h, sign * (k * level).sqrt()]);
            let passes = |curve: &Vec<_>| on_contour.iter().all(|&at| picture.passes(curve, at));
            assert!(contours.iter().any(passes), "{on_contour:?}");
        }
    }
}

#[test]
fn the_legend_counts_the_rows_left_out() {
    for (i, picture) in weighted_pictures(1.0).iter().enumerate() {
        picture.assert_shows("not shown: 1 row of weight 0");
        let remark = picture.position_of("not shown: 1 row of leverage 1");
        assert_eq!(remark.is_some(), i > 0);
    }
}

#[test]
fn the_rounding_errors_of_a_perfect_fit_are_not_drawn() {
    let saturated = (array![[0.0], [1.0]], array![0.1, 0.7]);
    for (x, y) in [(line_data().0, array![0.1, 0.2, 0.3, 0.4]), saturated] {
        let pictures = diagnostic_pictures_of_fit(&x, &y);
        pictures[0].assert_points(y.as_slice().unwrap(), &vec![0.0; y.len()]);
        assert!(
            pictures[1..]
                .iter()
                .all(|picture| picture.points.is_empty())
        );
        for picture in pictures {
            picture.assert_shows("perfect fit: the residuals are only rounding");
            picture.assert_on_page();
        }
    }
}

#[test]
fn a_constant_fit_gives_a_column_with_short_labels_and_no_trend() {
    let y = array![-1.3, 0.7, 2.9, -2.2, 0.4];
    let [picture, ..] = diagnostic_pictures_of_fit(&Array2::ones((5, 1)), &y);
    picture.assert_points(&[0.1; 5], &[-1.4, 0.6, 2.8, -2.3, 0.3]);
    picture.assert_shows("0.100");
    assert!(picture.fit.is_empty());
}

#[cfg(feature = "io")]
#[test]
fn rows_from_a_table_bear_their_numbers_there() {
    use ndarray_ols::io::{Selection, Table};

    // Every third row has a gap, and the outlier is row 29: the 20th that is kept.
    let row = |i: usize| match i {
        _ if i.is_multiple_of(3) => format!("{i},\n"),
        _ => format!("{i},{}\n", 2000 + i * i % 7 + 900 * usize::from(i == 29)),
    };
    let text = format!("x,y\n{}", (1..=40).map(row).collect::<String>());
    let table = Table::options().read_from(text.as_bytes()).unwrap();
    let data = table
        .select(&Selection::target("y").drop_missing(true))
        .unwrap();
    let pictures = |x: &Array2<f64>, y: Array1<f64>| {
        let model = data.encoding.params().fit(x, &y).unwrap();
        diagnostic_pictures(&model.diagnostics(x, &y).unwrap())
    };
    for picture in pictures(&data.x, data.y.ln()) {
        picture.assert_shows("29");
        picture.assert_shows("labels: rows of the table, from 1");
    }
    // Rows in another order are no longer the table's, and get their index.
    let reversed = |values: &Array1<f64>| values.iter().rev().copied().collect::<Array1<f64>>();
    let x = reversed(&data.x.column(0).to_owned()).insert_axis(ndarray::Axis(1));
    pictures(&x, reversed(&data.y))[0].assert_shows("7");
}
