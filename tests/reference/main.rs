//! The library against reference data that the project does not ship.
//!
//! Run with `OLS_REFERENCE_DIR=<folder> cargo test --test reference -- --ignored`.

#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "io")]
mod files;
mod hard_cases;
mod long_stream;
mod nist;
mod r_lm;
#[cfg(feature = "io")]
mod wrong_files;

use std::{env, fs, path::PathBuf};

use ndarray::Array1;
use serde_json::Value;

fn path(relative_path: &str) -> PathBuf {
    let folder =
        env::var_os("OLS_REFERENCE_DIR").expect("OLS_REFERENCE_DIR must name the reference folder");
    PathBuf::from(folder).join(relative_path)
}

/// The text of a file in the reference folder.
fn read(relative_path: &str) -> String {
    let path = path(relative_path);
    fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}

/// NaN and the infinities are written as strings.
fn number(value: &Value) -> f64 {
    value
        .as_f64()
        .unwrap_or_else(|| value.as_str().unwrap().parse().unwrap())
}

fn vector(values: &Value) -> Array1<f64> {
    values.as_array().unwrap().iter().map(number).collect()
}

/// Zero if both are zero.
fn relative_error(got: f64, want: f64) -> f64 {
    if got == want {
        0.0
    } else {
        ((got - want) / want).abs()
    }
}
