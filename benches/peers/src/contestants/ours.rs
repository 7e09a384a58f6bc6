//! ndarray-ols with its default settings.

use ndarray_ols::ndarray::{ArrayView1, ArrayView2, Axis, aview1, concatenate};
use ndarray_ols::{Covariance, Float, LinearRegression, Params};

use crate::common::cells::{FOLDS, RIDGE_ALPHA, RIDGE_ALPHAS, WINDOW_ROWS};
use crate::common::{inputs, streams};
use crate::job::{Answer, Fallible, Prepared, job, scalar_job};
use crate::problem::Problem;

pub fn prepare<F: Float + From<f32>>(
    operation: &str,
    data: Problem<F>,
    training: Problem<F>,
) -> Prepared {
    let (x, y) = (data.features(), data.targets());
    let params = LinearRegression::builder().fit_intercept(data.fit_intercept);
    match operation {
        "fit" => job(fitter(params, data), coefficients),
        "ridge" => job(fitter(params.ridge(RIDGE_ALPHA), data), coefficients),
        "positive" => job(fitter(params.positive(true), data), coefficients),
        "fit_columns" => {
            let columns = inputs::columns(&x);
            job(move || Ok(inputs::fit_columns(&columns, &y)?), coefficients)
        }
        "fit_rows" => {
            let rows = inputs::rows(&x);
            job(move || Ok(params.fit(&rows, &y)?), coefficients)
        }
        "fit_gaps" => {
            let (x, params) = (inputs::with_gaps(&x), params.skip_missing(true));
            job(move || Ok(params.fit(&x, &y)?), coefficients)
        }
        "stream_chunks" => job(move || Ok(streams::fit_by_chunks(&x, &y)?), coefficients),
        "stream_rows" => job(move || Ok(streams::fit_by_rows(&x, &y)?), coefficients),
        "fit_summary" => {
            let fit = fitter(params, data);
            job(
                move || summarize(&fit()?),
                |values| values.iter().copied().collect(),
            )
        }
        "fit_multi" => job(
            move || Ok(params.fit_multi(&x, &data.target_columns())?),
            |fits| coefficient_rows(fits.coef().view(), fits.intercept().view()),
        ),
        "fit_rolling" => job(
            move || Ok(params.fit_rolling(&x, &y, WINDOW_ROWS)?),
            |fits| coefficient_rows(fits.coef(), fits.intercept()),
        ),
        "cross_validate" => job(
            move || Ok(params.cross_validate(&x, &y, FOLDS)?),
            |folds| {
                folds
                    .scores
                    .iter()
                    .chain(&folds.mean_squared_errors)
                    .copied()
                    .collect()
            },
        ),
        "fit_ridge_cv" => job(
            move || Ok(params.fit_ridge_cv(&x, &y, &RIDGE_ALPHAS, FOLDS)?),
            |search| {
                let mut answer = coefficients(&search.model);
                answer.values.extend(&search.mean_squared_errors);
                answer
            },
        ),
        _ => prepare_fitted(operation, data, fitter(params, training)()?),
    }
}

fn prepare_fitted<F: Float>(
    operation: &str,
    data: Problem<F>,
    model: LinearRegression<F>,
) -> Prepared {
    let (x, y) = (data.features(), data.targets());
    match operation {
        "predict" => job(
            move || Ok(model.predict(&x)?),
            |values| values.iter().copied().collect(),
        ),
        "predict_one" => scalar_job(move || Ok(model.predict_one(data.values)?)),
        "score" => scalar_job(move || Ok(model.score(&x, &y)?)),
        "hc3_leverage" => job(
            move || {
                let diagnostics = model.diagnostics(&x, &y)?;
                Ok((
                    diagnostics.summary(Covariance::Hc3)?,
                    diagnostics.leverage().to_owned(),
                ))
            },
            |(summary, leverage)| {
                summary
                    .std_errors()
                    .iter()
                    .chain(leverage)
                    .copied()
                    .collect()
            },
        ),
        _ => Ok(None),
    }
}

fn fitter<F: Float>(
    params: Params,
    data: Problem<F>,
) -> impl Fn() -> Fallible<LinearRegression<F>> {
    let (x, y) = (data.features(), data.targets());
    move || match data.weights {
        Some(weights) => Ok(params.fit_weighted(&x, &y, &aview1(weights))?),
        None => Ok(params.fit(&x, &y)?),
    }
}

/// The values of `_summary` in `harness/reference.py`, in its order.
fn summarize<F: Float>(model: &LinearRegression<F>) -> Fallible<Vec<f64>> {
    let summary = model.summary()?;
    let (limits, f_test) = (summary.conf_int(0.95)?, summary.f_test());
    let vectors = [
        summary.coef(),
        summary.std_errors(),
        summary.t_values(),
        summary.p_values(),
        limits.column(0),
        limits.column(1),
    ];
    let scalars = [
        summary.residual_std_error(),
        summary.r_squared(),
        summary.adj_r_squared(),
        f_test.statistic,
        f_test.p_value,
        summary.log_likelihood(),
        summary.aic(),
        summary.bic(),
    ];
    Ok(vectors
        .into_iter()
        .flatten()
        .copied()
        .chain(scalars)
        .collect())
}

fn coefficients<F: Float>(model: &LinearRegression<F>) -> Answer {
    let report = model.report();
    let note = format!(
        "{:?}, passes {}, refinement steps {}, condition {:.1e}",
        report.solver(),
        report.passes(),
        report.refinement_steps(),
        report.condition_number(),
    );
    Answer {
        note,
        ..model
            .coef()
            .iter()
            .copied()
            .chain([model.intercept()])
            .collect()
    }
}

/// The slopes and then the intercept of each of several fits.
fn coefficient_rows<F: Float>(slopes: ArrayView2<F>, intercepts: ArrayView1<F>) -> Answer {
    concatenate![Axis(1), slopes, intercepts.insert_axis(Axis(1))]
        .into_iter()
        .collect()
}
