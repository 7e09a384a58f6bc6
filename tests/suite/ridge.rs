//! Ridge against exact arithmetic.

use ndarray::{Array2, array, s};
use ndarray_ols::{Error, Solver};
use proptest::prelude::*;

use crate::common::check::*;
use crate::common::{exact::Exact, generate::Generator, problem::Problem};
use crate::strategy::{recipes, seeded};

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn tall_problems(recipe in recipes(6.0), log_alpha in -12.0..12.0, normalize in any::<bool>()) {
        let (problem, alpha) = (recipe.problem().normalized(normalize), 10f64.powf(log_alpha));
        let (exact, params) = (Exact::ridge(&problem, alpha), problem.params().ridge(alpha));
        for solver in [Solver::Auto, Solver::Qr] {
            let model = problem.fit_with(&params.clone().solver(solver)).unwrap();
            assert_accurate(&model, &exact);
            assert_close(model.rss(), exact.rss(), 1e-9);
        }
        assert_within_bound(&problem.stream::<f64>(&params, 7).unwrap(), &exact);
    }
}

/// Twelve digits are promised up to this condition number; beyond it, the reported bound.
const MAX_CONDITION: f64 = 1e9;

/// Holds every variant of the problem to the exact slopes, at every alpha.
#[track_caller]
fn assert_exact_at(alphas: &[f64], problem: Problem) {
    let weights = Generator::new(1).weights(problem.y.len(), 2.0);
    let variants = [
        problem.clone().normalized(true),
        problem.clone().with_intercept(false),
        problem.clone().weighted(weights),
        problem,
    ];
    let mut faults = Vec::new();
    for (variant, problem) in variants.iter().enumerate() {
        for &alpha in alphas {
            let exact = Exact::ridge(problem, alpha);
            let model = problem.fit_with(&problem.params().ridge(alpha)).unwrap();
            let (error, report) = (exact.slope_error(model.coef()), model.report());
            let of_intercept = exact.intercept_error(model.intercept());
            let is_promised = report.condition_number() <= MAX_CONDITION;
            if error > report.error_bound() || is_promised && error.max(of_intercept) > ACCURACY {
                faults.push(format!("variant {variant}, alpha {alpha:e}: off by {error:e} and {of_intercept:e}; {report}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

const ALPHAS: [f64; 9] = [1e-300, 1e-40, 1e-20, 1e-8, 1.0, 1e8, 1e20, 1e40, 1e200];

#[test]
fn tiny_and_huge_alpha() {
    assert_exact_at(&ALPHAS, Generator::new(2).easy(30, 4));
}

#[test]
fn dependent_and_constant_columns() {
    let mut random = Generator::new(3);
    let mut x = random.integers(30, 4, 9);
    let sum = &x.column(0) + &x.column(1);
    x.column_mut(2).assign(&sum);
    x.column_mut(3).fill(7.0);
    assert_exact_at(&ALPHAS, random.target_for(x, 1.0));
}

#[test]
fn wide_problems() {
    assert_exact_at(&ALPHAS, Generator::new(4).easy(4, 7));
}

#[test]
fn wide_problems_with_a_repeated_row() {
    let mut problem = Generator::new(5).easy(5, 7);
    let first = problem.x.row(0).to_owned();
    problem.x.slice_mut(s![4, ..]).assign(&first);
    assert_exact_at(&ALPHAS, problem);
}

#[test]
fn thousands_of_columns_in_mixed_units() {
    let mut narrow = Generator::new(6).easy(5, 8);
    narrow.x *= &array![1e9, 1e6, 1.0, 1.0, 1e-3, 1e-3, 1e-6, 1.0];
    // Columns of zeros change the route, and not the answer.
    let mut problem = Problem::new(Array2::zeros((5, 3000)), narrow.y.clone());
    problem.x.slice_mut(s![.., ..8]).assign(&narrow.x);
    for alpha in [1e-8, 1.0, 1e8] {
        let model = problem.fit_with(&problem.params().ridge(alpha)).unwrap();
        let error = Exact::ridge(&narrow, alpha).slope_error(model.coef().slice(s![..8]));
        assert!(
            error <= ACCURACY.min(model.report().error_bound()),
            "off by {error:e}; {}",
            model.report()
        );
    }
    let refused = problem.fit_with(&problem.params().ridge(1e-300));
    assert!(matches!(refused, Err(Error::InvalidParameter { .. })));
}

#[test]
fn wide_problems_in_mixed_units() {
    let mut random = Generator::new(6);
    let mut problem = random.easy(5, 8);
    problem.x *= &array![1e9, 1e6, 1.0, 1.0, 1e-3, 1e-3, 1e-6, 1.0];
    assert_exact_at(&[1e-8, 1.0, 1e8], problem);
}

#[test]
fn the_residual_sum_keeps_its_digits_beside_a_far_larger_penalty() {
    let mut random = Generator::new(8);
    let x = random.matrix(30, 4);
    let problem = random.target_for(x, 1e-11);
    let model = problem.fit_with(&problem.params().ridge(1e-10)).unwrap();
    assert_close(model.rss(), Exact::ridge(&problem, 1e-10).rss(), ACCURACY);
}

#[test]
fn a_summary_and_a_bad_alpha_are_refused() {
    let problem = Generator::new(7).easy(20, 2);
    let error = problem
        .fit_with(&problem.params().ridge(1.0))
        .unwrap()
        .summary()
        .unwrap_err();
    assert!(matches!(error, Error::NoInference { .. }) && error.to_string().contains("ridge"));
    for alpha in [-1.0, f64::NAN, f64::INFINITY] {
        let refused = problem.fit_with(&problem.params().ridge(alpha));
        assert!(matches!(refused, Err(Error::InvalidParameter { .. })));
    }
}

#[test]
fn a_streams_residual_sum_survives_a_penalty_that_dwarfs_it() {
    // With `Σx² = 10`, the slope is `20 / (10 + alpha)`.
    let (x, alpha) = (array![-2.0, -1.0, 0.0, 1.0, 2.0], 1e-6_f64);
    let mut accumulator = ndarray_ols::Params::default().ridge(alpha).accumulator(1);
    accumulator.update(&x, &x.mapv(|x| 2.0 * x + 1.0)).unwrap();
    let exact = 10.0 * (2.0 * alpha / (10.0 + alpha)).powi(2);
    // The residuals are 1e-7 of the target, whose rounding leaves them eight digits.
    assert_close(accumulator.fit().unwrap().rss(), exact, 1e-8);
}

/// Copies of a column share its slope equally, and so divide its penalty by their number.
#[test]
fn thousands_of_columns_with_dependent_rows() {
    const COPIES: usize = 256;
    let mut random = Generator::new(9);
    for (is_repeated, weights) in [
        (true, None),
        (false, None),
        (true, Some(random.weights(5, 2.0))),
    ] {
        let mut x = random.integers(5, 9, 200) + 200.0;
        let last = if is_repeated {
            x.row(0).to_owned()
        } else {
            &x.row(0) + &x.row(1) - x.row(2)
        };
        x.row_mut(4).assign(&last);
        let mut narrow = Problem::new(x, random.vector(5));
        narrow.weights = weights;
        for narrow in [
            narrow.clone().with_intercept(false),
            narrow.clone().normalized(true),
            narrow,
        ] {
            let mut wide = narrow.clone();
            wide.x = Array2::from_shape_fn((5, 9 * COPIES), |(i, j)| narrow.x[(i, j % 9)]);
            for alpha in [1e-9, 1e-6, 1e-3, 1.0, 1e3] {
                let exact = Exact::ridge(&narrow, alpha / COPIES as f64);
                let model = wide.fit_with(&wide.params().ridge(alpha)).unwrap();
                let error =
                    exact.slope_error((&model.coef().slice(s![..9]) * COPIES as f64).view());
                let report = model.report();
                assert!(
                    error <= ACCURACY.min(report.error_bound()),
                    "alpha {alpha:e}: off by {error:e}; {report}"
                );
                assert!(exact.intercept_error(model.intercept()) <= ACCURACY);
                assert_close(model.rss(), exact.rss(), ACCURACY);
            }
            let refused = wide.fit_with(&wide.params().ridge(1e-30));
            assert!(matches!(refused, Err(Error::InvalidParameter { .. })));
        }
    }
}
