//! The library against reference data that the project does not ship.
//!
//! Run with `OLS_REFERENCE_DIR=<folder> cargo test --test reference -- --ignored`.

#[path = "../common/mod.rs"]
mod common;

mod hard_cases;
mod nist;

use std::{env, fs, path::PathBuf};

/// The text of a file in the reference folder.
fn read(relative_path: &str) -> String {
    let folder =
        env::var_os("OLS_REFERENCE_DIR").expect("OLS_REFERENCE_DIR must name the reference folder");
    let path = PathBuf::from(folder).join(relative_path);
    fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display()))
}
