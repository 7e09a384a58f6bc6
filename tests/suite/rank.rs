//! Dependent columns and too few rows: the right rank, and the slopes of least norm.

use ndarray::{Array1, Array2, Axis, array, concatenate, stack};
use ndarray_ols::Solver;
use proptest::prelude::*;

use crate::common::check::*;
use crate::common::{exact::Exact, generate::Generator, problem::Problem};
use crate::strategy::seeded;

/// Whole-number columns and exact combinations of them, shuffled, in units up to `2^units` apart.
fn dependent_columns(
    random: &mut Generator,
    rows: usize,
    base: usize,
    derived: usize,
    units: i32,
) -> Array2<f64> {
    let base = random.integers(rows, base, 1000);
    let derived = base.dot(&random.integers(base.ncols(), derived, 2));
    let x = concatenate![Axis(1), base, derived];
    let units =
        Array1::from_shape_simple_fn(x.ncols(), || random.power_of_two(-units / 2..=units / 2));
    x.select(Axis(1), &random.permutation(x.ncols())) * units
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn dependent_columns_in_mixed_units(
        seed in any::<u64>(),
        rows in 12..60usize,
        (base, derived) in (1..6usize, 1..4usize),
        units in 0..60,
        (weighted, fit_intercept, normalize) in any::<(bool, bool, bool)>(),
    ) {
        let mut random = Generator::new(seed);
        let x = dependent_columns(&mut random, rows, base, derived, units);
        let mut problem = random.target_for(x, 0.5).with_intercept(fit_intercept).normalized(normalize);
        problem.weights = weighted.then(|| random.weights(rows, 2.0));
        let exact = Exact::solve(&problem);
        for solver in [Solver::Auto, Solver::Qr] {
            assert_accurate(&problem.fit_with(&problem.params().solver(solver)).unwrap(), &exact);
        }
    }

    #[test]
    fn more_columns_than_rows_in_mixed_units(
        seed in any::<u64>(),
        (rows, spare_columns) in (1..7usize, 0..10usize),
        log_units in 0.0..8.0,
        (weighted, fit_intercept, normalize) in any::<(bool, bool, bool)>(),
    ) {
        let mut random = Generator::new(seed);
        let columns = rows + spare_columns;
        let units = random.weights(columns, 2.0 * log_units);
        let x = (random.matrix(rows, columns) + 2.0) * units;
        let mut problem = Problem::new(x, random.vector(rows)).with_intercept(fit_intercept).normalized(normalize);
        problem.weights = weighted.then(|| random.weights(rows, 2.0));
        fit_accurately(&problem);
    }

    #[test]
    fn wide_and_of_low_rank(
        seed in any::<u64>(),
        (rows, base) in (5..9usize, 1..4usize),
        units in 0..40,
        (fit_intercept, normalize) in any::<(bool, bool)>(),
    ) {
        let mut random = Generator::new(seed);
        let x = dependent_columns(&mut random, rows, base, 10, units);
        fit_accurately(&random.target_for(x, 0.5).with_intercept(fit_intercept).normalized(normalize));
    }
}

// Some large columns then depend on each other alone, and rounding must not tie them to small ones.
#[test]
fn many_combinations_of_few_columns_in_units_far_apart() {
    let mut random = Generator::new(9);
    for rows in [7, 30] {
        for _ in 0..150 {
            let x = dependent_columns(&mut random, rows, 3, 10, 120);
            fit_accurately(&random.target_for(x, 0.5));
        }
    }
}

#[test]
fn revenue_cost_and_profit_beside_a_small_rate() {
    let mut random = Generator::new(1);
    let money = random.integers(80, 2, 900_000_000) + array![5e9, 3e9];
    let (revenue, cost) = (money.column(0), money.column(1));
    let rate = random.vector(80) * 1e-4 + 3e-3;
    let x = stack![Axis(1), revenue, cost, rate, &revenue - &cost];
    let y = x.dot(&array![3e-9, 1e-9, 4e3, 2e-9]) + random.vector(80) * 0.1;
    let problem = Problem::new(x, y);
    let model = fit_accurately(&problem);
    assert_eq!(model.rank(), 3);
    assert_each_close(&model.coef(), &Exact::solve(&problem).coef(), 1e-14);
}

#[test]
fn full_sets_of_indicators_at_any_row_count() {
    let mut random = Generator::new(2);
    let x = concatenate![
        Axis(1),
        random.indicators(59, 3),
        random.matrix(59, 1),
        random.indicators(59, 5)
    ];
    let problem = random.target_for(x, 0.3);
    let exact = Exact::solve(&problem);
    assert_eq!(exact.rank, 7);
    for times in [1, 100, 10_000] {
        assert_accurate(&problem.tiled(times).fit(), &exact);
    }
}

/// Columns `t`, another, and `t + shift`, where `t` is a multiple of `step`.
fn shifted_copy(step: f64, shift: f64) -> Problem {
    let mut random = Generator::new(3);
    let t = random.integers(45, 1, 200) * step;
    let x = concatenate![Axis(1), t, random.matrix(45, 1), &t + shift];
    random.target_for(x, 0.1)
}

#[test]
fn an_exact_shifted_copy_adds_no_rank() {
    assert_eq!(fit_accurately(&shifted_copy(1.0 / 64.0, 7e6)).rank(), 2);
    let problem = shifted_copy(1.0 / 64.0, 4100.0).rounded_to_f32();
    let exact = Exact::solve(&problem);
    assert_eq!(exact.rank, 2);
    assert_accurate(&problem.fit_f32(), &exact);
}

#[test]
fn the_rounding_of_a_shifted_copy_is_not_fitted() {
    let (problem, shift) = (shifted_copy(0.013, 460.7), 460.7);
    let mut unrounded = problem.clone();
    unrounded.x.column_mut(2).assign(&problem.x.column(0));
    let want = Exact::solve(&unrounded).coef();

    // The copy's values, which span about one, are known to within a rounding of the shift.
    let (double, single) = (problem.fit(), problem.fit_f32());
    assert_eq!((double.rank(), single.rank()), (2, 2));
    assert_close_in_norm(&double.coef(), &want, shift * f64::EPSILON);
    assert_close_in_norm(
        &single.coef().mapv(f64::from),
        &want,
        shift * f64::from(f32::EPSILON),
    );
}

#[test]
fn a_column_is_dropped_only_when_its_spread_is_rounding() {
    let mut random = Generator::new(4);
    let steps = random.integers(50, 1, 1);
    let y = random.vector(50);
    let spread_over = |step: f64| Problem::new(&steps * step + 1.0, y.clone());
    let single = f64::from(f32::EPSILON);

    assert_eq!(spread_over(f64::EPSILON).fit().rank(), 0);
    assert_eq!(fit_accurately(&spread_over(64.0 * f64::EPSILON)).rank(), 1);
    assert_eq!(fit_accurately(&spread_over(single)).rank(), 1);
    assert_eq!(spread_over(single).fit_f32().rank(), 0);
    assert_eq!(spread_over(16.0 * single).fit_f32().rank(), 1);
}

#[test]
fn constant_and_zero_columns_get_a_slope_of_zero() {
    for constant in [0.0, 0.1, -3e17] {
        let mut problem = Generator::new(5).easy(37, 3);
        problem.x.column_mut(1).fill(constant);
        let model = fit_accurately(&problem);
        assert_eq!((model.rank(), model.coef()[1]), (2, 0.0));
    }
}

#[test]
fn a_constant_column_counts_without_an_intercept() {
    let mut problem = Generator::new(6).easy(37, 3).with_intercept(false);
    problem.x.column_mut(1).fill(0.1);
    assert_eq!(fit_accurately(&problem).rank(), 3);
}

#[test]
fn features_that_say_nothing_leave_the_mean() {
    let y = Generator::new(7).vector(41) + 2.0;
    for x in [
        Array2::from_elem((41, 1), 0.3),
        Array2::zeros((41, 60)),
        Array2::zeros((41, 0)),
    ] {
        let problem = Problem::new(x, y.clone());
        let model = fit_accurately(&problem);
        assert_eq!(model.rank(), 0);
        assert!(model.coef().iter().all(|&slope| slope == 0.0));
        assert_close(model.rss(), Exact::solve(&problem).tss(), ACCURACY);
    }
}

#[test]
fn no_features_and_no_intercept_predict_zero() {
    let problem = Problem::new(Array2::zeros((2, 0)), array![3.0, 4.0]).with_intercept(false);
    let model = problem.fit();
    assert_eq!((model.rank(), model.rss()), (0, 25.0));
    assert_eq!(model.predict(&problem.x).unwrap(), array![0.0, 0.0]);
}

#[test]
fn one_row() {
    let problem = Problem::new(array![[3.0, -4.0]], array![50.0]);
    let flat = problem.fit();
    assert_eq!(
        (flat.coef().to_vec(), flat.intercept(), flat.rank()),
        (vec![0.0; 2], 50.0, 0)
    );
    let through_origin = fit_accurately(&problem.with_intercept(false));
    assert_each_close(&through_origin.coef(), &array![6.0, -8.0], 1e-15);
}

#[test]
fn thousands_of_columns() {
    // Slopes that combine the centred rows and fit them exactly are the ones of least norm.
    let mut random = Generator::new(8);
    let x = random.integers(40, 3000, 50);
    let mut combination = random.integers(40, 1, 5).remove_axis(Axis(1));
    combination[0] -= combination.sum();
    let coef = combination.dot(&x);
    let y = x.dot(&coef) + 9.0;
    let model = Problem::new(x, y).fit();
    assert_eq!(model.rank(), 39);
    assert_close_in_norm(&model.coef(), &coef, ACCURACY);
}

#[test]
fn wide_fits_of_low_rank_keep_terms_of_very_different_sizes() {
    for seed in 0..100 {
        let mut random = Generator::new(seed);
        let base = random.integers(7, 3, 1000);
        let base = &base * &Array1::from_shape_simple_fn(3, || random.power_of_two(0..=20));
        let x = concatenate![Axis(1), base, base.dot(&random.integers(3, 10, 2))];
        let units = Array1::from_shape_simple_fn(13, || random.power_of_two(-30..=30));
        let problem = random.target_for(x * units, 0.5);
        let exact = Exact::solve(&problem);
        assert_accurate(&problem.fit(), &exact);

        // In place there are no rows to refine against, and the bound must say so.
        let in_place = problem.params().copy_x(false);
        let model = in_place
            .fit_mut(&mut problem.x.clone(), &problem.y)
            .unwrap();
        assert!(exact.slope_error(model.coef()) <= model.report().error_bound());
    }
}

#[test]
fn the_rounding_of_many_columns_is_not_a_direction() {
    let mut random = Generator::new(31);
    for (rows, columns, rank, offset) in [(20, 2000, 3, 0.0), (8, 3000, 2, 100.0)] {
        let x = random.matrix(rows, rank).dot(&random.matrix(rank, columns)) + offset;
        let problem = random.target_for(x, 1.0);
        assert_eq!(
            (problem.fit().rank(), problem.fit_f32().rank()),
            (rank, rank)
        );
    }
}

#[test]
fn large_nearly_parallel_columns_in_a_wide_fit() {
    let mut random = Generator::new(32);
    for size in [1e2, 1e4, 1e6, 1e8, 1e10] {
        for _ in 0..8 {
            let mut x = random.matrix(5, 10);
            let shared = random.vector(5) * size;
            for mut column in x.columns_mut().into_iter().take(3) {
                column.scaled_add(random.normal(), &shared);
            }
            fit_accurately(&Problem::new(x, random.vector(5)));
        }
    }
}
