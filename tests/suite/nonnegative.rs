//! Non-negative slopes, by the optimality conditions and against scikit-learn.

use ndarray::{Array1, Array2, Axis, array, aview1};
use ndarray_ols::{Error, LinearRegression};
use proptest::prelude::*;

use crate::common::check::*;
use crate::common::{exact::Exact, generate::Generator, problem::Problem};
use crate::strategy::{recipes, seeded};

/// The exact fit of the features with a positive slope has those slopes, and freeing any other
/// feature gains nothing that is allowed.
#[track_caller]
fn assert_optimal(problem: &Problem, alpha: f64, model: &LinearRegression, tolerance: f64) {
    assert!(model.coef().iter().all(|&slope| slope >= 0.0));
    let (free, held): (Vec<_>, Vec<_>) =
        (0..problem.x.ncols()).partition(|&j| model.coef()[j] > 0.0);
    let on = |columns: &[usize]| {
        let x = problem.x.select(Axis(1), columns);
        Exact::ridge(
            &Problem {
                x,
                ..problem.clone()
            },
            alpha,
        )
    };
    let exact = on(&free);
    let error = exact.slope_error(model.coef().select(Axis(0), &free).view());
    let error = error.max(exact.intercept_error(model.intercept()));
    assert!(error <= tolerance, "off by {error:e}; {}", model.report());
    for j in held {
        let freed = on(&[&free[..], &[j]].concat());
        let slope = freed.coef()[free.len()];
        assert!(
            slope <= 0.0 || freed.rank == exact.rank,
            "feature {j} wants a slope of {slope:e}; {}",
            model.report()
        );
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_optimality_conditions_hold(recipe in recipes(9.0), alpha in prop_oneof![3 => Just(0.0), 1 => Just(0.5)]) {
        let problem = recipe.problem();
        let params = problem.params().positive(true).ridge(alpha);
        assert_optimal(&problem, alpha, &problem.fit_with(&params).unwrap(), ACCURACY);
    }
}

#[test]
fn a_small_slope_among_nearly_dependent_columns_is_found() {
    let mut random = Generator::new(1);
    for condition in [1e2, 1e5, 1e8, 1e10] {
        for _ in 0..10 {
            let x = random.conditioned(30, 6, condition);
            let y = x.dot(&(random.vector(6) + 0.7)) + 0.1;
            let problem = Problem::new(x, y);
            let model = problem.fit_with(&problem.params().positive(true)).unwrap();
            assert_optimal(&problem, 0.0, &model, ACCURACY);
        }
    }
}

#[test]
fn dependent_wide_and_streamed_problems() {
    let mut random = Generator::new(2);
    for _ in 0..5 {
        let mut opposed = random.integers(30, 4, 9);
        let negated = -&opposed.column(0);
        opposed.column_mut(3).assign(&negated);
        for x in [
            opposed,
            random.indicators(30, 4),
            random.matrix(6, 8),
            random.matrix(4, 12),
        ] {
            let problem = random.target_for(x, 1.0);
            for alpha in [0.0, 0.5] {
                let params = problem.params().positive(true).ridge(alpha);
                for model in [problem.fit_with(&params), problem.stream(&params, 3)] {
                    assert_optimal(&problem, alpha, &model.unwrap(), ACCURACY);
                }
            }
        }
    }
}

#[test]
fn the_answers_are_scikit_learns() {
    let x = Array2::from_shape_fn((20, 5), |(i, j)| {
        ((i * i * (j + 2) + 3 * i + 7 * j) % 23) as f64
    });
    let cycle = |period: usize| Array1::from_shape_fn(20, |i| (i % period) as f64);
    let y = x.dot(&array![2.0, -1.0, 0.5, -0.25, 1.0]) + cycle(3);
    let problem = Problem::new(x, y);
    // The slopes and the intercept of `LinearRegression(positive=True)` in scikit-learn 1.9.1.
    let cases = [
        (
            problem.clone(),
            [
                1.854046424563094,
                0.0,
                0.6644589461254731,
                0.0,
                0.700926301632343,
                -11.980625852981994,
            ],
        ),
        (
            problem.clone().with_intercept(false),
            [
                1.5806539170974925,
                0.0,
                0.35676559664167284,
                0.0,
                0.3990514729920032,
                0.0,
            ],
        ),
        (
            problem.weighted(cycle(4) + 1.0),
            [
                1.8463698160169995,
                0.0,
                0.5872921517655166,
                0.0,
                0.6788845760170948,
                -10.693597625703074,
            ],
        ),
    ];
    for (problem, want) in cases {
        let model = problem.fit_with(&problem.params().positive(true)).unwrap();
        assert_each_close(&model.coef(), &aview1(&want[..5]), ACCURACY);
        assert_close(model.intercept(), want[5], ACCURACY);
    }
}

#[test]
fn a_falling_line_gives_the_mean_and_no_summary() {
    let params = LinearRegression::builder().positive(true);
    let model = params
        .fit(&array![1.0, 2.0, 3.0], &array![6.0, 4.0, 2.0])
        .unwrap();
    assert_eq!((model.coef()[0], model.intercept()), (0.0, 4.0));
    assert_close(model.rss(), 8.0, ACCURACY);
    let error = model.summary().unwrap_err();
    assert!(matches!(error, Error::NoInference { .. }) && error.to_string().contains("positive"));
}
