//! A stream long enough for a chain of updates to fake a rank.

use ndarray_ols::LinearRegression;

use crate::common::{check::assert_within_bound, exact::Exact, generate::Generator};

#[test]
#[ignore = "takes several seconds"]
fn a_hundred_million_single_rows_keep_their_rank() {
    // A prime, so that no two buffers in a row hold the same rows.
    const PERIOD: usize = 10_007;
    let mut random = Generator::new(1);
    let mut x = random.integers(PERIOD, 3, 1_000_000) / 1024.0;
    let sum = &x.column(0) + &x.column(1);
    x.column_mut(2).assign(&sum);
    let problem = random.target_for(x, 1.0);
    let rows = problem.x.as_slice().unwrap().chunks(3).zip(&problem.y);

    let mut accumulator = LinearRegression::builder().accumulator(3);
    for (row, &y) in rows.cycle().take(PERIOD * 10_000) {
        accumulator.update_one(row, y).unwrap();
    }
    let model = accumulator.fit().unwrap();
    assert_eq!((model.rank(), accumulator.n_rows()), (2, PERIOD * 10_000));
    assert_within_bound(&model, &Exact::solve(&problem));
}
