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

pub fn prepare_f64(
    library: &str,
    operation: &str,
    data: Problem<f64>,
    training: Problem<f64>,
) -> Prepared {
    match library {
        "anofox" => anofox::prepare(operation, data, training),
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
    F: ndarray_ols::Float + ::linfa::Float + smartcore::Float,
{
    match library {
        "ours" => ours::prepare(operation, data, training),
        "linfa" => linfa::prepare(operation, data, training),
        "smartcore" => smartcore::prepare(operation, data, training),
        _ => Err(format!("no Rust contestant is called {library}").into()),
    }
}
