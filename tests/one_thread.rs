//! With one job nothing starts rayon's pool. That can be seen only in a process of its own.

use ndarray_ols::Params;
use ndarray_ols::io::{Selection, Table};

#[test]
fn reading_obeys_n_jobs() {
    let rows = (0..200_000).map(|i| format!("{},{}.5\n", i % 97, i % 89));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("x,y\n{}", rows.collect::<String>())).unwrap();
    let selection = Selection::target("y");

    let table = Table::options().n_jobs(1).read(&file).unwrap();
    table.select(&selection).unwrap().fit().unwrap();
    let one_job = Params::default().n_jobs(1);
    Table::options()
        .accumulate(&file, &selection, &one_job)
        .unwrap();
    assert!(
        rayon::ThreadPoolBuilder::new().build_global().is_ok(),
        "the pool was started"
    );
    assert!(Table::options().n_jobs(0).read(&file).is_err());
}
