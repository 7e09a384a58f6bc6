//! How much memory a fit takes, measured by a counting allocator.

mod common;
#[path = "common/counting.rs"]
mod counting;

use std::sync::{Mutex, MutexGuard, PoisonError};

use common::{check::*, generate::Generator};
use counting::{ALLOCATIONS, with_peak};
use ndarray::{Array2, Array3, arr0, s};
use ndarray_ols::{Columns, Error, LinearRegression, Solver};

const MIB: usize = 1 << 20;

/// The byte counts are those of the whole process, so each test runs alone.
fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

#[test]
fn four_million_rows_take_under_16_mib_on_every_route() {
    let _turn = alone();
    let routes = [
        (0, Solver::Cholesky, false),
        (16, Solver::Cholesky, true),
        (1 << 20, Solver::Qr, true),
    ];
    // Fresh pages cost more than the fits, so the routes share one allocation.
    let (mut x, mut y) = (Array3::zeros((4000, 1000, 20)), Array2::zeros((4000, 1000)));
    for (overlap, solver, refined) in routes {
        let planted = Generator::new(1).planted(500, 20, overlap);
        x.assign(&planted.problem.x);
        y.assign(&planted.problem.y);
        let (x, y) = (x.to_shape((4_000_000, 20)).unwrap(), y.flatten());
        let (model, peak) = with_peak(|| LinearRegression::fit(&x, &y).unwrap());
        let report = model.report();
        assert_eq!(
            (report.solver(), report.refinement_steps() > 0),
            (solver, refined)
        );
        assert_close_in_norm(&model.coef(), &planted.coef, ACCURACY);
        assert!(peak < 16 * MIB, "{peak} bytes; {report:?}");
    }
}

#[test]
fn weights_f32_short_rank_and_scoring_copy_no_column() {
    let _turn = alone();
    let rows = 4_000_000;
    let mut random = Generator::new(2);
    let mut problem = random.easy(1000, 3);
    problem.x.column_mut(2).fill(1.0);
    let problem = problem.tiled(rows / 1000);
    let x = problem.x_as::<f32>();
    let x = x.slice(s![.., ..;-1]);
    let (y, weights) = (
        problem.y.mapv(|y| y as f32),
        problem.y.mapv(|y| y.abs() as f32),
    );
    let one_column = rows * size_of::<f32>();

    let params = LinearRegression::builder().n_jobs(2);
    let (model, peak) = with_peak(|| params.fit_weighted(&x, &y, &weights).unwrap());
    assert_eq!(model.rank(), 2);
    assert!(peak < one_column / 4, "fitting took {peak} bytes");
    let (_, peak) = with_peak(|| model.score_weighted(&x, &y, &weights).unwrap());
    assert!(peak < one_column / 4, "scoring took {peak} bytes");
}

#[test]
fn a_wide_fit_takes_at_most_four_copies_and_one_fewer_in_place() {
    let _turn = alone();
    let mut problem = Generator::new(3).easy(100, 50_000);
    let (x, y) = (&mut problem.x, &problem.y);
    let copies = |bytes: usize| bytes as f64 / (100 * 50_000 * size_of::<f64>()) as f64;

    let params = LinearRegression::builder();
    let (copied, copying) = with_peak(|| params.fit_mut(x, y).unwrap());
    let (in_place, overwriting) = with_peak(|| params.copy_x(false).fit_mut(x, y).unwrap());
    let (copying, overwriting) = (copies(copying), copies(overwriting));
    assert!(
        copying <= 4.0 && overwriting <= 3.0,
        "{copying} and {overwriting} copies"
    );
    assert!(
        (copying - overwriting).round() >= 1.0,
        "{copying} and {overwriting} copies"
    );
    assert_close_in_norm(&in_place.coef(), &copied.coef(), ACCURACY);
}

#[test]
fn a_wide_fit_with_a_repeated_row_takes_at_most_four_copies_or_three_in_place() {
    let _turn = alone();
    let rows: Vec<_> = (0..99).chain([0]).collect();
    let dense = Generator::new(5).easy(99, 50_000).select(&rows);
    // Only the first feature tells row 1 from row 2, so no other depends on it.
    let mut with_lone_feature = dense.clone();
    let twin = dense.x.slice(s![2, 1..]);
    with_lone_feature.x.slice_mut(s![1, 1..]).assign(&twin);

    for mut problem in [dense, with_lone_feature] {
        let (x, y) = (&mut problem.x, &problem.y);
        let copy = x.len() * size_of::<f64>();
        let [copied, in_place] = [(true, 4), (false, 3)].map(|(copy_x, copies)| {
            let params = LinearRegression::builder().copy_x(copy_x);
            let (model, peak) = with_peak(|| params.fit_mut(x, y).unwrap());
            assert_eq!(model.rank(), 98);
            assert!(peak <= copies * copy, "{peak} bytes with copy_x({copy_x})");
            model
        });
        assert_close_in_norm(&in_place.coef(), &copied.coef(), ACCURACY);
    }
}

#[test]
fn a_problem_past_the_limit_is_refused_before_it_allocates() {
    let _turn = alone();
    let one = arr0(1.0);
    for (rows, columns) in [(20_000, 20_000), (100, 30_000_000)] {
        let (x, y) = (
            one.broadcast((rows, columns)).unwrap(),
            one.broadcast(rows).unwrap(),
        );
        let (result, peak) = with_peak(|| LinearRegression::fit(&x, &y));
        assert!(matches!(result, Err(Error::TooLarge { .. })));
        assert!(peak < MIB / 16, "{peak} bytes");
    }
}

#[test]
fn predict_one_allocates_nothing() {
    let _turn = alone();
    let model = Generator::new(4).easy(30, 3).fit();
    let before = ALLOCATIONS.get();
    let at_origin = model.predict_one([0.0; 3]).unwrap();
    assert_eq!(ALLOCATIONS.get(), before);
    assert_eq!(at_origin, model.intercept());
}

#[test]
fn a_stream_holds_memory_logarithmic_in_its_rows() {
    let _turn = alone();
    let chunk = Generator::new(6).easy(500, 20);
    let [few, many] = [1 << 6, 1 << 12].map(|chunks| {
        let (rows, peak) = with_peak(|| {
            let mut accumulator = chunk.params().n_jobs(1).accumulator(20);
            for _ in 0..chunks {
                accumulator.update(&chunk.x, &chunk.y).unwrap();
            }
            accumulator.n_rows()
        });
        assert_eq!(rows, 500 * chunks);
        peak
    });
    // Six doublings add six factors, and a frame takes less than its triangle.
    let factor = 2 * 21 * 21 * size_of::<f64>();
    assert!(many <= few + 6 * factor, "{few} bytes grew to {many}");
}

#[test]
fn compacted_accumulators_keep_no_rows() {
    let _turn = alone();
    let planted = Generator::new(9).planted(350, 10, 0);
    let compacted = |_| {
        let mut accumulator = LinearRegression::builder().accumulator(10);
        accumulator
            .update(&planted.problem.x, &planted.problem.y)
            .unwrap();
        accumulator.compact().unwrap();
        accumulator
    };
    let (accumulators, peak) = with_peak(|| (0..1000).map(compacted).collect::<Vec<_>>());
    // Their rows alone would take 60 MB.
    assert!(peak < 4 * MIB, "{peak} bytes");
    let model = accumulators[0].fit().unwrap();
    assert_close_in_norm(&model.coef(), &planted.coef, ACCURACY);
}

#[test]
fn a_fold_for_each_row_takes_less_than_the_data() {
    let _turn = alone();
    let problem = Generator::new(10).easy(4000, 40);
    let (x, y) = (&problem.x, &problem.y);
    let (folds, peak) = with_peak(|| problem.params().cross_validate(x, y, 4000).unwrap());
    assert!(peak < x.len() * size_of::<f64>(), "{peak} bytes");
    let residuals = problem.params().leave_one_out(x, y).unwrap();
    assert_close_in_norm(&folds.mean_squared_errors, &residuals.pow2(), 1e-10);
}

#[test]
fn an_accumulator_knows_its_memory() {
    let _turn = alone();
    for (features, rows) in [(1, 3), (3, 100), (10, 5000)] {
        let chunk = Generator::new(11).easy(rows, features);
        let (accumulator, held) = counting::with_thread_rest(|| {
            let mut accumulator = chunk.params().n_jobs(1).accumulator(features);
            (0..3).for_each(|_| accumulator.update(&chunk.x, &chunk.y).unwrap());
            accumulator
        });
        let share = accumulator.heap_bytes() as f64 / held as f64;
        assert!((0.8..=1.0).contains(&share), "{share} of {held} bytes");
    }
}

#[test]
fn columns_and_lists_of_rows_are_not_copied() {
    let _turn = alone();
    let rows = 1_000_000;
    let counts: Vec<u32> = (0..rows).map(|i| i % 1000).collect();
    let y = Generator::new(3).vector(counts.len()).to_vec();
    let nested: Vec<Vec<f64>> = counts.iter().map(|&i| vec![i.into()]).collect();
    let params = LinearRegression::new().n_jobs(2);
    let (_, peak) = with_peak(|| {
        let model = params.fit(&Columns::new().with(&counts), &y).unwrap();
        model.score(&nested, &y).unwrap();
        params.cross_validate(&nested, &y, 5).unwrap()
    });
    assert!(peak < MIB, "{peak} bytes");
}
