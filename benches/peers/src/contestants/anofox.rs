//! anofox-regression with Cholesky, its fastest solver, and without its inference.

use anofox_regression::core::SolverType;
use anofox_regression::solvers::{
    FittedRegressor, MomentAccumulator, OlsRegressor, Regressor, SufficientStats, WlsRegressor,
};
use faer::{Col, ColRef, Mat};

use crate::job::{Answer, Prepared, job, scalar_job};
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
        None => prepare_with(unweighted(data), operation, data, training),
    }
}

/// Its two accumulators, of raw and of centred moments. The data must be row-major.
pub fn prepare_stream(operation: &str, data: Problem<f64>) -> Prepared {
    let regressor = unweighted(data);
    let rows = move || data.values.chunks_exact(data.columns).zip(data.y);
    match operation {
        "stream_rows" => job(
            move || {
                let mut moments = MomentAccumulator::new(data.columns);
                rows().try_for_each(|(row, &y)| moments.push_row(row, y))?;
                Ok(regressor.fit_from_accumulator(&moments)?)
            },
            coefficients,
        ),
        "stream_rows_centred" => job(
            move || {
                let mut state = SufficientStats::new(data.columns);
                rows().try_for_each(|(row, &y)| state.push(row, y))?;
                Ok(regressor.fit_from_state(&state)?)
            },
            coefficients,
        ),
        _ => Ok(None),
    }
}

fn unweighted(data: Problem<f64>) -> OlsRegressor {
    OlsRegressor::builder()
        .with_intercept(data.fit_intercept)
        .compute_inference(false)
        .solve_method(SolverType::Cholesky)
        .build()
}

fn coefficients(model: &impl FittedRegressor) -> Answer {
    let slopes = model.coefficients().iter().copied();
    slopes.chain([model.intercept().unwrap_or(0.0)]).collect()
}

fn prepare_with(
    regressor: impl Regressor + 'static,
    operation: &str,
    data: Problem<f64>,
    training: Problem<f64>,
) -> Prepared {
    let (x, y) = (features(data), column(data.y));
    if operation == "fit" {
        return job(move || Ok(regressor.fit(&x, &y)?), coefficients);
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
