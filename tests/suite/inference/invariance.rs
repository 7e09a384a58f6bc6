//! Changes to the input that must leave the statistics as they are.

use ndarray::{Array1, Axis, concatenate, s};
use ndarray_ols::Covariance;

use super::{TOLERANCE, assert_nan, covariances, oracle::Textbook, sample, variants};
use crate::common::{check::*, layout::Layout, problem::Problem};

/// Statistics that have no units. `labels` number the rows, and `shown` picks among them.
fn unitless(problem: &Problem, labels: &[usize], shown: &[usize]) -> Array1<f64> {
    let model = problem.fit();
    let (summary, diagnostics) = (model.summary().unwrap(), problem.diagnose(&model));
    let mut all = vec![
        summary.df_resid() as f64,
        summary.adj_r_squared(),
        summary.f_test().statistic,
        diagnostics.durbin_watson(),
        diagnostics.jarque_bera().statistic,
        diagnostics.breusch_pagan().unwrap().statistic,
    ];
    all.extend(summary.t_values());
    let first_slope = ndarray::Array2::eye(summary.coef().len()).slice_move(s![..1, ..]);
    all.push(
        summary
            .test(&first_slope, &Array1::zeros(1))
            .unwrap()
            .statistic,
    );
    for covariance in covariances(labels.iter().copied()) {
        all.extend(diagnostics.summary(covariance).unwrap().t_values());
    }
    let intervals = model
        .confidence_intervals(&problem.x.select(Axis(0), shown), 0.9)
        .unwrap();
    all.extend(intervals.upper / intervals.fit);
    for per_row in [
        diagnostics.leverage().to_owned(),
        diagnostics.studentized_residuals(),
        diagnostics.cooks_distance(),
    ] {
        all.extend(per_row.select(Axis(0), shown));
    }
    all.into()
}

#[test]
fn a_row_of_weight_zero_is_a_dropped_row() {
    let rows: Vec<usize> = (0..30).collect();
    let kept: Vec<usize> = (0..30).filter(|row| row % 7 != 0).collect();
    for mut problem in variants(30).into_iter().filter(|p| p.weights.is_some()) {
        // So small that the dropped rows overflow in its units.
        problem.y *= 1e-200;
        for row in (0..30).step_by(7) {
            problem.weights.as_mut().unwrap()[row] = 0.0;
            problem.y[row] = 1e200;
            problem.x[(row, 1)] = 1e200;
        }
        let dropped = problem.select(&kept);
        let want = unitless(&dropped, &kept, &rows[..kept.len()]);
        assert_each_close(&unitless(&problem, &rows, &kept), &want, TOLERANCE);
        let model = problem.fit();
        assert_close(
            model.summary().unwrap().bic(),
            dropped.fit().summary().unwrap().bic(),
            TOLERANCE,
        );
        let diagnostics = problem.diagnose(&model);
        assert_eq!(
            (diagnostics.leverage()[7], diagnostics.residuals()[7]),
            (0.0, 1e200)
        );
        assert_nan([&diagnostics.cooks_distance()[7]]);
    }
}

#[test]
fn units_whose_squares_leave_the_range_change_nothing() {
    let rows: Vec<usize> = (0..30).collect();
    for problem in variants(30) {
        let (want, plain) = (
            unitless(&problem, &rows, &rows),
            problem.fit().summary().unwrap(),
        );
        for exponents in [
            [600, 600, 0],
            [-600, -600, 800],
            [0, 700, -800],
            [-700, 0, 0],
        ] {
            let [of_x, of_y, of_weights] = exponents.map(|exponent| 2_f64.powi(exponent));
            let scaled = Problem {
                x: &problem.x * of_x,
                y: &problem.y * of_y,
                weights: problem.weights.as_ref().map(|weights| weights * of_weights),
                ..problem
            };
            assert_each_close(&unitless(&scaled, &rows, &rows), &want, TOLERANCE);
            let summary = scaled.fit().summary().unwrap();
            assert_close(
                summary.log_likelihood(),
                plain.log_likelihood() - 30.0 * of_y.ln(),
                TOLERANCE,
            );
        }
    }
}

#[test]
fn a_dependent_column_changes_no_diagnostic() {
    for problem in variants(30) {
        let exact = Textbook::new(&problem);
        let sum = problem
            .x
            .slice(s![.., ..2])
            .sum_axis(Axis(1))
            .insert_axis(Axis(1));
        let extended = Problem {
            x: concatenate![Axis(1), sum, problem.x],
            ..problem
        };
        let model = extended.fit();
        let diagnostics = extended.diagnose(&model);
        assert_each_close(&diagnostics.leverage(), &exact.leverage, TOLERANCE);
        assert_close_in_norm(&diagnostics.residuals(), &exact.residuals, TOLERANCE);
        let robust = diagnostics.summary(Covariance::Hc0).unwrap();
        let want = exact.influence.column(2).pow2().sum().sqrt();
        assert_close(robust.std_errors()[3], want, TOLERANCE);
    }
}

#[test]
fn f32_in_any_layout_has_statistics_of_f64_accuracy() {
    let mut problem = sample(30);
    problem.x /= 7.0;
    let problem = problem.rounded_to_f32();
    let (exact, y) = (Textbook::new(&problem), problem.y.mapv(|y| y as f32));
    for layout in Layout::dense() {
        let x = layout.store(&problem.x_as::<f32>());
        let model = problem.fit_as(&problem.params(), &x).unwrap();
        assert_each_close(
            &model.summary().unwrap().std_errors(),
            &exact.std_errors(),
            TOLERANCE,
        );
        let diagnostics = model.diagnostics(&x, &y).unwrap();
        assert_each_close(&diagnostics.leverage(), &exact.leverage, TOLERANCE);
        assert_close_in_norm(&diagnostics.residuals(), &exact.residuals, TOLERANCE);
    }
}
