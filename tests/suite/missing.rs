//! With `skip_missing`, every verb gives the answer of the complete rows.

use ndarray::{Array1, Array2, Axis, array};
use ndarray_ols::{Covariance, Error, Params, Weighted, Window};
use proptest::prelude::*;

use crate::common::{check::*, generate::Generator};
use crate::strategy::seeded;

const NAN: f64 = f64::NAN;

fn skipping() -> Params {
    Params::default().skip_missing(true)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_verb_gives_the_answer_of_the_complete_rows(
        seed in any::<u64>(),
        rows in prop::sample::select(vec![30, 300, 5000]),
        features in 1..5usize,
    ) {
        let mut random = Generator::new(seed);
        let (problem, mut weights) = (random.easy(rows, features), random.weights(rows, 1.0));
        let (mut x, mut y) = (problem.x, problem.y);
        let mut kept = random.permutation(rows);
        let gaps = kept.split_off(rows - 1 - random.index(rows / 4));
        kept.sort_unstable();
        for &row in &gaps {
            match random.index(3) {
                0 => y[row] = NAN,
                1 => weights[row] = NAN,
                _ => x[(row, random.index(features))] = NAN,
            }
        }
        let pick = |values: &Array1<f64>| values.select(Axis(0), &kept);
        let (whole_x, whole_y, whole_weights) = (x.select(Axis(0), &kept), pick(&y), pick(&weights));
        let (y, whole_y) = (Weighted::new(&y, &weights), Weighted::new(&whole_y, &whole_weights));
        let (params, plain) = (skipping(), Params::default());
        prop_assert!(plain.fit(&x, &y).is_err());

        let (model, want) = (params.fit(&x, &y).unwrap(), plain.fit(&whole_x, &whole_y).unwrap());
        assert_close_in_norm(&model.coef(), &want.coef(), 1e-11);
        let summary = model.summary().unwrap();
        prop_assert_eq!((summary.n_obs(), summary.n_dropped()), (kept.len(), gaps.len()));
        assert_close(model.score(&x, &y).unwrap(), want.score(&whole_x, &whole_y).unwrap(), 1e-11);

        let (checks, want_checks) = (model.diagnostics(&x, &y).unwrap(), want.diagnostics(&whole_x, &whole_y).unwrap());
        assert_close(checks.durbin_watson(), want_checks.durbin_watson(), 1e-11);
        for covariance in [Covariance::Hc3, Covariance::NeweyWest { lags: 2 }] {
            let errors = checks.summary(covariance.clone()).unwrap();
            assert_each_close(&errors.std_errors(), &want_checks.summary(covariance).unwrap().std_errors(), 1e-10);
        }

        let mut stream = params.accumulator(features);
        stream.update(&x, &y).unwrap();
        prop_assert_eq!(stream.fit().unwrap().n_dropped(), gaps.len());
        assert_close_in_norm(&stream.fit().unwrap().coef(), &want.coef(), 1e-11);

        let folds = params.cross_validate(&x, &y, 3).unwrap();
        prop_assert_eq!(folds.n_dropped, gaps.len());
        assert_each_close(&folds.mean_squared_errors, &plain.cross_validate(&whole_x, &whole_y, 3).unwrap().mean_squared_errors, 1e-10);
        let search = params.fit_ridge_cv(&x, &y, &[0.1, 30.0], 3).unwrap();
        assert_each_close(&search.mean_squared_errors, &plain.fit_ridge_cv(&whole_x, &whole_y, &[0.1, 30.0], 3).unwrap().mean_squared_errors, 1e-10);

        let residuals = params.leave_one_out(&x, &y).unwrap();
        prop_assert!(gaps.iter().all(|&row| residuals[row].is_nan()));
        assert_close_in_norm(&pick(&residuals), &plain.leave_one_out(&whole_x, &whole_y).unwrap(), 1e-10);
    }
}

#[test]
fn each_of_many_targets_drops_its_own_rows() {
    let x = array![1.0, 2.0, 3.0, 4.0, NAN];
    let ys: Array2<f64> = array![[NAN, 1.0], [4.0, 3.0], [6.0, 2.0], [8.0, 6.0], [0.0, 0.0]];
    let many = skipping().fit_multi(&x, &ys).unwrap();
    assert_each_close(&many.coef().column(0), &array![2.0, 1.4], 1e-14);
    let dropped: Vec<usize> = many.models().iter().map(|it| it.n_dropped()).collect();
    assert_eq!(dropped, [2, 1]);
}

#[test]
fn a_window_with_a_gap_is_undefined_unless_it_has_enough_rows() {
    let (x, y) = (
        [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0],
        [1.0, 2.0, 3.0, NAN, 9.0, 11.0, 13.0],
    );
    let slopes = |window: Window| {
        let fits = skipping().fit_rolling(&x, &y, window).unwrap();
        assert_eq!(fits.n_dropped(), 1);
        format!("{:.3}", fits.coef().column(0))
    };
    assert_eq!(slopes(Window::rolling(3)), "[1.000, NaN, NaN, NaN, 2.000]");
    assert_eq!(
        slopes(Window::rolling(3).min_rows(2)),
        "[1.000, 1.000, 3.000, 2.000, 2.000]"
    );
}

#[test]
fn a_missing_feature_predicts_nan_and_infinity_stays_an_error() {
    let model = skipping().fit(&[1.0, 2.0, 3.0], &[2.0, 4.0, 6.0]).unwrap();
    assert_eq!(
        format!("{:.1}", model.predict(&[NAN, 4.0]).unwrap()),
        "[NaN, 8.0]"
    );
    assert!(model.predict_one([NAN]).unwrap().is_nan());
    assert!(model.predict(&[NAN, f64::INFINITY]).is_err());
    assert!(
        skipping()
            .fit(&[1.0, NAN, f64::INFINITY, 2.0], &[1.0; 4])
            .is_err()
    );
    let nothing = skipping().fit(&[NAN, 1.0], &[1.0, NAN]);
    assert!(
        matches!(nothing, Err(Error::AllMissing { .. })),
        "{nothing:?}"
    );
}

#[test]
fn a_dropped_row_may_hold_anything() {
    let want = Params::default()
        .leave_one_out(&[1.0, 2.0, 4.0, 5.0], &[3.0, 5.0, 9.0, 12.0])
        .unwrap();
    for value in [f64::INFINITY, 1e308] {
        let (x, y) = ([1.0, 2.0, value, 4.0, 5.0], [3.0, 5.0, NAN, 9.0, 12.0]);
        let residuals = skipping().leave_one_out(&x, &y).unwrap();
        assert!(residuals[2].is_nan());
        assert_each_close(&residuals.select(Axis(0), &[0, 1, 3, 4]), &want, 1e-12);
        let model = skipping().fit(&x, &y).unwrap();
        let robust = model
            .diagnostics(&x, &y)
            .unwrap()
            .summary(Covariance::Hc3)
            .unwrap();
        assert!(robust.std_errors().iter().all(|error| error.is_finite()));
    }
    let nothing = skipping().cross_validate(&[NAN; 4], &[1.0; 4], 2);
    assert!(
        matches!(nothing, Err(Error::AllMissing { rows: 4 })),
        "{nothing:?}"
    );
}

#[test]
fn the_error_carries_its_remedy_for_each_caller_to_spell() {
    let error = Params::default().fit(&[1.0, NAN], &[1.0, 2.0]).unwrap_err();
    assert!(error.to_string().contains("skip_missing"), "{error}");
    let message = error.message(|remedy| format!("--{}", remedy.setting.replace('_', "-")));
    assert!(
        message.contains("--skip-missing") && !message.contains("skip_missing"),
        "{message}"
    );
}
