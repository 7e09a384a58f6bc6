//! Each Rust library's fastest documented call for each operation.
//!
//! A `prepare` function gets the rows to time the operation on and, for operations that need a
//! fitted model, the rows to train it on. It converts them to the library's own matrix type before
//! the clock starts. A fit answers with the slopes, then the intercept.

mod anofox;
mod linfa;
mod ours;
mod smartcore;

use crate::job::Prepared;
use crate::problem::Problem;

/// What every Rust peer offers. Nothing else is worth converting the data for.
const BASIC_OPERATIONS: [&str; 4] = ["fit", "predict", "predict_one", "score"];

pub fn prepare_f64(
    library: &str,
    operation: &str,
    data: Problem<f64>,
    training: Problem<f64>,
) -> Prepared {
    match library {
        "anofox" if BASIC_OPERATIONS.contains(&operation) => {
            anofox::prepare(operation, data, training)
        }
        "anofox" => anofox::prepare_stream(operation, data),
        _ => prepare_generic(library, operation, data, training),
    }
}

pub fn prepare_f32(
    library: &str,
    operation: &str,
    data: Problem<f32>,
    training: Problem<f32>,
) -> Prepared {
    match library {
        "anofox" => Ok(None),
        _ => prepare_generic(library, operation, data, training),
    }
}

fn prepare_generic<F>(
    library: &str,
    operation: &str,
    data: Problem<F>,
    training: Problem<F>,
) -> Prepared
where
    F: ndarray_ols::Float + From<f32> + ::linfa::Float + smartcore::Float,
{
    match library {
        "ours" => ours::prepare(operation, data, training),
        _ if !BASIC_OPERATIONS.contains(&operation) => Ok(None),
        "linfa" => linfa::prepare(operation, data, training),
        "smartcore" => smartcore::prepare(operation, data, training),
        _ => Err(format!("no Rust contestant is called {library}").into()),
    }
}
