//! Small inputs on which other libraries have been reported to fail, with their exact answers.

use ndarray::Array2;
use ndarray_ols::Error;
use serde_json::Value;

use crate::common::layout::Layout;
use crate::common::problem::{Problem, Real};
use crate::{number, vector};

fn problem(case: &Value) -> Problem {
    let rows = case["x"].as_array().unwrap();
    let columns = rows.first().map_or(0, |row| vector(row).len());
    let x = Array2::from_shape_fn((rows.len(), columns), |(i, j)| number(&rows[i][j]));
    let mut problem = Problem::new(x, vector(&case["y"]))
        .with_intercept(case["fit_intercept"].as_bool().unwrap());
    problem.weights = case.get("weights").map(vector);
    match case.get("repeat") {
        Some(times) => problem.tiled(number(times) as usize),
        None => problem,
    }
}

fn kind(error: &Error) -> &'static str {
    match error {
        Error::LengthMismatch { .. } => "shape",
        Error::NoRows => "no_rows",
        Error::NonFinite { .. } => "non_finite",
        Error::NegativeWeight { .. } => "negative_weight",
        Error::ZeroTotalWeight => "zero_total_weight",
        _ => "another error",
    }
}

/// How the rows reach the library.
#[derive(Clone, Copy, Debug)]
enum Route {
    AtOnce(Layout),
    InChunksOf(usize),
}

/// The ways in which the fit differs from what is expected.
fn faults<F: Real>(problem: &Problem, route: Route, expect: &Value) -> Vec<String> {
    let (x, params) = (problem.x_as::<F>(), problem.params());
    let (outcome, x) = match route {
        Route::AtOnce(layout) => {
            let x = layout.store(&x);
            (problem.fit_as(&params, &x), x)
        }
        Route::InChunksOf(rows) => (problem.stream(&params, rows), x),
    };
    let model = match (outcome, expect["error"].as_str()) {
        (Ok(model), None) => model,
        (Err(error), Some(expected)) if kind(&error) == expected => return Vec::new(),
        (outcome, expected) => return vec![format!("{:?}, not {expected:?}", outcome.err())],
    };

    let slopes = vector(&expect["coef"]);
    assert_eq!(model.coef().len(), slopes.len());
    let mut values: Vec<_> = (model.coef().iter().zip(slopes))
        .map(|(got, want)| ("coef", got.to_f64(), want))
        .collect();
    values.push((
        "intercept",
        model.intercept().to_f64(),
        number(&expect["intercept"]),
    ));
    values.push(("rank", model.rank() as f64, number(&expect["rank"])));
    for (name, got) in [("rss", model.rss()), ("r2", problem.score(&model, &x))] {
        values.extend(expect.get(name).map(|want| (name, got, number(want))));
    }

    let summary = model.summary().unwrap();
    values.extend(
        expect
            .get("df_resid")
            .map(|want| ("df_resid", summary.df_resid() as f64, number(want))),
    );
    if let Some(errors) = expect.get("stderr").map(vector) {
        assert_eq!(summary.std_errors().len(), errors.len());
        values.extend(
            summary
                .std_errors()
                .iter()
                .zip(errors)
                .map(|(&got, want)| ("stderr", got, want)),
        );
    }

    let (rtol, atol) = (number(&expect["rtol"]), number(&expect["atol"]));
    let passes = |got: f64, want: f64| (got - want).abs() <= rtol * want.abs() + atol;
    (values.into_iter())
        .filter(|&(_, got, want)| !passes(got, want))
        .map(|(name, got, want)| format!("{name} is {got:e}, not {want:e}"))
        .collect()
}

fn assert_every_case_passes(routes: &[Route]) {
    let cases: Vec<Value> = serde_json::from_str(&crate::read("cases/hard.json")).unwrap();
    assert!(!cases.is_empty());
    let mut failures = Vec::new();
    for case in &cases {
        let faults = match case["dtype"].as_str().unwrap() {
            "f32" => faults::<f32>,
            "f64" => faults::<f64>,
            other => panic!("unknown dtype {other}"),
        };
        let problem = problem(case);
        for &route in routes {
            let found = faults(&problem, route, &case["expect"]);
            failures.extend(
                found
                    .iter()
                    .map(|fault| format!("{}, {route:?}: {fault}", case["id"])),
            );
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn every_case_in_every_dense_layout() {
    assert_every_case_passes(&Layout::dense().map(Route::AtOnce).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn every_case_in_chunks_and_row_by_row() {
    assert_every_case_passes(&[1, 3, 10_000, usize::MAX].map(Route::InChunksOf));
}
