//! ndarray-ols with its default settings.

use ndarray_ols::ndarray::aview1;
use ndarray_ols::{Float, LinearRegression};

use crate::job::{Answer, Fallible, Prepared, job, scalar_job};
use crate::problem::Problem;

pub fn prepare<F: Float>(operation: &str, data: Problem<F>, training: Problem<F>) -> Prepared {
    let (x, y) = (data.features(), data.targets());
    if operation == "fit" {
        return job(fitter(data), coefficients);
    }
    let model = fitter(training)()?;
    match operation {
        "predict" => job(
            move || Ok(model.predict(&x)?),
            |values| values.iter().copied().collect(),
        ),
        "predict_one" => scalar_job(move || Ok(model.predict_one(data.values)?)),
        "score" => scalar_job(move || Ok(model.score(&x, &y)?)),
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
