//! The summary and the intervals, against exact arithmetic.

use std::f64::consts::TAU;

use ndarray::{Array1, Array2, Axis, array, s};
use ndarray_ols::{Error, LinearRegression, Solver};

use super::{TOLERANCE, oracle::Textbook, sample, variants};
use crate::common::{check::*, exact::Exact, generate::Generator, problem::Problem};

#[test]
fn errors_and_covariance_are_exact_by_either_solver() {
    for problem in variants(30) {
        let exact = Textbook::new(&problem);
        for solver in [Solver::Cholesky, Solver::Qr] {
            let model = problem.fit_with(&problem.params().solver(solver)).unwrap();
            let summary = model.summary().unwrap();
            assert_eq!(summary.df_resid(), exact.df_resid());
            assert_each_close(&summary.std_errors(), &exact.std_errors(), TOLERANCE);
            let t_values = &exact.coef / exact.std_errors();
            assert_each_close(&summary.t_values(), &t_values, TOLERANCE);
            let covariance = summary.covariance().unwrap();
            assert_each_close(
                &covariance.flatten(),
                &exact.covariance.flatten(),
                TOLERANCE,
            );
            assert_close(
                summary.residual_std_error(),
                exact.variance.sqrt(),
                TOLERANCE,
            );
        }
    }
}

#[test]
fn measures_of_fit_follow_their_definitions() {
    for problem in variants(30) {
        let (exact, textbook) = (Exact::solve(&problem), Textbook::new(&problem));
        let summary = problem.fit().summary().unwrap();
        let (n, df, rss) = (30.0, textbook.df_resid() as f64, exact.rss());
        let log_likelihood = (textbook.weights.ln().sum() - n * ((TAU * rss / n).ln() + 1.0)) / 2.0;
        for (got, want) in [
            (summary.r_squared(), exact.r_squared()),
            (
                summary.adj_r_squared(),
                1.0 - rss / exact.tss() * (df + 3.0) / df,
            ),
            (
                summary.f_test().statistic,
                (exact.tss() - rss) / 3.0 / (rss / df),
            ),
            (summary.log_likelihood(), log_likelihood),
            (summary.aic(), 2.0 * (n - df + 1.0) - 2.0 * log_likelihood),
            (
                summary.bic(),
                n.ln() * (n - df + 1.0) - 2.0 * log_likelihood,
            ),
        ] {
            assert_close(got, want, TOLERANCE);
        }
    }
}

#[test]
fn vif_comes_from_regressing_a_feature_on_the_others() {
    for problem in variants(30).into_iter().filter(|p| p.fit_intercept) {
        let want = Array1::from_shape_fn(3, |j| {
            let auxiliary = Exact::solve(&Problem {
                x: problem.x.select(Axis(1), &[(j + 1) % 3, (j + 2) % 3]),
                y: problem.x.column(j).to_owned(),
                ..problem.clone()
            });
            auxiliary.tss() / auxiliary.rss()
        });
        assert_each_close(&problem.fit().summary().unwrap().vif(), &want, TOLERANCE);
    }
}

#[test]
fn ill_conditioned_and_far_off_columns_keep_eight_digits() {
    let mut generator = Generator::new(1);
    for (condition, offset) in [(9e2, 0.0), (1e6, 0.0), (10.0, 1.7e9)] {
        let x = generator.conditioned(20, 3, condition) + offset;
        let problem = generator.target_for(x, 0.1);
        let (model, exact) = (problem.fit(), Textbook::new(&problem));
        let diagnostics = problem.diagnose(&model);
        assert_each_close(
            &model.summary().unwrap().std_errors(),
            &exact.std_errors(),
            1e-8,
        );
        assert_each_close(&diagnostics.leverage(), &exact.leverage, 1e-8);
        assert_close_in_norm(&diagnostics.residuals(), &exact.residuals, 1e-8);
    }
}

/// On 2 degrees of freedom, `P(|T| < t) = t / √(2 + t²)`.
#[test]
fn p_values_and_limits_follow_the_closed_form_of_t() {
    let level: f64 = 0.9;
    let critical = level * (2.0 / (1.0 - level * level)).sqrt();
    let intercepts = |problem: &Problem| usize::from(problem.fit_intercept);
    for problem in variants(6) {
        let problem = problem.select(&(0..5 + intercepts(&problem)).collect::<Vec<_>>());
        let (model, exact) = (problem.fit(), Textbook::new(&problem));
        let summary = model.summary().unwrap();
        let t = (&exact.coef / exact.std_errors()).abs();
        let p_values = 1.0 - &t / (t.pow2() + 2.0).sqrt();
        assert_each_close(&summary.p_values(), &p_values, TOLERANCE);
        let (limits, margins) = (
            summary.conf_int(level).unwrap(),
            exact.std_errors() * critical,
        );
        assert_each_close(&limits.column(0), &(&exact.coef - &margins), TOLERANCE);
        assert_each_close(&limits.column(1), &(&exact.coef + &margins), TOLERANCE);

        let rows = array![[1.0, 2.0, 3.0, 1.0], [30.0, 25.0, 400.0, 1.0]];
        let (x, design) = (
            rows.slice(s![.., ..3]),
            rows.slice(s![.., ..exact.coef.len()]),
        );
        let (fit, weights) = (design.dot(&exact.coef), array![4.0, 0.25]);
        let of_mean = (design.dot(&exact.covariance) * design).sum_axis(Axis(1));
        for (got, variance) in [
            (model.confidence_intervals(&x, level), of_mean.clone()),
            (
                model.prediction_intervals(&x, level),
                &of_mean + exact.variance,
            ),
            (
                model.prediction_intervals_weighted(&x, &weights, level),
                &of_mean + exact.variance / &weights,
            ),
        ] {
            let (got, margins) = (got.unwrap(), variance.sqrt() * critical);
            assert_each_close(&got.fit, &fit, TOLERANCE);
            assert_each_close(&got.std_errors, &of_mean.sqrt(), TOLERANCE);
            assert_each_close(&got.lower, &(&fit - &margins), TOLERANCE);
            assert_each_close(&got.upper, &(&fit + &margins), TOLERANCE);
        }
    }
}

#[test]
fn a_model_with_no_features_has_the_error_of_a_mean() {
    let (x, y) = (Array2::zeros((3, 0)), array![1.0, 2.0, 6.0]);
    let model = LinearRegression::fit(&x, &y).unwrap();
    let summary = model.summary().unwrap();
    assert_each_close(&summary.std_errors(), &array![7.0 / 3.0].sqrt(), TOLERANCE);
    assert_eq!(summary.r_squared(), 0.0);
    let diagnostics = model.diagnostics(&x, &y).unwrap();
    assert_each_close(&diagnostics.leverage(), &(Array1::ones(3) / 3.0), TOLERANCE);
}

#[test]
fn intervals_check_their_arguments() {
    let model = sample(10).fit();
    let row = array![[1.0, 2.0, 3.0]];
    for level in [0.0, 1.0, 95.0, f64::NAN] {
        let limits = model.summary().unwrap().conf_int(level);
        assert!(matches!(limits, Err(Error::InvalidParameter { .. })));
        let intervals = model.prediction_intervals(&row, level);
        assert!(matches!(intervals, Err(Error::InvalidParameter { .. })));
    }
    let of = |x: Array2<f64>| model.confidence_intervals(&x, 0.95);
    assert!(matches!(of(array![[1.0]]), Err(Error::FeatureCount { .. })));
    assert!(matches!(of(&row * f64::NAN), Err(Error::NonFinite { .. })));
    assert!(of(Array2::zeros((0, 3))).unwrap().lower.is_empty());
    let with = |weights: Array1<f64>| model.prediction_intervals_weighted(&row, &weights, 0.95);
    assert!(matches!(
        with(array![-1.0]),
        Err(Error::NegativeWeight { .. })
    ));
    assert!(matches!(
        with(array![1.0, 1.0]),
        Err(Error::LengthMismatch { .. })
    ));
    assert_eq!(with(array![0.0]).unwrap().upper[0], f64::INFINITY);
}
