//! Each rolling or expanding window gives the fit of its rows.

use ndarray::{Array1, s};
use ndarray_ols::{Error, LinearRegression, Params, Window};

use crate::common::check::*;
use crate::common::{generate::Generator, problem::Problem};

/// Windows are not refined, and the shortest of them are ill-conditioned by chance.
const WINDOW_ACCURACY: f64 = 1e-10;

/// Compares the windows that `is_checked` picks with plain fits.
#[track_caller]
fn assert_refits(
    problem: &Problem,
    params: &Params,
    rows: usize,
    is_expanding: bool,
    is_checked: impl Fn(usize) -> bool,
) {
    let window = if is_expanding {
        Window::expanding(rows)
    } else {
        Window::rolling(rows)
    };
    let has_errors = params.get_ridge() == 0.0 && !params.get_positive();
    let fits = params
        .fit_rolling(&problem.x, &problem.y, window.std_errors(has_errors))
        .unwrap();
    assert_eq!(
        fits.coef().dim(),
        (problem.y.len() + 1 - rows, problem.x.ncols())
    );
    for i in (0..fits.rank().len()).filter(|&i| is_checked(i)) {
        let own = problem.rows(if is_expanding { 0 } else { i }..i + rows);
        let want = own.fit_with(params).unwrap();
        assert_eq!(fits.rank()[i], want.rank(), "window {i} of {window:?}");
        assert_close_in_norm(&fits.coef().row(i), &want.coef(), WINDOW_ACCURACY);
        assert_close(fits.intercept()[i], want.intercept(), WINDOW_ACCURACY);
        let Some(errors) = fits.std_errors() else {
            assert_close(
                fits.r_squared()[i],
                own.score(&want, &own.x),
                WINDOW_ACCURACY,
            );
            continue;
        };
        let summary = want.summary().unwrap();
        let got = errors
            .row(i)
            .into_iter()
            .copied()
            .chain([fits.r_squared()[i]]);
        let want = summary
            .std_errors()
            .into_iter()
            .copied()
            .chain([summary.r_squared()]);
        for (got, want) in got
            .zip(want)
            .filter(|(got, want)| !(got.is_nan() && want.is_nan()))
        {
            assert_close(got, want, WINDOW_ACCURACY);
        }
    }
}

#[test]
fn short_windows_down_to_one_row() {
    for fit_intercept in [true, false] {
        let problem = Generator::new(1).easy(300, 3).with_intercept(fit_intercept);
        for rows in [1, 2, 3, 4, 5, 33, 257, 300] {
            for is_expanding in [false, true] {
                assert_refits(&problem, &problem.params(), rows, is_expanding, |_| true);
            }
        }
    }
}

#[test]
fn long_windows_far_from_the_origin() {
    let mut problem = Generator::new(2).easy(9000, 2);
    problem.x += 1e9;
    for (rows, is_expanding) in [(250, false), (1025, false), (5000, false), (10, true)] {
        assert_refits(&problem, &problem.params(), rows, is_expanding, |i| {
            i % 51 == 0
        });
    }
}

#[test]
fn the_rank_follows_columns_that_are_dependent_for_a_while() {
    let mut random = Generator::new(3);
    let mut x = random.integers(600, 3, 1000);
    let twice = &x.slice(s![100..250, 0]) * 2.0;
    x.slice_mut(s![100..250, 1]).assign(&twice);
    x.slice_mut(s![200..400, 2]).fill(0.1);
    let mut problem = random.target_for(x, 1.0);
    problem.y.slice_mut(s![500..]).fill(0.3);
    for problem in [problem.clone(), problem.normalized(true)] {
        assert_refits(&problem, &problem.params(), 40, false, |_| true);
    }
}

#[test]
fn an_outlier_leaves_no_trace() {
    for (outlier, rows) in [(1e12, 50), (1e200, 50), (1e12, 1100), (1e200, 1100)] {
        let clean = Generator::new(4).easy(4000, 2);
        let mut problem = clean.clone();
        (problem.x[[1500, 0]], problem.y[1501]) = (outlier, -outlier);
        let [got, want] = [problem, clean].map(|Problem { x, y, .. }| {
            LinearRegression::builder()
                .fit_rolling(&x, &y, rows)
                .unwrap()
        });
        for i in (0..=1500 - rows).chain(1502..=4000 - rows) {
            assert_eq!(got.coef().row(i), want.coef().row(i), "window {i}");
            assert_eq!(got.intercept()[i], want.intercept()[i]);
            assert_eq!(got.r_squared()[i], want.r_squared()[i]);
        }
    }
}

#[test]
fn extreme_units_change_nothing() {
    for unit in [1e-140, 1e140] {
        let mut problem = Generator::new(5).easy(200, 2);
        problem.x *= unit;
        assert_refits(&problem, &problem.params(), 40, false, |_| true);
        problem.y *= unit;
        assert_refits(&problem, &problem.params(), 40, true, |_| true);
    }
}

#[test]
fn windows_take_ridge_and_non_negative_slopes() {
    let problem = Generator::new(6).easy(200, 4);
    for params in [problem.params().ridge(3.0), problem.params().positive(true)] {
        assert_refits(&problem, &params, 30, false, |_| true);
        let refused =
            params.fit_rolling(&problem.x, &problem.y, Window::rolling(30).std_errors(true));
        assert!(matches!(refused, Err(Error::NoInference { .. })));
    }
}

#[test]
fn f32_windows_are_the_rounded_f64_ones() {
    let problem = Generator::new(7).easy(500, 3).rounded_to_f32();
    let (params, y) = (problem.params(), problem.y.mapv(|y| y as f32));
    let narrow = params.fit_rolling(&problem.x_as(), &y, 60).unwrap();
    let wide = params.fit_rolling(&problem.x, &problem.y, 60).unwrap();
    assert_eq!(narrow.coef(), wide.coef().mapv(|slope| slope as f32));
}

#[test]
fn n_jobs_changes_no_bit() {
    let Problem { x, y, .. } = Generator::new(8).easy(40_000, 4);
    for window in [
        Window::rolling(250),
        Window::rolling(3000),
        Window::expanding(9),
    ] {
        let [one, three] = [1, 3].map(|jobs| {
            let params = LinearRegression::builder().n_jobs(jobs);
            params.fit_rolling(&x, &y, window.std_errors(true)).unwrap()
        });
        assert!(one.coef() == three.coef() && one.intercept() == three.intercept());
        assert!(one.std_errors() == three.std_errors());
    }
}

#[test]
fn a_short_series_gives_no_rows_and_bad_input_an_error() {
    let (Problem { mut x, y, .. }, params) =
        (Generator::new(9).easy(10, 2), LinearRegression::builder());
    for (rows, window) in [(10, 11), (10, usize::MAX), (0, 3)] {
        let fits = params.fit_rolling(&x.slice(s![..rows, ..]), &y.slice(s![..rows]), window);
        assert_eq!(fits.unwrap().coef().dim(), (0, 2));
    }
    assert!(matches!(
        params.fit_rolling(&x, &y, 0),
        Err(Error::InvalidParameter { .. })
    ));
    assert!(matches!(
        params.fit_rolling(&x, &Array1::zeros(9), 3),
        Err(Error::LengthMismatch { .. })
    ));
    x[[7, 1]] = f64::NAN;
    assert!(matches!(
        params.fit_rolling(&x, &y, 3),
        Err(Error::NonFinite { row: 7, .. })
    ));
}
