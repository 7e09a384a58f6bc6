//! Many targets at once give the fit of each.

use ndarray::{Array2, Axis, stack};
use ndarray_ols::{Error, LinearRegression};
use proptest::prelude::*;

use crate::common::check::*;
use crate::common::{exact::Exact, generate::Generator, problem::Problem};
use crate::strategy::{recipes, seeded};

/// Fits the problem's target beside noise, a constant, and itself in far other units.
fn assert_each_target_is_exact(problem: &Problem, random: &mut Generator) {
    let y = &problem.y;
    let ys = stack![
        Axis(1),
        *y,
        random.vector(y.len()),
        y.mapv(|_| 2.5),
        y * 1e200,
        y * 1e-200
    ];
    let many = match &problem.weights {
        Some(weights) => problem
            .params()
            .fit_multi_weighted(&problem.x, &ys, weights),
        None => problem.params().fit_multi(&problem.x, &ys),
    };
    let many = many.unwrap();
    assert_eq!(many.models().len(), ys.ncols());
    for (model, y) in many.models().iter().zip(ys.columns()) {
        let alone = Problem {
            y: y.to_owned(),
            ..problem.clone()
        };
        assert_accurate(model, &Exact::solve(&alone));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn each_target_gets_its_own_fit(recipe in recipes(8.0)) {
        assert_each_target_is_exact(&recipe.problem(), &mut Generator::new(!recipe.seed));
    }
}

#[test]
fn also_on_dependent_and_wide_designs() {
    let mut random = Generator::new(1);
    for x in [random.indicators(40, 4), random.matrix(5, 9)] {
        assert_each_target_is_exact(&random.target_for(x, 1.0), &mut random);
    }
}

#[test]
fn hundreds_of_targets_predict_score_and_summarise_as_each_does() {
    let mut random = Generator::new(2);
    let x = random.matrix(2000, 3);
    let ys = x.dot(&(random.matrix(3, 300) + 5.0)) + random.matrix(2000, 300);
    let many = LinearRegression::builder().fit_multi(&x, &ys).unwrap();
    let (predictions, coef, mut total) = (many.predict(&x).unwrap(), many.coef(), 0.0);
    for (target, y) in ys.columns().into_iter().enumerate() {
        let alone = LinearRegression::fit(&x, &y).unwrap();
        assert_close_in_norm(&coef.row(target), &alone.coef(), ACCURACY);
        assert_close_in_norm(
            &predictions.column(target),
            &alone.predict(&x).unwrap(),
            ACCURACY,
        );
        let [got, want] = [&many.models()[target], &alone].map(|model| model.summary().unwrap());
        assert_each_close(&got.std_errors(), &want.std_errors(), ACCURACY);
        total += alone.score(&x, &y).unwrap();
    }
    assert_close(many.score(&x, &ys).unwrap(), total / 300.0, ACCURACY);
}

#[test]
fn errors_count_rows_and_targets_in_the_whole() {
    let mut random = Generator::new(3);
    let (mut x, mut ys) = (random.matrix(2000, 2), random.matrix(2000, 300));
    let params = LinearRegression::builder();
    let many = params.fit_multi(&x, &ys).unwrap();
    ys[[5, 290]] = f64::NAN;
    for error in [
        params.fit_multi(&x, &ys).unwrap_err(),
        many.score(&x, &ys).unwrap_err(),
    ] {
        assert!(
            matches!(
                error,
                Error::NonFinite {
                    row: 5,
                    column: Some(290),
                    ..
                }
            ),
            "{error:?}"
        );
    }
    let no_targets = Array2::zeros((2000, 0));
    assert!(matches!(
        params.fit_multi(&x, &no_targets),
        Err(Error::InvalidParameter { .. })
    ));
    assert!(matches!(
        many.score(&x, &no_targets),
        Err(Error::InvalidParameter { .. })
    ));
    x[[1999, 1]] = f64::NAN;
    assert!(matches!(
        many.predict(&x),
        Err(Error::NonFinite { row: 1999, .. })
    ));
}
