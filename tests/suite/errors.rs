//! Bad input gives an error that says where.

use ndarray::{Array1, Array2, arr0, array};
use ndarray_ols::{Error, Input, LinearRegression, Solver};

use crate::common::{generate::Generator, layout::Layout, problem::Problem};

const NON_FINITE: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

/// Asserts that a result is the given error, and that its message holds each of the words.
macro_rules! assert_error {
    ($result:expr, $pattern:pat $(if $guard:expr)? $(, [$($word:expr),*])?) => {{
        let error = $result.unwrap_err();
        assert!(matches!(error, $pattern $(if $guard)?), "{error:?}");
        $($(assert!(error.to_string().contains($word), "{:?} is not in: {error}", $word);)*)?
    }};
}

fn sound() -> Problem {
    Generator::new(1).easy(17, 3)
}

#[test]
fn lengths_that_differ() {
    let Problem { x, y, .. } = sound();
    let (model, short) = (sound().fit(), Array1::ones(12));
    for result in [
        LinearRegression::fit(&x, &short).map(drop),
        model.score(&x, &short).map(drop),
    ] {
        assert_error!(
            result,
            Error::LengthMismatch {
                x_shape: (17, 3),
                input: Input::Y,
                len: 12
            },
            ["17", "3", "12"]
        );
    }
    let params = LinearRegression::builder();
    for result in [
        params.fit_weighted(&x, &y, &short).map(drop),
        model.score_weighted(&x, &y, &short).map(drop),
    ] {
        assert_error!(
            result,
            Error::LengthMismatch {
                x_shape: (17, 3),
                input: Input::Weights,
                len: 12
            },
            ["weights"]
        );
    }
}

#[test]
fn the_wrong_number_of_features() {
    let (model, x) = (sound().fit(), Array2::zeros((8, 5)));
    assert_error!(
        model.predict(&x),
        Error::FeatureCount {
            x_shape: (8, 5),
            expected: 3
        },
        ["5", "3"]
    );
    assert_error!(
        model.decision_function(&x),
        Error::FeatureCount {
            x_shape: (8, 5),
            expected: 3
        }
    );
    assert_error!(
        model.score(&x, &Array1::zeros(8)),
        Error::FeatureCount {
            x_shape: (8, 5),
            expected: 3
        }
    );
    assert_error!(
        model.predict_one([1.0, 2.0]),
        Error::FeatureCount {
            x_shape: (1, 2),
            expected: 3
        }
    );
    // A vector is one feature, even when it is as long as a row.
    assert_error!(
        model.predict(&array![1.0, 2.0, 3.0]),
        Error::FeatureCount {
            x_shape: (3, 1),
            expected: 3
        }
    );
}

#[test]
fn no_rows() {
    let y = Array1::<f64>::zeros(0);
    for columns in [0, 1, 3] {
        assert_error!(
            LinearRegression::fit(&Array2::zeros((0, columns)), &y),
            Error::NoRows,
            ["rows"]
        );
    }
    assert_error!(
        sound().fit().score(&Array2::zeros((0, 3)), &y),
        Error::NoRows
    );
}

#[test]
fn a_non_finite_feature_is_named_on_every_route() {
    let mut random = Generator::new(2);
    for (rows, columns, row, column) in [
        (17, 3, 11, 2),
        (4, 9, 3, 7),
        (1, 1, 0, 0),
        (30_001, 5, 30_000, 4),
    ] {
        let mut problem = random.easy(rows, columns);
        for bad in NON_FINITE {
            problem.x[[row, column]] = bad;
            let names_the_cell = |error: Error| {
                assert_error!(
                    Err::<(), _>(error),
                    Error::NonFinite { input: Input::X, row: r, column: Some(c), value }
                        if (r, c, value.to_string()) == (row, column, bad.to_string()),
                    [&format!("row {row}"), &format!("column {column}")]
                );
            };
            for solver in [Solver::Auto, Solver::Cholesky, Solver::Qr] {
                let params = problem.params().solver(solver);
                names_the_cell(problem.fit_as(&params, &problem.x_as::<f32>()).unwrap_err());
                for layout in Layout::dense() {
                    names_the_cell(
                        problem
                            .fit_as(&params, &layout.store(&problem.x))
                            .unwrap_err(),
                    );
                }
            }
        }
    }
}

#[test]
fn a_non_finite_target_or_weight_is_named() {
    for bad in NON_FINITE {
        let mut values = Array1::ones(17);
        values[13] = bad;
        let (model, Problem { x, y, .. }) = (sound().fit(), sound());
        for result in [
            LinearRegression::fit(&x, &values).map(drop),
            model.score(&x, &values).map(drop),
        ] {
            assert_error!(
                result,
                Error::NonFinite {
                    input: Input::Y,
                    row: 13,
                    column: None,
                    ..
                },
                ["row 13"]
            );
        }
        let params = LinearRegression::builder();
        for result in [
            params.fit_weighted(&x, &y, &values).map(drop),
            model.score_weighted(&x, &y, &values).map(drop),
        ] {
            assert_error!(
                result,
                Error::NonFinite {
                    input: Input::Weights,
                    row: 13,
                    column: None,
                    ..
                }
            );
        }
    }
}

#[test]
fn a_weight_of_zero_does_not_excuse_a_non_finite_value() {
    for columns in [3, 30] {
        let mut weights = Array1::ones(17);
        weights[4] = 0.0;
        let problem = Generator::new(3).easy(17, columns).weighted(weights);
        for bad in NON_FINITE {
            let (mut in_x, mut in_y) = (problem.clone(), problem.clone());
            in_x.x[[4, 1]] = bad;
            in_y.y[4] = bad;
            assert_error!(
                in_x.fit_with(&in_x.params()),
                Error::NonFinite {
                    input: Input::X,
                    row: 4,
                    column: Some(1),
                    ..
                }
            );
            assert_error!(
                in_y.fit_with(&in_y.params()),
                Error::NonFinite {
                    input: Input::Y,
                    row: 4,
                    ..
                }
            );
        }
    }
}

#[test]
fn predicting_refuses_non_finite_values_even_at_a_slope_of_zero() {
    let mut problem = sound();
    problem.x.column_mut(1).fill(0.0);
    let model = problem.fit();
    for bad in NON_FINITE {
        problem.x[[9, 1]] = bad;
        for result in [
            model.predict(&problem.x).map(drop),
            model.score(&problem.x, &problem.y).map(drop),
        ] {
            assert_error!(
                result,
                Error::NonFinite {
                    input: Input::X,
                    row: 9,
                    column: Some(1),
                    ..
                }
            );
        }
        assert_error!(
            model.predict_one([0.0, bad, 0.0]),
            Error::NonFinite {
                input: Input::X,
                row: 0,
                column: Some(1),
                ..
            }
        );
    }
}

#[test]
fn a_negative_weight() {
    let (model, Problem { x, y, .. }) = (sound().fit(), sound());
    let mut weights = Array1::ones(17);
    weights[14] = -0.25;
    let params = LinearRegression::builder();
    for result in [
        params.fit_weighted(&x, &y, &weights).map(drop),
        model.score_weighted(&x, &y, &weights).map(drop),
    ] {
        assert_error!(
            result,
            Error::NegativeWeight {
                row: 14,
                value: -0.25
            },
            ["row 14", "-0.25"]
        );
    }
}

#[test]
fn weights_that_are_all_zero() {
    let (model, Problem { x, y, .. }) = (sound().fit(), sound());
    for zero in [0.0, -0.0] {
        let weights = Array1::from_elem(17, zero);
        assert_error!(
            LinearRegression::builder().fit_weighted(&x, &y, &weights),
            Error::ZeroTotalWeight,
            ["weight"]
        );
        assert_error!(
            model.score_weighted(&x, &y, &weights),
            Error::ZeroTotalWeight
        );
    }
}

#[test]
fn cholesky_refuses_what_it_cannot_solve_and_points_to_auto() {
    let mut random = Generator::new(4);
    let dependent = random
        .integers(30, 2, 50)
        .dot(&array![[1.0, 0.0, 1.0], [0.0, 1.0, 1.0]]);
    for x in [
        dependent,
        random.matrix(3, 8),
        random.conditioned(30, 4, 1e5),
    ] {
        let problem = random.target_for(x, 1.0);
        let cholesky = problem.params().solver(Solver::Cholesky);
        assert_error!(
            problem.fit_with(&cholesky),
            Error::IllConditioned { .. },
            ["Auto"]
        );
    }
}

#[test]
fn zero_jobs() {
    let params = LinearRegression::builder().n_jobs(0);
    assert_error!(
        sound().fit_with(&params),
        Error::InvalidParameter { .. },
        ["n_jobs"]
    );
}

#[test]
fn a_problem_past_the_size_limit() {
    let one = arr0(1.0);
    for (rows, columns) in [
        (16_385, 16_385),
        (1 << 40, 16_385),
        (2, 1 << 30),
        (1 << 14, 1 << 40),
    ] {
        let (x, y) = (
            one.broadcast((rows, columns)).unwrap(),
            one.broadcast(rows).unwrap(),
        );
        assert_error!(
            LinearRegression::fit(&x, &y),
            Error::TooLarge { .. },
            [&columns.to_string()]
        );
    }
}

#[test]
fn errors_can_be_boxed_and_sent() {
    let error: Box<dyn std::error::Error + Send + Sync> = Error::NoRows.into();
    assert!(matches!(error.downcast_ref(), Some(Error::NoRows)));
}

#[test]
fn an_output_too_large_to_allocate_is_an_error() {
    const ROWS: usize = 1 << 46;
    let (one, params) = (ndarray::arr0(1.0), LinearRegression::builder());
    let (x, few) = (one.broadcast(ROWS).unwrap(), array![1.0, 2.0, 4.0]);
    let model = params.fit(&few, &few).unwrap();
    let many = params.fit_multi(&few, &Array2::eye(3)).unwrap();
    for error in [
        model.predict(&x).err(),
        model.prediction_intervals(&x, 0.95).err(),
        model.diagnostics(&x, &x).err(),
        many.predict(&x).err(),
        params.fit_rolling(&x, &x, 5).err(),
        params.leave_one_out(&x, &x).err(),
        params.cross_validate(&x, &x, ROWS).err(),
    ] {
        assert!(
            matches!(error, Some(Error::OutOfMemory { .. })),
            "{error:?}"
        );
    }
}
