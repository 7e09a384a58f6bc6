//! A model prints as its equation.

use ndarray::{Array2, array};
use ndarray_ols::LinearRegression;

use crate::common::problem::Problem;

#[test]
fn one_feature_at_the_precision_asked_for() {
    let x = array![1.0, 2.0, 2.5, 3.0, 4.0, 5.0];
    let model = LinearRegression::fit(&x, &array![2.5, 3.3, 3.8, 4.5, 5.7, 6.0]).unwrap();
    assert_eq!(format!("{model:.5}"), "y = 0.94531x + 1.54286");
    assert_eq!(format!("{model:.1}"), "y = 0.9x + 1.5");
}

#[test]
fn several_features_with_their_signs() {
    let x = array![
        [0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [0.0, 0.0, 1.0]
    ];
    let model = LinearRegression::fit(&x, &array![-4.0, -5.5, -2.0, -4.25]).unwrap();
    assert_eq!(
        format!("{model:.2}"),
        "y = -1.50x0 + 2.00x1 - 0.25x2 - 4.00"
    );
}

#[test]
fn no_intercept_or_no_features() {
    let pinned = Problem::new(array![[1.0], [2.0]], array![4.0, 3.0]).with_intercept(false);
    assert_eq!(format!("{:.1}", pinned.fit()), "y = 2.0x");
    let flat = Problem::new(Array2::zeros((2, 0)), array![-4.0, -3.0]);
    assert_eq!(format!("{:.1}", flat.fit()), "y = -3.5");
}

#[test]
fn a_short_rank_is_mentioned() {
    let x = array![[1.0, 2.0], [2.0, 4.0], [4.0, 8.0]];
    let text = format!(
        "{:.1}",
        LinearRegression::fit(&x, &array![6.0, 11.0, 21.0]).unwrap()
    );
    assert!(
        text.starts_with("y = 1.0x0 + 2.0x1 + 1.0") && text.contains("rank"),
        "{text}"
    );
}

#[test]
fn the_readme_shows_what_its_example_prints() {
    let x = array![1.0, 2.0, 2.5, 3.0, 4.0, 5.0];
    let y = array![2.5, 3.3, 3.8, 4.5, 5.7, 6.0];
    let model = LinearRegression::fit(&x, &y).unwrap();
    let printed = format!("{model:.5}\n{}", model.summary().unwrap());
    assert!(
        include_str!("../../README.md").contains(printed.trim_end()),
        "{printed}"
    );
}

#[test]
fn names_cannot_steer_a_terminal() {
    let params = LinearRegression::builder()
        .feature_names(["a\u{1b}[2J"])
        .target_name("b\r");
    let model = params.fit(&array![0.0, 1.0], &array![1.0, 3.0]).unwrap();
    assert_eq!(model.to_string(), "b  = 2 a [2J + 1");
}
