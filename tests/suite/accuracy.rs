//! Fits of full rank against exact arithmetic, with no option set.

use ndarray::{Array1, Array2, Axis, array, s};
use proptest::prelude::*;

use crate::common::check::*;
use crate::common::{exact::Exact, generate::Generator, problem::Problem};
use crate::strategy::{recipes, seeded};

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn accurate_and_within_the_bound_up_to_condition_1e9(recipe in recipes(9.0)) {
        fit_accurately(&recipe.problem());
    }

    // Here the choice between one pass and refinement is close, and the bound is tightest.
    #[test]
    fn accurate_and_within_the_bound_when_well_conditioned(recipe in recipes(2.0)) {
        fit_accurately(&recipe.problem());
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_bound_holds_past_condition_1e9(mut recipe in recipes(2.0)) {
        recipe.log_condition += 9.0;
        recipe.log_offset = 0.0;
        let problem = recipe.problem();
        assert_within_bound(&problem.fit(), &Exact::solve(&problem));
    }

    #[test]
    fn f32_gives_the_exact_answer_rounded(mut recipe in recipes(3.0)) {
        recipe.log_offset /= 3.0;
        let problem = recipe.problem().rounded_to_f32();
        assert_accurate(&problem.fit_f32(), &Exact::solve(&problem));
    }

    #[test]
    fn the_residual_sum_is_accurate(mut recipe in recipes(6.0)) {
        recipe.spare_rows += 1;
        recipe.log_noise = recipe.log_noise.max(-8.0);
        let problem = recipe.problem();
        assert_close(problem.fit().rss(), Exact::solve(&problem).rss(), 1e-9);
    }
}

#[test]
fn every_size_around_the_block_edges() {
    let mut random = Generator::new(1);
    for columns in (1..=34).chain([47, 48, 49, 63, 64, 65, 127, 128, 129]) {
        for pairs in [2 * columns + 3, 4 * columns + 256] {
            let planted = random.planted(pairs, columns, 0);
            assert_close_in_norm(&planted.problem.fit().coef(), &planted.coef, ACCURACY);
        }
    }
    for edge in [8, 16, 32, 64, 128, 256, 512, 1024, 4096] {
        for rows in edge - 1..=edge + 1 {
            fit_accurately(&random.easy(rows, 1));
            fit_accurately(&random.easy(rows, 3).weighted(random.weights(rows, 1.0)));
        }
    }
}

// Repeated values round the same way every time, so errors add up where random ones would cancel.
#[test]
fn tiled_rows_stay_within_the_bound() {
    let mut random = Generator::new(2);
    for (rows, columns, condition) in [
        (3, 1, 1.0),
        (4, 2, 1.0),
        (16, 3, 8.0),
        (7, 5, 1e2),
        (32, 4, 1e8),
    ] {
        let x = random.conditioned(rows, columns, condition) + 0.1;
        let plain = random.target_for(x, 0.5);
        for problem in [plain.clone().weighted(random.weights(rows, 1.0)), plain] {
            assert_accurate(
                &problem.tiled(400_000 / rows).fit(),
                &Exact::solve(&problem),
            );
        }
    }
}

#[test]
fn indicator_columns_stay_within_the_bound() {
    let mut random = Generator::new(3);
    for levels in [2, 3, 7, 12] {
        let x = random.indicators(101, levels).slice_move(s![.., 1..]);
        let problem = random.target_for(x, 1.0);
        let exact = Exact::solve(&problem);
        for times in [1, 30, 2000] {
            assert_accurate(&problem.tiled(times).fit(), &exact);
        }
    }
}

#[test]
fn sorted_rows_with_a_rare_extreme() {
    let mut random = Generator::new(4);
    let mut x = random.matrix(20_000, 2);
    x.column_mut(0)
        .assign(&Array1::geomspace(1e-6, 1e6, 20_000).unwrap());
    x[[12_347, 1]] = 1e9;
    fit_accurately(&random.target_for(x, 0.1));
}

#[test]
fn a_target_far_from_zero() {
    let mut problem = Generator::new(5).easy(300, 3);
    problem.y += 1e13;
    fit_accurately(&problem);
}

#[test]
fn a_million_f32_rows_keep_a_faint_column() {
    let mut random = Generator::new(6);
    let mut x = random.matrix(40, 2);
    let faint = &x.column(0) + random.vector(40) * 0.01;
    x.push_column(faint.view()).unwrap();
    let problem = random.target_for(x, 0.1).rounded_to_f32();
    assert_accurate(&problem.tiled(25_000).fit_f32(), &Exact::solve(&problem));
}

#[test]
fn long_f32_sums_do_not_drift_into_the_intercept() {
    let mut random = Generator::new(7);
    let x = random.integers(25, 2, 300) + 900.0;
    let y = x.dot(&array![3.0, -2.0]) + random.vector(25) + 0.5;
    let problem = Problem::new(x, y).rounded_to_f32();
    let (model, exact) = (problem.tiled(80_000).fit_f32(), Exact::solve(&problem));
    assert_accurate(&model, &exact);
    assert_close(
        model.intercept().into(),
        exact.intercept(),
        f32::EPSILON.into(),
    );
}

#[test]
fn f32_entries_whose_squares_are_subnormal() {
    let mut random = Generator::new(8);
    let mut x = random.matrix(9, 5) * 3e-22;
    x.diag_mut().fill(2.0);
    let problem = random
        .target_for(x, 0.3)
        .with_intercept(false)
        .rounded_to_f32();
    assert_accurate(&problem.fit_f32(), &Exact::solve(&problem));
}

#[test]
fn no_column_is_dropped_for_its_units() {
    let mut random = Generator::new(9);
    let x = (random.matrix(35, 4) + 4.0) * array![1e14, 1.0, 1e-9, 1e-40];
    let problem = random.target_for(x, 0.1);
    let model = fit_accurately(&problem);
    assert_each_close(&model.coef(), &Exact::solve(&problem).coef(), ACCURACY);
}

#[test]
fn raw_powers_of_one_variable() {
    let x = Array2::from_shape_fn((50, 9), |(i, j)| (30.0 + 7.0 * i as f64).powi(j as i32 + 1));
    let y = x.column(0).mapv(|t| (t / 60.0).sin());
    let problem = Problem::new(x, y);
    let (model, exact) = (fit_accurately(&problem), Exact::solve(&problem));
    assert_each_close(&model.coef(), &exact.coef(), 1e-14);
    assert_close(model.intercept(), exact.intercept(), 1e-14);
}

#[test]
fn clock_readings_close_together() {
    let mut random = Generator::new(10);
    // Seconds, milliseconds and microseconds since 1970.
    for now in [1.8e9, 1.8e12, 1.8e15] {
        let x = random.integers(40, 1, 200) + now;
        assert_eq!(fit_accurately(&random.target_for(x, 0.2)).rank(), 1);
    }
}

#[test]
fn a_huge_feature_leaves_the_intercept_alone() {
    let mut random = Generator::new(11);
    let x = (random.matrix(20, 1) + 5.0) * 1e18;
    let problem = random.target_for(x, 0.05);
    assert_close(
        fit_accurately(&problem).intercept(),
        Exact::solve(&problem).intercept(),
        ACCURACY,
    );
}

#[test]
fn columns_that_agree_to_eight_digits_are_independent() {
    let mut random = Generator::new(12);
    let x = random.matrix(24, 2) * 1e-8 + random.matrix(24, 1);
    assert_eq!(fit_accurately(&random.target_for(x, 0.01)).rank(), 2);
}

#[test]
fn one_giant_row_does_not_hide_the_others() {
    let mut random = Generator::new(13);
    for giant in [0, 14, 29] {
        let mut x = random.matrix(30, 3);
        x.index_axis_mut(Axis(0), giant)
            .mapv_inplace(|value| value * 1e8);
        let y = x.dot(&array![2.0, 0.5, -1.0]) + random.vector(30) * 0.1 + 6.0;
        let problem = Problem::new(x, y);
        assert_close(
            fit_accurately(&problem).intercept(),
            Exact::solve(&problem).intercept(),
            ACCURACY,
        );
    }
}

#[test]
fn a_constant_target_has_slopes_only_without_an_intercept() {
    let x = Generator::new(14).matrix(12, 2) + 3.0;
    let problem = Problem::new(x, Array1::from_elem(12, 4.3));
    let flat = problem.fit();
    assert_eq!(
        (flat.coef().to_vec(), flat.intercept(), flat.rss()),
        (vec![0.0; 2], 4.3, 0.0)
    );
    let sloped = fit_accurately(&problem.with_intercept(false));
    assert!(sloped.coef().iter().all(|&slope| slope > 0.1));
}

#[test]
fn points_on_a_plane_are_fitted_exactly() {
    let mut random = Generator::new(15);
    // The first has as many parameters as rows.
    for rows in [4, 5, 1000] {
        let x = random.integers(rows, 3, 50);
        let y = x.dot(&array![0.25, -6.0, 11.0]) - 2.5;
        let problem = Problem::new(x, y);
        let model = problem.fit();
        assert_eq!(
            (model.coef().to_vec(), model.intercept()),
            (vec![0.25, -6.0, 11.0], -2.5)
        );
        let rounding = f64::EPSILON.powi(2) * Exact::solve(&problem).tss();
        assert!(
            (0.0..=rounding).contains(&model.rss()),
            "rss {:e}",
            model.rss()
        );
    }
}
