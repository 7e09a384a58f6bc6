//! Cross-validation equals refitting.

use ndarray::{Array1, s};
use ndarray_ols::{Error, LinearRegression, Params};

use crate::common::check::*;
use crate::common::{generate::Generator, problem::Problem};

/// Refits predict in working precision, so their own residuals are no better.
const REFIT_ACCURACY: f64 = 1e-9;

/// Tall, off centre, dependent, with a row that alone sets a slope, nearly square, and wide.
fn problems() -> Vec<Problem> {
    let mut random = Generator::new(1);
    let mut lone = random.matrix(30, 3);
    lone.slice_mut(s![1.., 2]).fill(0.0);
    let designs = [
        random.matrix(103, 4),
        random.matrix(50, 2) + 1e4,
        random.indicators(60, 4),
        lone,
        random.matrix(10, 8),
        random.matrix(12, 30),
    ];
    let problems = designs.map(|x| random.target_for(x, 1.0));
    let both = |problem: Problem| [problem.clone(), problem.with_intercept(false)];
    problems.into_iter().flat_map(both).collect()
}

/// Each fold's score and mean squared error.
fn refitted(problem: &Problem, params: &Params, folds: usize) -> (Array1<f64>, Array1<f64>) {
    let (rows, mut top) = (problem.y.len(), 0);
    let (mut scores, mut errors) = (Array1::zeros(folds), Array1::zeros(folds));
    for fold in 0..folds {
        let end = top + (rows - top).div_ceil(folds - fold);
        let (model, held_out) = (
            problem.without(top..end).fit_with(params).unwrap(),
            problem.rows(top..end),
        );
        scores[fold] = held_out.score(&model, &held_out.x);
        errors[fold] = (model.predict(&held_out.x).unwrap() - held_out.y)
            .pow2()
            .mean()
            .unwrap();
        top = end;
    }
    (scores, errors)
}

#[test]
fn folds_equal_refitting() {
    for problem in problems() {
        let plain = problem.params();
        let ridge = plain.clone().ridge(2.0);
        for params in [
            plain,
            ridge.clone().normalize(true),
            ridge.clone().positive(true),
            ridge,
        ] {
            for folds in [2, 5, problem.y.len()] {
                let got = params
                    .cross_validate(&problem.x, &problem.y, folds)
                    .unwrap();
                let (scores, errors) = refitted(&problem, &params, folds);
                if folds == problem.y.len() {
                    assert!(got.scores.iter().chain(&scores).all(|score| score.is_nan()));
                } else {
                    assert_close_in_norm(&got.scores, &scores, REFIT_ACCURACY);
                }
                assert_close_in_norm(&got.mean_squared_errors, &errors, REFIT_ACCURACY);
            }
        }
    }
}

#[test]
fn scores_hold_in_extreme_units_and_when_folds_differ_in_size() {
    for (x_unit, y_unit, rows) in [
        (1e200, 1e200, 60),
        (1e-200, 1e-200, 60),
        (1e-150, 1e150, 60),
        (1e-100, 1e-100, 20),
        (1e100, 1e100, 40),
    ] {
        for fit_intercept in [true, false] {
            let mut problem = Generator::new(2).easy(60, 2).with_intercept(fit_intercept);
            problem
                .x
                .slice_mut(s![..rows, ..])
                .mapv_inplace(|x| x * x_unit);
            problem.y.slice_mut(s![..rows]).mapv_inplace(|y| y * y_unit);
            let got = problem
                .params()
                .cross_validate(&problem.x, &problem.y, 3)
                .unwrap();
            assert_each_close(
                &got.scores,
                &refitted(&problem, &problem.params(), 3).0,
                REFIT_ACCURACY,
            );
        }
    }
}

#[test]
fn a_score_out_of_range_is_an_error() {
    let Problem { x, mut y, .. } = Generator::new(2).easy(60, 2);
    y.slice_mut(s![..20]).mapv_inplace(|y| y * 1e-200);
    let refused = LinearRegression::builder().cross_validate(&x, &y, 3);
    assert!(
        matches!(refused, Err(Error::Overflow { .. })),
        "{refused:?}"
    );
}

#[test]
fn a_constant_target_scores_as_it_does_when_refitted() {
    let mut problem = Generator::new(3).easy(50, 2);
    problem.y.fill(0.1);
    let got = problem
        .params()
        .cross_validate(&problem.x, &problem.y, 5)
        .unwrap();
    assert_eq!(got.scores, Array1::<f64>::ones(5));
}

#[test]
fn leave_one_out_equals_refitting() {
    for problem in problems() {
        for alpha in [0.0, 1e-3, 2.0] {
            let params = problem.params().ridge(alpha);
            let want = Array1::from_shape_fn(problem.y.len(), |row| {
                let model = problem.without(row..row + 1).fit_with(&params).unwrap();
                problem.y[row] - model.predict_one(problem.x.row(row)).unwrap()
            });
            let got = params.leave_one_out(&problem.x, &problem.y).unwrap();
            assert_close_in_norm(&got, &want, REFIT_ACCURACY);
        }
    }
}

#[test]
fn the_ridge_search_picks_the_least_refitted_error() {
    let alphas = [100.0, 1e-2, 1.0, 0.0, 10.0];
    for problem in problems() {
        let params = problem.params();
        let search = params
            .fit_ridge_cv(&problem.x, &problem.y, &alphas, 4)
            .unwrap();
        let errors = alphas.map(|alpha| {
            refitted(&problem, &params.clone().ridge(alpha), 4)
                .1
                .mean()
                .unwrap()
        });
        assert_each_close(
            &search.mean_squared_errors,
            &Array1::from_iter(errors),
            REFIT_ACCURACY,
        );
        let best = (0..5)
            .min_by(|&a, &b| errors[a].total_cmp(&errors[b]))
            .unwrap();
        assert_eq!(search.alpha, alphas[best]);
        assert_eq!(
            search.model,
            problem.fit_with(&params.ridge(alphas[best])).unwrap()
        );
    }
}

#[test]
fn the_ridge_search_does_not_depend_on_the_units_of_the_target() {
    let Problem { x, y, .. } = Generator::new(4).easy(60, 3);
    for unit in [1e-200, 1.0, 1e200] {
        let search = LinearRegression::builder().fit_ridge_cv(&x, &(&y * unit), &[1e6, 0.1], 4);
        assert_eq!(search.unwrap().alpha, 0.1, "in units of {unit:e}");
    }
}

#[test]
fn bad_input_is_refused() {
    let (Problem { mut x, y, .. }, params) =
        (Generator::new(5).easy(20, 2), LinearRegression::builder());
    let refusals = [
        params.cross_validate(&x, &y, 1).err(),
        params.cross_validate(&x, &y, 21).err(),
        params.fit_ridge_cv(&x, &y, &[], 4).err(),
        params.fit_ridge_cv(&x, &y, &[1.0, -1.0], 4).err(),
        params.clone().positive(true).leave_one_out(&x, &y).err(),
        params
            .leave_one_out(&x.slice(s![..1, ..]), &y.slice(s![..1]))
            .err(),
    ];
    for refusal in refusals {
        assert!(
            matches!(refusal, Some(Error::InvalidParameter { .. })),
            "{refusal:?}"
        );
    }
    x[[17, 1]] = f64::NAN;
    assert!(matches!(
        params.cross_validate(&x, &y, 4),
        Err(Error::NonFinite { row: 17, .. })
    ));
}
