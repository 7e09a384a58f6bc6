//! Sandwich covariances, against their defining sums over pairs of rows.

use ndarray::{Array1, Array2, array, s};
use ndarray_ols::{Covariance, Error, LinearRegression};

use super::{TOLERANCE, covariances, oracle::Textbook, sample, variants};
use crate::common::check::*;

fn by_definition(exact: &Textbook, covariance: &Covariance) -> Array2<f64> {
    let (rows, df) = (exact.design.nrows(), exact.df_resid() as f64);
    let pair_weight = |(i, j): (usize, usize)| match covariance {
        Covariance::NeweyWest { lags } => (1.0 - i.abs_diff(j) as f64 / (lags + 1) as f64).max(0.0),
        Covariance::Clustered(labels) => {
            let count = (labels.iter().max().unwrap() + 1) as f64;
            f64::from(labels[i] == labels[j]) * count / (count - 1.0) * (rows - 1) as f64 / df
        }
        _ if i != j => 0.0,
        Covariance::Hc0 => 1.0,
        Covariance::Hc1 => rows as f64 / df,
        Covariance::Hc2 => (1.0 - exact.leverage[i]).powi(-1),
        Covariance::Hc3 => (1.0 - exact.leverage[i]).powi(-2),
        other => panic!("no definition of {other:?}"),
    };
    let pairs = Array2::from_shape_fn((rows, rows), pair_weight);
    exact.influence.t().dot(&pairs).dot(&exact.influence)
}

#[test]
fn every_sandwich_and_its_f_test_follow_the_definition() {
    const ROWS: usize = 301;
    for problem in variants(ROWS) {
        let (model, exact) = (problem.fit(), Textbook::new(&problem));
        let diagnostics = problem.diagnose(&model);
        let extremes = [
            Covariance::NeweyWest { lags: 0 },
            Covariance::NeweyWest { lags: ROWS - 1 },
            Covariance::clustered(0..ROWS),
        ];
        for covariance in covariances(0..ROWS).into_iter().chain(extremes) {
            let want = by_definition(&exact, &covariance);
            let summary = diagnostics.summary(covariance).unwrap();
            assert_each_close(&summary.std_errors(), &want.diag().sqrt(), TOLERANCE);
            let got = summary.covariance().unwrap();
            assert_close_in_norm(&got.flatten(), &want.flatten(), TOLERANCE);
            let slopes = exact.coef.slice(s![..3]).to_owned();
            let wald = Textbook::wald(&slopes, &want.slice_move(s![..3, ..3]));
            assert_close(summary.f_test().statistic, wald, TOLERANCE);
        }
    }
}

/// An n x n matrix of these rows would take 720 GB. Copies divide leverages and HC0 variances.
#[test]
fn many_rows_on_threads_give_the_same_answers() {
    const COPIES: usize = 10_000;
    let (exact, tiled) = (Textbook::new(&sample(30)), sample(30).tiled(COPIES));
    let model = tiled.fit();
    let diagnostics = tiled.diagnose(&model);
    let leverage = &diagnostics.leverage().slice(s![-30..]) * COPIES as f64;
    assert_each_close(&leverage, &exact.leverage, TOLERANCE);
    let want = (&by_definition(&exact, &Covariance::Hc0).diag() / COPIES as f64).sqrt();
    let summary = diagnostics.summary(Covariance::Hc0).unwrap();
    assert_each_close(&summary.std_errors(), &want, TOLERANCE);

    let serial = tiled.fit_with(&tiled.params().n_jobs(1)).unwrap();
    let on_one_thread = tiled.diagnose(&serial).summary(Covariance::Hc0).unwrap();
    assert_eq!(on_one_thread.std_errors(), summary.std_errors());
}

#[test]
fn too_many_lags_or_too_few_labels_are_errors() {
    let problem = sample(10);
    let model = problem.fit();
    for covariance in [
        Covariance::NeweyWest { lags: 10 },
        Covariance::NeweyWest { lags: usize::MAX },
        Covariance::clustered(["a", "b"]),
    ] {
        let outcome = problem.diagnose(&model).summary(covariance);
        assert!(matches!(outcome, Err(Error::InvalidParameter { .. })));
    }
}

/// A row with an indicator of its own takes no part in the other coefficients.
#[test]
fn a_row_of_leverage_one_leaves_the_errors_that_do_not_rest_on_it() {
    for mut problem in variants(40) {
        let exact = Textbook::new(&problem.rows(0..39));
        let own = Array1::from_shape_fn(40, |row| f64::from(row == 39));
        problem.x.push_column(own.view()).unwrap();
        let model = problem.fit();
        for covariance in [Covariance::Hc2, Covariance::Hc3] {
            let want = by_definition(&exact, &covariance).diag().sqrt();
            let summary = problem.diagnose(&model).summary(covariance).unwrap();
            let mut errors = summary.std_errors().to_vec();
            assert!(errors.remove(3).is_nan());
            assert_each_close(&Array1::from(errors), &want, TOLERANCE);
        }
    }
}

/// The values are from fixest 0.14: `m <- feols(y ~ x + z, cluster = ~g)`, then `coeftable(m)`,
/// `confint(m)` and `wald(m, "x|z")`.
#[test]
fn clustered_tests_have_one_degree_of_freedom_fewer_than_the_clusters() {
    let x = array![
        [1., 4., 2., 5., 3., 8., 6., 2., 7., 9., 1., 4.],
        [3., 1., 4., 1., 5., 9., 2., 6., 5., 3., 5., 8.]
    ]
    .reversed_axes();
    let y = array![2., 6., 3., 9., 4., 11., 5., 1., 12., 17., 6., 7.];
    let model = LinearRegression::fit(&x, &y).unwrap();
    let clusters = Covariance::clustered("aaabbbccdddd".chars());
    let summary = model
        .diagnostics(&x, &y)
        .unwrap()
        .summary(clusters)
        .unwrap();
    assert_eq!((summary.df_test(), summary.df_resid()), (3, 9));
    let p_values = array![0.0002840369516252435, 0.9220677634434162, 0.739200718349734];
    assert_each_close(&summary.p_values(), &p_values, TOLERANCE);
    let limits = array![1.2523734750479028, 1.733773507811923];
    assert_each_close(&summary.conf_int(0.95).unwrap().row(0), &limits, TOLERANCE);
    let both = summary.test(&Array2::eye(3).slice(s![..2, ..]), &array![0.0, 0.0]);
    for test in [summary.f_test(), both.unwrap()] {
        assert_eq!(test.df_resid, Some(3));
        assert_close(test.p_value, 0.0006106210974720844, TOLERANCE);
    }
    assert_eq!(model.summary().unwrap().df_test(), 9);
}
