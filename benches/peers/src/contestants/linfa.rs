//! linfa-linear with its default features. Its regression ignores weights.

use std::cell::RefCell;

use linfa::prelude::{Fit, Predict, PredictInplace, SingleTargetRegression};
use linfa::{DatasetBase, Float};
use linfa_linear::{FittedLinearRegression, LinearRegression};
use linfa_ndarray::{Array1, ArrayView2, ShapeBuilder, aview1};

use crate::job::{Fallible, Prepared, job, scalar_job};
use crate::problem::Problem;

pub fn prepare<F: Float + Into<f64>>(
    operation: &str,
    data: Problem<F>,
    training: Problem<F>,
) -> Prepared {
    if data.weights.is_some() {
        return Ok(None);
    }
    if operation == "fit" {
        return job(fitter(data)?, |model| {
            model
                .params()
                .iter()
                .copied()
                .chain([model.intercept()])
                .collect()
        });
    }
    let model = fitter(training)?()?;
    let (x, y) = (features(data)?, aview1(data.y));
    if operation == "predict_one" {
        let out = RefCell::new(Array1::zeros(1));
        return scalar_job(move || {
            let mut out = out.borrow_mut();
            model.predict_inplace(&x, &mut out);
            Ok(out[0])
        });
    }
    let predict = move || -> Array1<F> { model.predict(&x) };
    match operation {
        "predict" => job(
            move || Ok(predict()),
            |values| values.iter().copied().collect(),
        ),
        "score" => scalar_job(move || Ok(predict().r2(&y)?)),
        _ => Ok(None),
    }
}

fn fitter<F: Float>(
    data: Problem<F>,
) -> Fallible<impl Fn() -> Fallible<FittedLinearRegression<F>>> {
    let params = LinearRegression::new().with_intercept(data.fit_intercept);
    let dataset = DatasetBase::new(features(data)?, aview1(data.y));
    Ok(move || Ok(params.fit(&dataset)?))
}

/// A view in the release of ndarray that linfa is built on.
fn features<F>(data: Problem<F>) -> Fallible<ArrayView2<'static, F>> {
    let shape = (data.rows, data.columns).set_f(data.column_major);
    Ok(ArrayView2::from_shape(shape, data.values)?)
}
