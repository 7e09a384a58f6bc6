//! Predictions and scores.

use ndarray::{Array1, Array2, ArrayView2, ShapeBuilder, array};
use ndarray_ols::LinearRegression;

use crate::common::check::*;
use crate::common::problem::{Problem, Real};
use crate::common::{exact::Exact, generate::Generator, layout::Layout};

/// `y = 2x + 1`, exactly.
fn line() -> LinearRegression<f64> {
    LinearRegression::fit(&array![0.0, 1.0, 2.0, 3.0], &array![1.0, 3.0, 5.0, 7.0]).unwrap()
}

/// With whole numbers for slopes and rows, any order of summation gives the same predictions.
fn assert_predicts_whole_numbers<F: Real>(rows: usize, columns: usize) {
    let mut random = Generator::new(1);
    let coef = random
        .integers(1, columns, 4)
        .row(0)
        .mapv(|slope| 2.0 * slope + 1.0);
    let on_plane = |x: Array2<f64>| Problem::new(x.clone(), x.dot(&coef) + 5.0);
    let training = on_plane(random.integers(2 * columns + 5, columns, 20));
    let model = training
        .fit_as(&training.params(), &training.x_as::<F>())
        .unwrap();

    let fresh = on_plane(random.integers(rows, columns, 20));
    let x = fresh.x_as::<F>();
    for layout in Layout::all() {
        let stored = layout.store(&x);
        assert_eq!(
            model.predict(&stored).unwrap().mapv(F::to_f64),
            fresh.y,
            "{layout:?}"
        );
        assert_eq!(
            model.decision_function(&stored).unwrap().mapv(F::to_f64),
            fresh.y
        );
    }
    for (row, &want) in x.rows().into_iter().zip(&fresh.y) {
        assert_eq!(model.predict_one(row).unwrap().to_f64(), want);
    }
}

#[test]
fn predictions_lie_on_the_plane_for_any_shape_and_layout() {
    let narrow = (1..=18)
        .chain([31, 32, 33, 70])
        .flat_map(|columns| [0, 1, 7, 67].map(|rows| (rows, columns)));
    for (rows, columns) in narrow.chain([(100_003, 1), (50_001, 9)]) {
        assert_predicts_whole_numbers::<f64>(rows, columns);
        assert_predicts_whole_numbers::<f32>(rows, columns);
    }
}

/// Broadcast rows or columns, and lags of one series, are views whose cells share memory.
#[test]
fn rows_may_share_their_cells() {
    let mut random = Generator::new(4);
    for columns in [1, 3, 4, 9] {
        let coef = Array1::from_shape_fn(columns, |j| j as f64 + 1.0);
        let x = random.integers(2 * columns + 5, columns, 20);
        let model = LinearRegression::fit(&x, &(x.dot(&coef) + 5.0)).unwrap();
        for rows in [1, 7, 67, 2049] {
            for (down, across) in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 1), (1, 2)] {
                let last = (rows - 1) * down + (columns - 1) * across;
                let cells: Vec<f64> = random.integers(1, last + 1, 20).into_iter().collect();
                let shape = (rows, columns).strides((down, across));
                let view = ArrayView2::from_shape(shape, &cells).unwrap();
                assert_eq!(model.predict(&view).unwrap(), view.dot(&coef) + 5.0);
            }
        }
    }
}

#[test]
fn a_model_without_features_predicts_the_mean() {
    let model = LinearRegression::fit(&Array2::zeros((2, 0)), &array![1.0, 4.0]).unwrap();
    assert_eq!(
        model.predict(&Array2::zeros((3, 0))).unwrap(),
        Array1::from_elem(3, 2.5)
    );
    assert_eq!(model.predict_one([]).unwrap(), 2.5);
}

#[test]
fn the_score_on_the_training_rows_is_r_squared() {
    let mut random = Generator::new(2);
    for (rows, columns) in [(9, 1), (200, 6), (20_000, 2)] {
        let problem = random.easy(rows, columns);
        let score = problem.fit().score(&problem.x, &problem.y).unwrap();
        assert_close(score, Exact::solve(&problem).r_squared(), ACCURACY);
    }
}

#[test]
fn the_score_on_other_rows_can_be_negative() {
    // Predictions 1 and 3 miss by 2 each, and the targets lie 1 from their mean.
    assert_close(
        line().score(&array![0.0, 1.0], &array![3.0, 1.0]).unwrap(),
        -3.0,
        1e-15,
    );
}

#[test]
fn the_score_is_centred_without_an_intercept_too() {
    // The slope is 2, which leaves residuals 2 and -1; the targets lie 0.5 from their mean.
    let problem = Problem::new(array![[1.0], [2.0]], array![4.0, 3.0]).with_intercept(false);
    assert_close(problem.score(&problem.fit(), &problem.x), -9.0, 1e-14);
}

#[test]
fn a_constant_target_scores_one_if_met_and_zero_if_not() {
    let x = Array1::from_elem(7, 2.0);
    assert_eq!(line().score(&x, &Array1::from_elem(7, 5.0)).unwrap(), 1.0);
    // Seven of these do not sum to seven times one, so a computed mean would leave a spread.
    let missed = Array1::from_elem(7, 0.1);
    assert_eq!(line().score(&x, &missed).unwrap(), 0.0);
    let weights = Generator::new(3).weights(7, 1.0);
    assert_eq!(line().score_weighted(&x, &missed, &weights).unwrap(), 0.0);
}

#[test]
fn a_light_outlier_does_not_round_a_weighted_score_away() {
    // Without it the residuals are (0, 0, 1, -1), and the squares about the mean of 6 sum to 18.
    for (outlier, weight) in [(1e17, 1e-60), (1e12, 1e-50), (-1e6, 1e-40)] {
        let (x, y) = (
            array![0.0, 1.0, 2.0, 3.0, 4.0],
            array![outlier, 3.0, 5.0, 8.0, 8.0],
        );
        let score = line().score_weighted(&x, &y, &array![weight, 1.0, 1.0, 1.0, 1.0]);
        assert_close(score.unwrap(), 1.0 - 2.0 / 18.0, 1e-15);
    }
}
