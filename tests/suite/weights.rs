//! What a weight means.

use ndarray::{Array1, array, s};

use crate::common::check::*;
use crate::common::{exact::Exact, generate::Generator, problem::Problem};

#[test]
fn weights_move_the_fit() {
    let problem = Problem::new(array![[0.0], [1.0], [1.0]], array![1.0, 2.0, 10.0]);
    assert_close(problem.fit().coef()[0], 5.0, 1e-14);
    let model = problem.weighted(array![1.0, 3.0, 1.0]).fit();
    assert_close(model.coef()[0], 3.0, 1e-14);
    assert_close(model.rss(), 48.0, 1e-14);
}

#[test]
fn the_scale_of_the_weights_changes_only_the_residual_sum() {
    let mut random = Generator::new(1);
    let (problem, weights) = (random.easy(50, 3), random.weights(50, 2.0));
    for scale in [1e-300, 1e-20, 1e20, 1e300] {
        let problem = problem.clone().weighted(&weights * scale);
        assert_close(
            fit_accurately(&problem).rss(),
            Exact::solve(&problem).rss(),
            1e-11,
        );
    }
}

#[test]
fn rows_of_weight_zero_are_dropped_whatever_they_hold() {
    let mut random = Generator::new(2);
    for condition in [1.0, 1e2, 1e8] {
        let x = random.conditioned(60, 3, condition);
        let mut problem = random.target_for(x, 0.5);
        let mut weights = random.weights(60, 1.0);
        weights.slice_mut(s![..;3]).fill(0.0);
        problem.weights = Some(weights);
        let kept: Vec<_> = (0..60).filter(|row| row % 3 != 0).collect();
        let exact = Exact::solve(&problem.select(&kept));

        for filler in [0.0, 1e9, f64::MAX, f64::MIN, 5e-324] {
            problem.x.slice_mut(s![..;3, ..]).fill(filler);
            problem.y.slice_mut(s![..;3]).fill(-filler);
            let model = problem.fit();
            assert_accurate(&model, &exact);
            assert_close(model.rss(), exact.rss(), 1e-9);
            if condition == 1.0 {
                assert_close(
                    problem.score(&model, &problem.x),
                    exact.r_squared(),
                    ACCURACY,
                );
            }
        }
    }
}

#[test]
fn rows_of_weight_zero_do_not_make_a_wide_problem_tall() {
    let weights =
        Array1::from_shape_fn(20, |row| if row % 4 == 1 { 0.3 * row as f64 } else { 0.0 });
    let problem = Generator::new(3).easy(20, 8).weighted(weights);
    assert_eq!(fit_accurately(&problem).rank(), 4);
}

#[test]
fn a_column_that_varies_only_where_nothing_weighs_is_constant() {
    let mut problem = Generator::new(4).easy(30, 2);
    problem.x.slice_mut(s![10.., 0]).fill(0.7);
    let weights = Array1::from_shape_fn(30, |row| if row < 10 { 0.0 } else { 1.3 });
    assert_eq!(fit_accurately(&problem.weighted(weights)).rank(), 1);
}

#[test]
fn a_few_weighty_rows_far_from_very_many_others() {
    let mut random = Generator::new(5);
    for background in [0.0, 1e-30] {
        let mut problem = random.easy(20_000, 2);
        let mut weights = Array1::from_elem(20_000, background);
        weights.slice_mut(s![7001..7012]).fill(1.0);
        problem
            .x
            .slice_mut(s![7001..7012, ..])
            .mapv_inplace(|value| value + 1e10);
        fit_accurately(&problem.weighted(weights));
    }
}

#[test]
fn light_rows_decide_a_slope_that_heavy_rows_say_nothing_about() {
    let mut random = Generator::new(6);
    let mut x = random.matrix(18, 3);
    let mut weights = random.weights(18, 4.0);
    x.column_mut(0).fill(0.0);
    x.slice_mut(s![..4, 0]).fill(1.0);
    weights.slice_mut(s![..4]).fill(1e-10);
    weights[11] = 1e11;
    let problem = random.target_for(x, 0.1).weighted(weights);
    assert_each_close(
        &fit_accurately(&problem).coef(),
        &Exact::solve(&problem).coef(),
        1e-9,
    );
}

#[test]
fn the_weighted_score_is_taken_about_the_weighted_mean() {
    let mut random = Generator::new(7);
    let x = random.matrix(30, 1);
    let mut problem = random.target_for(x, 4.0).weighted(random.weights(30, 3.0));
    problem.y += 800.0;
    let score = problem.score(&problem.fit(), &problem.x);
    approx::assert_abs_diff_eq!(
        score,
        Exact::solve(&problem).r_squared(),
        epsilon = ACCURACY
    );
}

#[test]
fn a_pinned_row_does_not_hide_a_feature_with_an_offset() {
    let x = ndarray::array![2000.0_f32, 2001.0, 2002.0, 2003.0];
    let y = &x - 2000.0;
    for pin in [1e8, 1e12, 1e16] {
        let weights = ndarray::array![pin, 1.0, 1.0, 1.0];
        let model = ndarray_ols::LinearRegression::fit_weighted(&x, &y, &weights).unwrap();
        assert_eq!(
            (model.rank(), model.coef()[0], model.intercept()),
            (1, 1.0, -2000.0)
        );
    }
}
