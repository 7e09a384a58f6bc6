//! ndarray-ols with its default settings.

use ndarray_ols::ndarray::aview1;
use ndarray_ols::{Covariance, Float, LinearRegression};

use crate::job::{Answer, Fallible, Prepared, job, scalar_job};
use crate::problem::Problem;

pub fn prepare<F: Float>(operation: &str, data: Problem<F>, training: Problem<F>) -> Prepared {
    let (x, y) = (data.features(), data.targets());
    if operation == "fit" {
        return job(fitter(data), coefficients);
    }
    if operation == "fit_summary" {
        let fit = fitter(data);
        return job(
            move || summarize(&fit()?),
            |values| values.iter().copied().collect(),
        );
    }
    let model = fitter(training)()?;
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

fn fitter<F: Float>(data: Problem<F>) -> impl Fn() -> Fallible<LinearRegression<F>> {
    let params = LinearRegression::builder().fit_intercept(data.fit_intercept);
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
