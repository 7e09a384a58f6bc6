//! Reading tables from files, and fitting them.

#[path = "../common/counting.rs"]
mod counting;
#[path = "../common/seeded.rs"]
mod seeded;

mod chunks;
mod forms;
mod fuzz;
mod limits;
mod numbers;
mod refusals;
mod selection;
mod totals;

use std::fmt::Debug;

use ndarray_ols::Result;
use ndarray_ols::io::Table;
use tempfile::NamedTempFile;

fn read(text: impl AsRef<[u8]>) -> Result<Table> {
    Table::options().read_from(text.as_ref())
}

fn file(text: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, phrases: &[&str]) {
    let message = result.unwrap_err().to_string();
    for phrase in phrases {
        assert!(message.contains(phrase), "no {phrase:?} in: {message}");
    }
}
