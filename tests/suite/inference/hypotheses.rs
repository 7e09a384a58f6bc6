//! Linear restrictions and nested models.

use ndarray::{Array1, Array2, Axis, array, s};
use ndarray_ols::{Covariance, Error, LinearRegression, Params};

use super::{TOLERANCE, assert_says, oracle::Textbook, sample, variants};
use crate::common::{check::*, exact::Exact, generate::Generator, problem::Problem};

fn with_columns(problem: &Problem, columns: &[usize]) -> Problem {
    Problem {
        x: problem.x.select(Axis(1), columns),
        ..problem.clone()
    }
}

#[test]
fn restrictions_give_walds_statistic() {
    let all = array![[1.0, 2.0, 0.0, 0.0], [0.0, 1.0, -3.0, 0.5]];
    let values = array![0.25, 17.0];
    for problem in variants(30) {
        let (model, exact) = (problem.fit(), Textbook::new(&problem));
        let restrictions = all.slice(s![.., ..exact.coef.len()]);
        let gaps = restrictions.dot(&exact.coef) - &values;
        let hc0 = problem.diagnose(&model).summary(Covariance::Hc0);
        for (summary, covariance) in [
            (model.summary(), exact.covariance.clone()),
            (hc0, exact.influence.t().dot(&exact.influence)),
        ] {
            let test = summary.unwrap().test(&restrictions, &values).unwrap();
            let want = Textbook::wald(&gaps, &restrictions.dot(&covariance).dot(&restrictions.t()));
            assert_close(test.statistic, want, TOLERANCE);
            // The tail of F with 2 degrees of freedom above has a closed form.
            let df = exact.df_resid() as f64;
            assert_close(
                test.p_value,
                (1.0 + 2.0 * want / df).powf(-df / 2.0),
                TOLERANCE,
            );
            assert_eq!((test.df, test.df_resid), (2, Some(exact.df_resid())));
        }
    }
}

#[test]
fn malformed_restrictions_are_errors() {
    let summary = sample(30).fit().summary().unwrap();
    for (restrictions, values) in [
        (array![[1.0, 0.0, 0.0]], array![0.0]),
        (Array2::eye(4), array![0.0]),
        (Array2::zeros((0, 4)), array![]),
        (Array2::zeros((1, 4)), array![0.0]),
        (Array2::ones((1, 4)), array![f64::NAN]),
        (Array2::ones((2, 4)), array![0.0, 1.0]),
        (Generator::new(1).matrix(5, 4), Array1::zeros(5)),
    ] {
        let outcome = summary.test(&restrictions, &values);
        assert!(
            matches!(outcome, Err(Error::InvalidParameter { .. })),
            "{restrictions}"
        );
    }
}

#[test]
fn collinear_columns_do_not_hide_a_redundant_restriction() {
    let mut generator = Generator::new(2);
    let x = generator.matrix(30, 3) * array![1e-7, 1e-7, 1.0] + generator.matrix(30, 1);
    let summary = generator.target_for(x, 1.0).fit().summary().unwrap();
    let restrictions = array![
        [3.0, 0.0, 0.0, 0.0],
        [0.0, 7.0, 0.0, 0.0],
        [1.0, 1.0, 0.0, 0.0]
    ];
    let outcome = summary.test(&restrictions, &Array1::zeros(3));
    assert!(
        matches!(outcome, Err(Error::InvalidParameter { .. })),
        "{outcome:?}"
    );
}

#[test]
fn nested_models_compare_their_exact_residual_sums() {
    for problem in variants(30) {
        let full = Textbook::new(&problem);
        let fewer = with_columns(&problem, &[1]);
        for reduced in [fewer.clone().with_intercept(false), fewer] {
            let df = full.coef.len() - 1 - usize::from(reduced.fit_intercept);
            let gain = Exact::solve(&reduced).rss() - Exact::solve(&problem).rss();
            let test = problem.fit().anova(&reduced.fit()).unwrap();
            assert_close(test.statistic, gain / df as f64 / full.variance, TOLERANCE);
            assert_eq!((test.df, test.df_resid), (df, Some(full.df_resid())));
        }
    }
}

#[test]
fn models_that_cannot_be_nested_are_errors() {
    let (full, reduced) = (sample(30), with_columns(&sample(30), &[0]));
    for (full, reduced) in [
        (&reduced, &full),
        (&full, &full),
        (&full, &reduced.tiled(2)),
        (&full, &Problem::new(reduced.x.clone(), &full.y + 1.0)),
        (
            &full,
            &reduced.clone().weighted(Array1::linspace(1.0, 2.0, 30)),
        ),
        (&with_columns(&full, &[1, 2]), &reduced),
    ] {
        let outcome = full.fit().anova(&reduced.fit());
        assert!(
            matches!(outcome, Err(Error::NotNested { .. })),
            "{outcome:?}"
        );
    }
}

#[test]
fn names_targets_and_intercepts_can_show_that_models_are_not_nested() {
    let problem = sample(30);
    let named = |names: &[&str]| {
        LinearRegression::builder()
            .feature_names(names)
            .target_name("y")
    };
    let one = |params: Params, y: &Array1<f64>| params.fit(&problem.x.column(2), y).unwrap();
    let full = problem.fit_with(&named(&["a", "b", "c"])).unwrap();
    let through_origin = problem
        .fit_with(&named(&["a", "b", "c"]).fit_intercept(false))
        .unwrap();
    assert_eq!(full.anova(&one(named(&["c"]), &problem.y)).unwrap().df, 2);
    for (full, reduced, reason) in [
        (&full, one(named(&["d"]), &problem.y), "names a feature"),
        (
            &full,
            one(named(&["c"]).target_name("z"), &problem.y),
            "different names",
        ),
        (&full, one(named(&["c"]), &-&problem.y), "different targets"),
        (&through_origin, one(named(&["c"]), &problem.y), "intercept"),
    ] {
        assert_says(full.anova(&reduced).unwrap_err(), reason);
    }
}
