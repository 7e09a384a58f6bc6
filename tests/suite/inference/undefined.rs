//! What is undefined is NaN, and the table says why.

use ndarray::{Array1, Array2, Axis, array, concatenate, s};
use ndarray_ols::Covariance;

use super::{TOLERANCE, assert_nan, assert_says, covariances, oracle::Textbook, sample};
use crate::common::{check::*, exact::Exact, generate::Generator, problem::Problem};

/// [`sample`] with one more feature, in front.
fn with_column(column: Array1<f64>) -> Problem {
    let Problem { x, y, .. } = sample(column.len());
    Problem::new(concatenate![Axis(1), column.insert_axis(Axis(1)), x], y)
}

fn assert_no_residual_statistics(problem: &Problem) {
    let model = problem.fit();
    let diagnostics = problem.diagnose(&model);
    assert_nan(&diagnostics.standardized_residuals());
    assert_nan(&diagnostics.studentized_residuals());
    assert_nan(&diagnostics.cooks_distance());
    assert_nan(&[
        diagnostics.durbin_watson(),
        diagnostics.jarque_bera().p_value,
        diagnostics.breusch_pagan().unwrap().p_value,
    ]);
}

#[test]
fn no_residual_degrees_of_freedom() {
    for (rows, columns) in [(4, 3), (4, 4), (5, 12)] {
        let problem = Generator::new(1).easy(rows, columns);
        let model = problem.fit();
        let (summary, diagnostics) = (model.summary().unwrap(), problem.diagnose(&model));
        assert_eq!(summary.df_resid(), 0);
        assert_nan(summary.std_errors());
        assert_nan(summary.p_values());
        assert_nan(&summary.conf_int(0.95).unwrap());
        assert_nan(&summary.covariance().unwrap());
        assert_nan(&[
            summary.adj_r_squared(),
            summary.f_test().p_value,
            summary.aic(),
        ]);
        assert_nan(&model.prediction_intervals(&problem.x, 0.95).unwrap().upper);
        assert_says(summary, "no residual degrees of freedom");
        assert_eq!(diagnostics.leverage(), Array1::<f64>::ones(rows));
        for covariance in covariances(0..rows) {
            assert_nan(diagnostics.summary(covariance).unwrap().std_errors());
        }
        assert_no_residual_statistics(&problem);
    }
}

#[test]
fn dependent_columns_are_named_and_the_others_keep_their_errors() {
    let (plain, exact) = (sample(30), Textbook::new(&sample(30)));
    for unit in [1.0, 2_f64.powi(-600), 2_f64.powi(600)] {
        let mut problem = with_column(&plain.x.column(0) * 2.0);
        problem.x *= unit;
        let model = problem.fit();
        let summary = model.summary().unwrap();
        assert_nan(summary.std_errors().slice(s![..2]));
        let got = &summary.std_errors().slice(s![2..]) * array![unit, unit, 1.0];
        assert_each_close(&got, &exact.std_errors().slice(s![1..]), TOLERANCE);
        assert_eq!(summary.vif()[0], f64::INFINITY);
        assert_close(
            summary.r_squared(),
            Exact::solve(&plain).r_squared(),
            TOLERANCE,
        );
        assert_says(&summary, "least-norm choice: x0, x1.");

        let test = |row: [f64; 5]| summary.test(&array![row], &array![0.0]).unwrap().statistic;
        assert_nan(&[test([1.0, 0.0, 0.0, 0.0, 0.0])]);
        let t = exact.coef[0] / exact.std_errors()[0];
        assert_close(test([2.0, 1.0, 0.0, 0.0, 0.0]), t * t, TOLERANCE);

        let new = array![[2.0, 1.0, 5.0, 7.0], [2.001, 1.0, 5.0, 7.0]] * unit;
        let errors = model.confidence_intervals(&new, 0.95).unwrap().std_errors;
        let row = array![1.0, 5.0, 7.0, 1.0];
        assert_close(
            errors[0],
            row.dot(&exact.covariance.dot(&row)).sqrt(),
            TOLERANCE,
        );
        assert_nan([&errors[1]]);
    }
}

#[test]
fn a_constant_or_a_full_set_of_indicators_takes_the_intercept_with_it() {
    let exact = Textbook::new(&sample(30)).std_errors();
    let summary = |problem: Problem| problem.fit().summary().unwrap();
    let constant = summary(with_column(Array1::from_elem(30, 0.1)));
    assert_nan(&[
        constant.std_errors()[0],
        constant.std_errors()[4],
        constant.vif()[0],
    ]);
    assert_each_close(
        &constant.std_errors().slice(s![1..4]),
        &exact.slice(s![..3]),
        TOLERANCE,
    );
    let zero = summary(with_column(Array1::zeros(30)));
    assert_each_close(&zero.std_errors().slice(s![1..]), &exact, TOLERANCE);

    let mut trap = sample(30);
    trap.x = concatenate![Axis(1), trap.x, Generator::new(1).indicators(30, 3)];
    let exact = Textbook::new(&trap.clone().with_intercept(false)).std_errors();
    let trap = summary(trap);
    assert_each_close(
        &trap.std_errors().slice(s![..3]),
        &exact.slice(s![..3]),
        TOLERANCE,
    );
    assert_says(trap, "x3, x4, x5, (Intercept).");
}

#[test]
fn a_wide_design_of_low_rank_keeps_what_is_identified() {
    let narrow = sample(10);
    let columns: Vec<_> = [0, 1].into_iter().chain([2; 20]).collect();
    let wide = Problem::new(narrow.x.select(Axis(1), &columns), narrow.y.clone());
    let (model, exact) = (wide.fit(), Textbook::new(&narrow));
    let summary = model.summary().unwrap();
    let identified = summary.std_errors().select(Axis(0), &[0, 1, 22]);
    assert_each_close(
        &identified,
        &exact.std_errors().select(Axis(0), &[0, 1, 3]),
        TOLERANCE,
    );
    assert_nan(summary.std_errors().slice(s![2..22]));
    assert_close(
        summary.r_squared(),
        Exact::solve(&narrow).r_squared(),
        TOLERANCE,
    );
    assert_says(summary, "and 8 more");
    assert_each_close(
        &wide.diagnose(&model).leverage(),
        &exact.leverage,
        TOLERANCE,
    );
}

#[test]
fn leverage_one() {
    let problem = with_column(Array1::from_shape_fn(30, |row| f64::from(row == 4)));
    let model = problem.fit();
    let diagnostics = problem.diagnose(&model);
    assert_eq!(diagnostics.leverage()[4], 1.0);
    for values in [
        diagnostics.standardized_residuals(),
        diagnostics.studentized_residuals(),
        diagnostics.cooks_distance(),
    ] {
        assert!(
            values
                .indexed_iter()
                .all(|(row, value)| value.is_nan() == (row == 4))
        );
    }
    for covariance in [Covariance::Hc2, Covariance::Hc3] {
        let summary = diagnostics.summary(covariance).unwrap();
        let undefined = summary.std_errors().mapv(f64::is_nan);
        assert_eq!(undefined, array![true, false, false, false, false]);
        assert!(summary.f_test().statistic.is_nan());
        assert_says(
            summary,
            "leverage 1, so this covariance gives no variance to: x0.",
        );
    }
}

#[test]
fn too_few_clusters() {
    let problem = sample(30);
    let model = problem.fit();
    let of = |count| {
        let clusters = Covariance::clustered((0..30).map(|row| row % count));
        problem.diagnose(&model).summary(clusters).unwrap()
    };
    assert_nan(of(1).std_errors());
    assert_says(of(1), "only one cluster");
    // The scores of three clusters sum to zero, so they span two of the three slopes.
    assert!(of(3).std_errors().iter().all(|error| error.is_finite()));
    assert_nan(&[of(3).f_test().statistic]);
    assert_says(of(3), "singular");
}

/// Residuals sum to zero in each cluster, so the sandwich is zero but for rounding.
#[test]
fn a_treatment_of_one_cluster_in_two() {
    let x = Array2::from_shape_fn((30, 1), |(row, _)| (row % 2) as f64);
    let problem = Problem::new(x, Generator::new(1).vector(30));
    let (model, clusters) = (
        problem.fit(),
        Covariance::clustered((0..30).map(|row| row % 2)),
    );
    let summary = problem.diagnose(&model).summary(clusters).unwrap();
    assert_nan(summary.std_errors());
    assert_nan(&summary.covariance().unwrap());
    assert_nan(&[summary.f_test().p_value]);
    assert_says(summary, "no variance to: x, (Intercept).");
}

#[test]
fn a_perfect_fit_gives_no_stars_to_rounding() {
    for rows in 10..40 {
        let x = sample(rows).x;
        let problem = Problem::new(x.clone(), x.dot(&array![3.0, 0.0, -0.5]));
        let summary = problem.fit().summary().unwrap();
        assert!(summary.p_values()[0] < 1e-50);
        let reduced = Problem::new(x.select(Axis(1), &[0, 2]), problem.y.clone());
        assert_nan(&[problem.fit().anova(&reduced.fit()).unwrap().p_value]);
        assert_nan(&[summary.p_values()[1], summary.p_values()[3]]);
        assert_says(summary, "perfect");

        let rounded = Problem::new(x.clone(), x.dot(&array![0.1, 0.0, 0.7]) + 0.3);
        assert_nan([&rounded.fit().summary().unwrap().p_values()[1]]);
        assert_no_residual_statistics(&rounded);
    }
}

#[test]
fn a_constant_target() {
    let mut generator = Generator::new(1);
    for rows in [7, 30, 1000] {
        let problem = Problem::new(generator.matrix(rows, 2), Array1::from_elem(rows, 0.1));
        for problem in [
            problem.clone().weighted(generator.weights(rows, 2.0)),
            problem,
        ] {
            let summary = problem.fit().summary().unwrap();
            assert_nan(&[
                summary.r_squared(),
                summary.adj_r_squared(),
                summary.f_test().p_value,
            ]);
            assert_nan(summary.p_values().slice(s![..2]));
            assert_says(summary, "the target is constant");
        }
    }
}

#[test]
fn one_degree_of_freedom_leaves_none_to_studentise_with() {
    let problem = sample(5);
    assert_nan(&problem.diagnose(&problem.fit()).studentized_residuals());
}

#[test]
fn vif_without_an_intercept() {
    assert_nan(
        sample(10)
            .with_intercept(false)
            .fit()
            .summary()
            .unwrap()
            .vif(),
    );
}
