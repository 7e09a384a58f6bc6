//! Each setting has its stated effect. Those of `n_jobs` are in `threads`, and the memory that
//! `copy_x` saves is measured in the `memory` binary.

use ndarray::array;
use ndarray_ols::{LinearRegression, Params, Solver};

use crate::common::check::*;
use crate::common::{exact::Exact, generate::Generator, layout::Layout, problem::Problem};

/// Columns `x` and `2x`, with `y = 1 + 5x`.
fn doubled_column() -> Problem {
    Problem::new(
        array![[1.0, 2.0], [2.0, 4.0], [4.0, 8.0], [7.0, 14.0]],
        array![6.0, 11.0, 21.0, 36.0],
    )
}

#[test]
fn defaults() {
    let params = LinearRegression::builder();
    assert_eq!(params, Params::default());
    assert!(params.get_fit_intercept() && params.get_copy_x() && !params.get_normalize());
    assert_eq!(
        (params.get_solver(), params.get_n_jobs()),
        (Solver::Auto, None)
    );
    let Problem { x, y, .. } = doubled_column();
    assert_eq!(LinearRegression::fit(&x, &y).unwrap().get_params(), &params);
}

#[test]
fn a_model_remembers_its_settings() {
    let params = LinearRegression::builder()
        .fit_intercept(false)
        .normalize(true)
        .copy_x(false)
        .solver(Solver::Qr)
        .n_jobs(3);
    let model = doubled_column().fit_with(&params).unwrap();
    let kept = model.get_params();
    assert_eq!(kept, &params);
    assert!(!kept.get_fit_intercept() && !kept.get_copy_x() && kept.get_normalize());
    assert_eq!(
        (kept.get_solver(), kept.get_n_jobs()),
        (Solver::Qr, Some(3))
    );
}

#[test]
fn without_an_intercept_the_line_meets_the_origin() {
    let problem = Problem::new(array![[1.0], [2.0]], array![4.0, 3.0]);
    let free = problem.fit();
    assert_close(free.coef()[0], -1.0, 1e-15);
    assert_close(free.intercept(), 5.0, 1e-15);
    let pinned = problem.with_intercept(false).fit();
    assert_close(pinned.coef()[0], 2.0, 1e-15);
    assert_eq!(pinned.intercept(), 0.0);
}

#[test]
fn normalize_changes_which_norm_is_least() {
    for (normalize, coef) in [(false, array![1.0, 2.0]), (true, array![2.5, 1.25])] {
        let model = doubled_column().normalized(normalize).fit();
        assert_each_close(&model.coef(), &coef, 1e-14);
        assert_close(model.intercept(), 1.0, 1e-14);
    }
}

#[test]
fn normalize_does_nothing_without_an_intercept() {
    let problem = doubled_column().with_intercept(false);
    assert_eq!(bits(&problem.fit()), bits(&problem.normalized(true).fit()));
}

#[test]
fn cholesky_sets_a_constant_column_aside() {
    let mut problem = Generator::new(4).easy(30, 3);
    problem.x.column_mut(0).fill(0.3);
    let model = problem.fit_with(&problem.params().solver(Solver::Cholesky));
    assert_accurate(&model.unwrap(), &Exact::solve(&problem));
}

#[test]
fn qr_solves_what_cholesky_refuses() {
    for problem in [doubled_column(), Generator::new(1).easy(3, 7)] {
        let model = problem
            .fit_with(&problem.params().solver(Solver::Qr))
            .unwrap();
        assert_accurate(&model, &Exact::solve(&problem));
    }
}

#[test]
fn fit_mut_is_as_accurate_and_keeps_x_unless_told_otherwise() {
    let mut random = Generator::new(2);
    for (rows, columns) in [(40, 3), (6, 6), (5, 17)] {
        let x = (random.matrix(rows, columns) + 1e3) * random.weights(columns, 4.0);
        for fit_intercept in [true, false] {
            let problem = random
                .target_for(x.clone(), 1.0)
                .with_intercept(fit_intercept);
            let exact = Exact::solve(&problem);
            for layout in Layout::all() {
                let mut x = layout.store(&problem.x);
                assert_accurate(
                    &problem.params().fit_mut(&mut x, &problem.y).unwrap(),
                    &exact,
                );
                assert_eq!(x.mapv(f64::to_bits), problem.x.mapv(f64::to_bits));
                let in_place = problem.params().copy_x(false).fit_mut(&mut x, &problem.y);
                assert_accurate(&in_place.unwrap(), &exact);
            }
        }
    }
}

#[test]
fn f32_loses_no_accuracy_to_copy_x() {
    let problem = Generator::new(3).easy(6, 20).rounded_to_f32();
    let y = problem.y.mapv(|value| value as f32);
    let model = problem
        .params()
        .copy_x(false)
        .fit_mut(&mut problem.x_as::<f32>(), &y);
    assert_accurate(&model.unwrap(), &Exact::solve(&problem));
}
