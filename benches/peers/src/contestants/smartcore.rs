//! smartcore with QR, the faster of its two solvers. It has no weights and always fits an intercept.

use smartcore::linalg::basic::arrays::Array;
use smartcore::linalg::basic::matrix::DenseMatrix;
use smartcore::linear::linear_regression::{
    LinearRegression, LinearRegressionParameters, LinearRegressionSolverName,
};
use smartcore::metrics::r2;
use smartcore::numbers::{floatnum::FloatNumber, realnum::RealNumber};

use crate::job::{Fallible, Prepared, job, scalar_job};
use crate::problem::Problem;

/// The floats that smartcore can both fit and score.
pub trait Float: RealNumber + FloatNumber + Into<f64> {}

impl Float for f32 {}
impl Float for f64 {}

type Model<F> = LinearRegression<F, F, DenseMatrix<F>, Vec<F>>;

pub fn prepare<F: Float>(operation: &str, data: Problem<F>, training: Problem<F>) -> Prepared {
    if data.weights.is_some() || !data.fit_intercept {
        return Ok(None);
    }
    let (x, y) = (features(data)?, data.y.to_vec());
    if operation == "fit" {
        return job(
            move || fit(&x, &y),
            |model| {
                model
                    .coefficients()
                    .iterator(0)
                    .chain([model.intercept()])
                    .copied()
                    .collect()
            },
        );
    }
    let model = fit(&features(training)?, &training.y.to_vec())?;
    match operation {
        "predict" | "predict_one" => job(
            move || Ok(model.predict(&x)?),
            |values| values.iter().copied().collect(),
        ),
        "score" => scalar_job(move || Ok(r2(&y, &model.predict(&x)?))),
        _ => Ok(None),
    }
}

fn fit<F: Float>(x: &DenseMatrix<F>, y: &Vec<F>) -> Fallible<Model<F>> {
    let params = LinearRegressionParameters::default().with_solver(LinearRegressionSolverName::QR);
    Ok(LinearRegression::fit(x, y, params)?)
}

fn features<F: Float>(data: Problem<F>) -> Fallible<DenseMatrix<F>> {
    Ok(DenseMatrix::new(
        data.rows,
        data.columns,
        data.values.to_vec(),
        data.column_major,
    )?)
}
