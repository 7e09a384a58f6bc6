//! The route that a fit takes, and what it says about it.

use ndarray::array;
use ndarray_ols::Solver;

use crate::common::check::*;
use crate::common::{generate::Generator, problem::Problem};

#[test]
fn easy_data_take_one_pass() {
    let mut random = Generator::new(1);
    for (rows, columns) in [(100, 3), (506, 13), (200_000, 1), (50_000, 10), (5000, 50)] {
        let plain = random.easy(rows, columns);
        let mut off_centre = plain.clone();
        off_centre.x = (off_centre.x + 1e4) * random.weights(columns, 12.0);
        off_centre.y += 1e6;
        let weighted = plain.clone().weighted(random.weights(rows, 1.0));
        let pinned = plain.clone().with_intercept(false);

        let models = [&plain, &off_centre, &weighted, &pinned].map(Problem::fit);
        for report in models.iter().map(|model| model.report()) {
            let route = (report.solver(), report.passes(), report.refinement_steps());
            assert_eq!(
                route,
                (Solver::Cholesky, 1, 0),
                "{rows} x {columns}: {report:?}"
            );
        }
        assert_eq!(plain.fit_f32().report().passes(), 1);
    }
}

#[test]
fn harder_data_are_refined_and_then_go_to_qr_at_any_size() {
    let mut random = Generator::new(2);
    for (condition, solver) in [
        (2e2, Solver::Cholesky),
        (1e5, Solver::Qr),
        (1e9, Solver::Qr),
    ] {
        for rows in [30, 30_000] {
            let x = random.conditioned(rows, 4, condition);
            let model = random.target_for(x, 0.01).fit();
            let report = model.report();
            assert_eq!(report.solver(), solver, "{report:?}");
            assert!(report.refinement_steps() >= 1, "{report:?}");
            assert!(report.passes() > report.refinement_steps(), "{report:?}");
        }
    }
}

#[test]
fn the_bound_is_small_enough_to_be_of_use() {
    let mut random = Generator::new(3);
    for condition in [1.0, 10.0, 1e2, 1e4, 1e6] {
        let x = random.conditioned(100, 5, condition);
        let model = fit_accurately(&random.target_for(x, 0.1));
        assert!(
            model.report().error_bound() < 10.0 * ACCURACY,
            "{:?}",
            model.report()
        );
    }
}

#[test]
fn the_condition_number_is_that_of_the_centred_and_scaled_design() {
    for condition in [1.0, 1e1, 1e2, 1e4, 1e8] {
        // Two columns of one length, whose sum and difference are the singular directions.
        let (along, across) = (
            array![[1.0], [1.0], [-1.0], [-1.0]],
            array![[1.0], [-1.0], [1.0], [-1.0]],
        );
        let x = along * array![1.0, 1.0] + across * array![1.0, -1.0] / condition;
        let problem = Problem::new((x + 50.0) * array![1e-7, 1e9], array![1.0, 2.0, 4.0, 9.0]);
        let estimate = problem.fit().report().condition_number();
        assert!(
            (0.25..=4.0).contains(&(estimate / condition)),
            "{estimate:e} for {condition:e}"
        );
    }
}

#[test]
fn the_condition_number_leaves_out_dependent_columns() {
    let mut problem = Generator::new(4).easy(200, 3);
    let doubled = &problem.x.column(0) * 2.0;
    problem.x.push_column(doubled.view()).unwrap();
    let model = problem.fit();
    assert_eq!(model.rank(), 3);
    assert!(
        (1.0..10.0).contains(&model.report().condition_number()),
        "{:?}",
        model.report()
    );
}
