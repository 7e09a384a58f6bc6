//! Whole fits on every instruction set that the CPU has.

use ndarray::{Array1, Array2, ShapeBuilder, s};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::data::{design::Design, float::values};
use crate::kernel::threads::Engine;
use crate::model::score;
use crate::{LinearRegression, Solver};

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// Each row comes twice, as far above a plane of integers as below it, so that plane is the
    /// exact answer. A spread of zero makes the fit refine.
    #[test]
    fn every_level_finds_the_exact_plane(
        seed: u64,
        features in 1..30_usize,
        pairs in 60..700_usize,
        spread in prop::sample::select(vec![0.0, 64.0]),
        solver in prop::sample::select(vec![Solver::Auto, Solver::Qr]),
        is_column_major: bool,
        step in prop::sample::select(vec![1, -1, 2_isize]),
    ) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let stride = step.unsigned_abs();
        let mut store = Array2::zeros((2 * pairs * stride, features * stride).set_f(is_column_major));
        let mut x = store.slice_mut(s![..;step, ..;step]);
        let distinct = Array2::from_shape_fn((pairs, features), |_| f64::from(rng.random_range(-20..60)));
        x.indexed_iter_mut().for_each(|((i, j), cell)| *cell = distinct[(i / 2, j)]);
        let slopes = Array1::from_shape_fn(features, |_| f64::from(rng.random_range(1..9)));
        let plane = x.dot(&slopes) + 7.0;
        let y = Array1::from_shape_fn(2 * pairs, |i| plane[i] + if i % 2 == 0 { spread } else { -spread });
        let weights = Array1::from_shape_fn(2 * pairs, |i| (i / 2 % 5) as f64);
        let mean = y.dot(&weights) / weights.sum();
        let r_squared = 1.0 - spread * spread * weights.sum() / (&y - mean).pow2().dot(&weights);

        let params = LinearRegression::builder().solver(solver);
        let mut predictions = None;
        for engine in Engine::all() {
            let design = Design::new(values(&x), values(&y), Some(values(&weights)), engine).unwrap();
            let solution = params.solve(&design).unwrap();
            let (predictor, intercept) = solution.in_user_units(&solution.estimates[0], |value| value).unwrap();
            for (term, slope) in predictor.terms.iter().zip(&slopes) {
                prop_assert!((term.slope - slope).abs() < 1e-12, "{engine:?}: {} for {slope}", term.slope);
            }
            prop_assert!((intercept - 7.0).abs() < 1e-10, "{engine:?}: {intercept}");
            prop_assert!((score::score(&predictor, &design).unwrap() - r_squared).abs() < 1e-12);

            // One model predicts the same bits on every level.
            let (first, expected) = predictions.get_or_insert_with(|| {
                let one_by_one = x.rows().into_iter().map(|row| predictor.predict_one(row, false).unwrap());
                (predictor.clone(), one_by_one.collect::<Vec<f64>>())
            });
            prop_assert_eq!(&first.predict::<f64>(values(&x), false, engine).unwrap(), &*expected);
        }
    }
}
