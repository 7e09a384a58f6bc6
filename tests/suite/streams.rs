//! Rows that arrive in chunks give the fit of all of them.

use ndarray::{Array1, Array2, array, s};
use ndarray_ols::{Accumulator, Error, LinearRegression, Params};
use proptest::prelude::*;

use crate::common::check::*;
use crate::common::problem::{Problem, Real};
use crate::common::{exact::Exact, generate::Generator};
use crate::strategy::{recipes, seeded};

/// Deals chunks of any size to a few accumulators, and merges those in any order.
fn scattered<F: Real>(problem: &Problem, random: &mut Generator) -> LinearRegression<F> {
    let mut parts = vec![problem.params().accumulator(problem.x.ncols()); 1 + random.index(5)];
    let (mut top, rows) = (0, problem.y.len());
    while top < rows {
        let end = rows.min(top + random.magnitude(-0.2..=3.8) as usize);
        let part = random.index(parts.len());
        problem.rows(top..end).feed(&mut parts[part]).unwrap();
        top = end;
    }
    while parts.len() > 1 {
        let other = parts.swap_remove(random.index(parts.len()));
        let part = random.index(parts.len());
        parts[part].merge(&other).unwrap();
    }
    parts[0].fit().unwrap()
}

#[track_caller]
fn assert_matches<F: Real>(model: &LinearRegression<F>, exact: &Exact) {
    assert_within_bound(model, exact);
    let error = exact.intercept_error(model.intercept().to_f64());
    assert!(
        error <= model.report().error_bound(),
        "the intercept is off by {error:e}"
    );
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_chunking_and_merge_order(mut recipe in recipes(8.0), more_rows in 0..8000usize) {
        let mut random = Generator::new(recipe.seed);
        for more_rows in [0, more_rows] {
            recipe.spare_rows += more_rows;
            let problem = recipe.problem();
            assert_matches(&scattered::<f64>(&problem, &mut random), &Exact::solve(&problem));
        }
    }

    #[test]
    fn any_chunking_in_f32(mut recipe in recipes(1.5), more_rows in 10..8000usize) {
        recipe.spare_rows += more_rows;
        let problem = recipe.problem().rounded_to_f32();
        let model = scattered::<f32>(&problem, &mut Generator::new(recipe.seed));
        assert_matches(&model, &Exact::solve(&problem));
    }
}

#[test]
fn a_summary_is_that_of_the_plain_fit() {
    let mut random = Generator::new(1);
    let mut weights = random.weights(9000, 2.0);
    weights.slice_mut(s![1000..5000]).fill(0.0);
    let problem = random.easy(9000, 4).weighted(weights);
    for problem in [problem.clone(), problem.with_intercept(false)] {
        let want = problem.fit().summary().unwrap();
        let got = scattered::<f64>(&problem, &mut random).summary().unwrap();
        assert_eq!(got.df_resid(), want.df_resid());
        assert_each_close(&got.std_errors(), &want.std_errors(), ACCURACY);
        assert_close(got.r_squared(), want.r_squared(), ACCURACY);
        assert_close(got.log_likelihood(), want.log_likelihood(), ACCURACY);
    }
}

#[test]
fn it_fits_at_any_time_also_before_there_are_enough_rows() {
    let problem = Generator::new(2).easy(12, 5);
    let mut accumulator: Accumulator = problem.params().accumulator(5);
    assert!(matches!(accumulator.fit(), Err(Error::NoRows)));
    let weightless = problem.clone().weighted(Array1::zeros(12));
    weightless.feed(&mut accumulator).unwrap();
    assert!(matches!(accumulator.fit(), Err(Error::ZeroTotalWeight)));
    for row in 0..12 {
        problem.rows(row..row + 1).feed(&mut accumulator).unwrap();
        assert_eq!(accumulator.n_rows(), row + 1);
        assert_matches(
            &accumulator.fit().unwrap(),
            &Exact::solve(&problem.rows(0..row + 1)),
        );
    }
}

#[test]
fn dependent_and_constant_columns_keep_their_rank() {
    let mut random = Generator::new(3);
    let mut x = random.integers(9000, 7, 1000) + 1e6;
    x.slice_mut(s![.., 2..5])
        .assign(&random.indicators(9000, 3));
    x.column_mut(5).fill(0.1);
    let sum = &x.column(0) + &x.column(1);
    x.column_mut(6).assign(&sum);
    let problem = random.target_for(x, 1.0);
    for problem in [
        problem.clone(),
        problem.clone().normalized(true),
        problem.with_intercept(false),
    ] {
        let exact = Exact::solve(&problem);
        for chunk in [1, 100, 2000] {
            assert_matches(
                &problem.stream::<f64>(&problem.params(), chunk).unwrap(),
                &exact,
            );
        }
    }
}

#[test]
fn chunks_may_differ_by_any_magnitude() {
    let mut random = Generator::new(4);
    // The factors on the features, the target and the weights: of one chunk, and of the other.
    let cases = [
        ([1e200, 1e200, 1.0], [1e200, 1e200, 1.0]),
        ([1e-200, 1e-200, 1.0], [1e-190, 1e-190, 1.0]),
        ([1e-250, 1e-250, 1.0], [1e250, 1e250, 1.0]),
        ([1.0, 1e200, 1.0], [1e200, 1e200, 1.0]),
        ([0.0, 0.0, 1.0], [1e-300, 1e-300, 1.0]),
        ([1.0, 1.0, 1e-300], [1.0, 1.0, 1e300]),
        ([1.0, 1.0, 1e306], [1.0, 1.0, 1e306]),
        ([1e100, 1e100, 1e-200], [1.0, 1.0, 1.0]),
    ];
    for (first, second) in cases {
        for fit_intercept in [true, false] {
            let mut problem = random.easy(40, 2).with_intercept(fit_intercept);
            let factors =
                |k: usize| Array1::from_shape_fn(40, |i| if i < 20 { first[k] } else { second[k] });
            problem.x *= &factors(0).insert_axis(ndarray::Axis(1));
            problem.y *= &factors(1);
            let problem = problem.weighted(factors(2));
            let exact = Exact::solve(&problem);
            // Long enough for each to be factored by itself.
            let chunks = [0..20, 20..40].map(|rows| problem.rows(rows).tiled(500));
            for order in [[0, 1], [1, 0]] {
                let mut accumulator: Accumulator = problem.params().accumulator(2);
                for index in order {
                    chunks[index].feed(&mut accumulator).unwrap();
                }
                let model = accumulator.fit().unwrap();
                assert_matches(&model, &exact);
                assert!(model.report().error_bound() < 1e-11, "{}", model.report());
            }
        }
    }
}

#[test]
fn a_rejected_chunk_changes_nothing() {
    let problem = Generator::new(5).easy(9000, 2);
    let mut accumulator: Accumulator = problem.params().accumulator(2);
    problem.feed(&mut accumulator).unwrap();
    problem.rows(0..10).feed(&mut accumulator).unwrap();
    let before = bits(&accumulator.fit().unwrap());
    for rows in [1, 7, 9000] {
        let spoiled = |spoil: &dyn Fn(&mut Problem)| {
            let mut chunk = problem.rows(0..rows);
            spoil(&mut chunk);
            chunk
        };
        let last_weight =
            |weight| Array1::from_shape_fn(rows, |i| if i + 1 == rows { weight } else { 2.0 });
        let chunks = [
            spoiled(&|chunk| chunk.x[[rows - 1, 1]] = f64::NAN),
            spoiled(&|chunk| chunk.y[rows - 1] = f64::INFINITY),
            spoiled(&|chunk| chunk.weights = Some(last_weight(-1.0))),
            spoiled(&|chunk| chunk.weights = Some(last_weight(f64::NAN))),
            spoiled(&|chunk| chunk.weights = Some(Array1::ones(rows + 1))),
            spoiled(&|chunk| chunk.y = Array1::ones(rows + 1)),
        ];
        for chunk in chunks {
            let error = chunk.feed(&mut accumulator).unwrap_err();
            let of_fit = chunk.fit_with(&chunk.params()).unwrap_err();
            assert_eq!(error.to_string(), of_fit.to_string());
        }
        let weightless =
            spoiled(&|chunk| chunk.x[[rows - 1, 0]] = f64::NAN).weighted(Array1::zeros(rows));
        assert!(matches!(
            weightless.feed(&mut accumulator),
            Err(Error::NonFinite { .. })
        ));
        let too_wide = spoiled(&|chunk| chunk.x = Array2::ones((rows, 3)));
        assert!(matches!(
            too_wide.feed(&mut accumulator),
            Err(Error::FeatureCount { .. })
        ));
        assert_eq!(accumulator.n_rows(), 9010);
        assert_eq!(bits(&accumulator.fit().unwrap()), before);
    }
}

#[test]
fn accumulators_of_different_problems_do_not_merge() {
    let named = |name| LinearRegression::builder().feature_names([name]);
    let mut accumulator: Accumulator = named("a").accumulator(1);
    for mut other in [
        named("b").accumulator(1),
        named("a").fit_intercept(false).accumulator(1),
    ] {
        other.update(&array![1.0], &array![2.0]).unwrap();
        assert!(matches!(
            accumulator.merge(&other),
            Err(Error::InvalidParameter { .. })
        ));
    }
    assert!(
        accumulator
            .merge(&LinearRegression::builder().accumulator(2))
            .is_err()
    );
    assert_eq!(accumulator.n_rows(), 0);
}

#[test]
fn merges_hold_an_unnamed_accumulator_to_the_first_names() {
    let named = |features: [&str; 2], target| {
        let params = Params::default()
            .feature_names(features)
            .target_name(target);
        let mut accumulator = params.accumulator::<f64>(2);
        accumulator.update_one([1.0, 2.0], 3.0).unwrap();
        accumulator
    };
    let mut all = Params::default().accumulator(2);
    all.merge(&named(["a", "b"], "y")).unwrap();
    for (other, cause) in [
        (named(["b", "a"], "y"), "feature_names"),
        (named(["a", "b"], "z"), "target_name"),
    ] {
        assert!(all.merge(&other).unwrap_err().to_string().contains(cause));
    }
    assert_eq!(
        (all.n_rows(), all.get_params().get_target_name()),
        (1, Some("y"))
    );
}
