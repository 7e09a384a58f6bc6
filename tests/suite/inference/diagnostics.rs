//! Residuals, influence and tests of assumptions.

use ndarray::{Array1, Array2, array, s};
use ndarray_ols::Error;

use super::{TOLERANCE, oracle::Textbook, sample, variants};
use crate::common::{check::*, problem::Problem};

#[test]
fn residuals_and_leverage_are_exact_across_blocks() {
    for problem in variants(301) {
        let (model, exact) = (problem.fit(), Textbook::new(&problem));
        let got = problem.diagnose(&model);
        assert_close_in_norm(&got.residuals(), &exact.residuals, TOLERANCE);
        assert_close_in_norm(&got.fitted(), &(&problem.y - &exact.residuals), TOLERANCE);
        assert_each_close(&got.leverage(), &exact.leverage, TOLERANCE);
    }
}

#[test]
fn influence_is_what_leaving_the_row_out_does() {
    const ROWS: usize = 10;
    for problem in variants(ROWS) {
        let (model, all) = (problem.fit(), Textbook::new(&problem));
        let got = problem.diagnose(&model);
        for row in 0..ROWS {
            let others: Vec<_> = (0..ROWS).filter(|&other| other != row).collect();
            let without = Textbook::new(&problem.select(&others));
            let scaled = all.residuals[row] * (all.weights[row] / (1.0 - all.leverage[row])).sqrt();
            let moved = all.design.dot(&(&all.coef - &without.coef));
            let cook = moved.pow2().dot(&all.weights) / (all.coef.len() as f64 * all.variance);
            for (got, want) in [
                (got.standardized_residuals(), scaled / all.variance.sqrt()),
                (
                    got.studentized_residuals(),
                    scaled / without.variance.sqrt(),
                ),
                (got.cooks_distance(), cook),
            ] {
                assert_close(got[row], want, TOLERANCE);
            }
        }
    }
}

/// From statsmodels 0.15.0: `het_breuschpagan` with a constant, `jarque_bera` and `durbin_watson`,
/// each on `WLS(...).fit().wresid`.
#[test]
fn tests_of_assumptions_agree_with_statsmodels() {
    let x = Array2::from_shape_fn((40, 2), |(i, j)| [i, i * i % 11][j] as f64);
    let noise = |i: usize| (((i * i * i + 3 * i) % 13) as f64 - 4.0) * (1 + i) as f64 / 8.0;
    let y = x.dot(&array![2.0, -1.0]) + Array1::from_shape_fn(40, noise);
    let plain = Problem::new(x, y);
    let weights = Array1::from_shape_fn(40, |i| (1 + i % 3) as f64);
    for (problem, want) in [
        (
            plain.clone(),
            [
                17.00139053374903,
                0.00020332695336016478,
                1.7502877833417083,
                0.41680204102129936,
                1.5825980487736335,
            ],
        ),
        (
            plain.clone().weighted(weights),
            [
                15.67883348669949,
                0.00039389871771486513,
                1.3413224563537989,
                0.5113703334972004,
                1.6066292695639213,
            ],
        ),
        (
            plain.with_intercept(false),
            [
                16.741789810100755,
                0.000231508283076412,
                2.902234718927705,
                0.23430833513751867,
                1.548944874492292,
            ],
        ),
    ] {
        let model = problem.fit();
        let diagnostics = problem.diagnose(&model);
        let (spread, shape) = (
            diagnostics.breusch_pagan().unwrap(),
            diagnostics.jarque_bera(),
        );
        let got = array![
            spread.statistic,
            spread.p_value,
            shape.statistic,
            shape.p_value,
            diagnostics.durbin_watson()
        ];
        assert_each_close(&got, &Array1::from_iter(want), TOLERANCE);
        assert_eq!((spread.df, shape.df, shape.df_resid), (2, 2, None));
    }
}

#[test]
fn other_rows_than_the_fitted_ones_are_an_error() {
    let Problem { x, y, .. } = &sample(30);
    let model = sample(30).fit();
    let mut nudged = y.clone();
    nudged[4] += 0.01;
    for outcome in [
        model.diagnostics(&x.slice(s![1.., ..]), &y.slice(s![1..])),
        model.diagnostics(x, &nudged),
        model.diagnostics(&x.slice(s![.., ..;-1]), y),
        model.diagnostics_weighted(x, y, &Array1::from_elem(30, 2.0)),
    ] {
        assert!(
            matches!(outcome, Err(Error::DifferentRows { .. })),
            "{outcome:?}"
        );
    }
    nudged[4] = f64::NAN;
    assert!(matches!(
        model.diagnostics(x, &nudged),
        Err(Error::NonFinite { row: 4, .. })
    ));
    assert!(matches!(
        model.diagnostics(&x.slice(s![.., 1..]), y),
        Err(Error::FeatureCount { .. })
    ));
}
