//! anofox-regression with Cholesky, its fastest solver, and without its inference.

use anofox_regression::core::SolverType;
use anofox_regression::solvers::{FittedRegressor, OlsRegressor, Regressor, WlsRegressor};
use faer::{Col, ColRef, Mat};

use crate::job::{Prepared, job, scalar_job};
use crate::problem::Problem;

pub fn prepare(operation: &str, data: Problem<f64>, training: Problem<f64>) -> Prepared {
    let fitted_rows = if operation == "fit" { data } else { training };
    match fitted_rows.weights {
        Some(weights) => {
            let regressor = WlsRegressor::builder()
                .weights(column(weights))
                .with_intercept(data.fit_intercept)
                .compute_inference(false)
                .solve_method(SolverType::Cholesky);
            prepare_with(regressor.build(), operation, data, training)
        }
        None => {
            let regressor = OlsRegressor::builder()
                .with_intercept(data.fit_intercept)
                .compute_inference(false)
                .solve_method(SolverType::Cholesky);
            prepare_with(regressor.build(), operation, data, training)
        }
    }
}

fn prepare_with(
    regressor: impl Regressor + 'static,
    operation: &str,
    data: Problem<f64>,
    training: Problem<f64>,
) -> Prepared {
    let (x, y) = (features(data), column(data.y));
    if operation == "fit" {
        return job(
            move || Ok(regressor.fit(&x, &y)?),
            |model| {
                model
                    .coefficients()
                    .iter()
                    .copied()
                    .chain([model.intercept().unwrap_or(0.0)])
                    .collect()
            },
        );
    }
    let model = regressor.fit(&features(training), &column(training.y))?;
    match operation {
        "predict" | "predict_one" => job(
            move || Ok(model.predict(&x)),
            |values| values.iter().copied().collect(),
        ),
        "score" => scalar_job(move || Ok(model.score(&x, &y))),
        _ => Ok(None),
    }
}

fn features(data: Problem<f64>) -> Mat<f64> {
    let x = data.features();
    Mat::from_fn(data.rows, data.columns, |row, column| x[[row, column]])
}

fn column(values: &[f64]) -> Col<f64> {
    ColRef::from_slice(values).to_owned()
}
