//! The two sides of the rank rule: a feature of a few spacings stays, and rounding does not.

use ndarray::{Array1, Array2, Axis, array};
use ndarray_ols::{LinearRegression, Params};
use proptest::prelude::*;

use crate::common::check::*;
use crate::common::{exact::Exact, generate::Generator, problem::Problem};
use crate::strategy::seeded;

/// The `f32` fit, whole and as a stream, is the exact fit of the values as `f32` stores them.
#[track_caller]
fn assert_keeps_all_in_f32(x: Array2<f64>, y: Array1<f64>) {
    let problem = Problem::new(x, y).rounded_to_f32();
    let exact = Exact::solve(&problem);
    assert_eq!(exact.rank, problem.x.ncols());
    assert_accurate(&problem.fit_f32(), &exact);
    assert_within_bound(
        &problem.stream::<f32>(&problem.params(), 3).unwrap(),
        &exact,
    );
}

fn counting_from(start: f64, rows: usize) -> (Array2<f64>, Array1<f64>) {
    let steps = Array1::range(0.0, rows as f64, 1.0);
    ((&steps + start).insert_axis(Axis(1)), steps)
}

#[test]
fn counters_dates_and_clocks_far_from_zero_keep_their_slope() {
    for (start, rows) in [(1e7, 8), (20_240_101.0, 14), (1.7e9, 20 * 60)] {
        let (x, y) = counting_from(start, rows);
        assert_keeps_all_in_f32(x, y);
    }
    let (x, y) = counting_from(1.7e15, 8);
    assert_eq!(fit_accurately(&Problem::new(x, y)).coef(), array![1.0]);
}

#[test]
fn five_years_and_their_squares_keep_the_curve() {
    let x = Array2::from_shape_fn((5, 2), |(i, j)| (2020.0 + i as f64).powi(j as i32 + 1));
    assert_keeps_all_in_f32(x, array![4.0, 1.0, 0.5, 1.0, 4.5]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_feature_that_spans_sixteen_spacings_is_kept(
        seed in any::<u64>(),
        mantissa in (1 << 23)..(1 << 24) - 16,
        exponent in -30..30,
        others in 0..12usize,
    ) {
        let mut random = Generator::new(seed);
        let mut x = random.integers(96, 1 + others, 100);
        let spacing = 2_f64.powi(exponent);
        x.column_mut(0).assign(&Array1::from_shape_fn(96, |i| f64::from(mantissa + i as i32 % 16) * spacing));
        assert_keeps_all_in_f32(x, random.vector(96));
    }

    #[test]
    fn a_total_or_a_share_computed_in_f32_adds_no_rank(
        seed in any::<u64>(),
        parts in prop::sample::select(vec![2, 3, 5, 10, 20, 40, 60, 120]),
        spare_rows in 2..400usize,
        offset in prop::sample::select(vec![0.0, 4.0, 10.0, 100.0]),
        (log_unit, as_shares) in (-6.0..6.0, any::<bool>()),
    ) {
        let (mut random, rows) = (Generator::new(seed), 2 * parts + spare_rows);
        let x = (random.matrix(rows, parts) + offset) * 10_f64.powf(log_unit);
        let mut x = x.mapv(|x| if as_shares { x.abs() } else { x } as f32);
        let total = x.map_axis(Axis(1), |row| row.iter().fold(0.0, |sum, part| sum + part));
        if as_shares {
            x /= &total.insert_axis(Axis(1));
        } else {
            x.push_column(total.view()).unwrap();
        }
        let (y, rank) = (random.vector(rows).mapv(|y| y as f32), x.ncols() - 1);
        prop_assert_eq!(LinearRegression::fit(&x, &y).unwrap().rank(), rank);
        prop_assert_eq!(Params::default().fit_rolling(&x, &y, rows).unwrap().rank()[0], rank);
    }
}

#[test]
fn standardising_in_f32_adds_no_rank() {
    for seed in 0..40 {
        let mut random = Generator::new(seed);
        let mut x = (random.matrix(300, 3) + 3.0).mapv(|x| x as f32);
        let total = &x.column(0) + &x.column(1);
        x.column_mut(2).assign(&total);
        let x = (&x - x.mean_axis(Axis(0)).unwrap()) / x.std_axis(Axis(0), 0.0);
        let y = random.vector(300).mapv(|y| y as f32);
        assert_eq!(LinearRegression::fit(&x, &y).unwrap().rank(), 2, "{seed}");
    }
}

#[test]
fn a_sum_of_shares_is_constant() {
    let mut random = Generator::new(1);
    for (parts, whole) in [(5, 1.0), (40, 1.0), (200, 1.0), (200, 100.0)] {
        let amounts = random.matrix(300, parts).abs();
        let shares = whole * &amounts / amounts.sum_axis(Axis(1)).insert_axis(Axis(1));
        let sums = shares.map_axis(Axis(1), |row| row.iter().sum::<f64>());
        let model = LinearRegression::fit(&sums, &random.vector(300)).unwrap();
        assert_eq!((model.rank(), model.coef()[0]), (0, 0.0), "{parts}");
    }
}

#[test]
fn many_narrow_features_do_not_pass_for_each_others_rounding() {
    let mut random = Generator::new(1);
    let x = (random.integers(2000, 100, 4) + 1e7).mapv(|x| x as f32);
    let y = random.vector(2000).mapv(|y| y as f32);
    assert_eq!(LinearRegression::fit(&x, &y).unwrap().rank(), 100);
}

#[test]
fn an_accumulator_is_told_of_columns_that_were_once_f32() {
    let mut random = Generator::new(1);
    let mut x = random.matrix(200, 4).mapv(|x| x as f32);
    let total = &x.column(0) + &x.column(1);
    x.column_mut(2).assign(&total);
    let mut x = x.mapv(f64::from);
    x.column_mut(3).assign(&(random.vector(200) + 1e12));

    let mut accumulator = Params::default().accumulator(4);
    accumulator.update(&x, &random.vector(200)).unwrap();
    assert_eq!(accumulator.fit().unwrap().rank(), 4);
    let single = f64::from(f32::EPSILON);
    assert!(accumulator.rounded_to(&[single]).is_err());
    accumulator
        .rounded_to(&[single, single, single, 0.0, 0.0])
        .unwrap();
    let mut merged = Params::default().accumulator(4);
    merged.merge(&accumulator).unwrap();
    let summary = merged.fit().unwrap().summary().unwrap();
    assert_eq!(summary.is_identified(), [false, false, false, true, true]);
}

#[test]
fn a_target_that_is_constant_but_for_rounding_has_no_r_squared_anywhere() {
    let (x, y) = (array![1.0, 2.0, 3.0, 4.0], array![0.3, 0.3, 0.3, 0.1 + 0.2]);
    assert!(
        LinearRegression::fit(&x, &y)
            .unwrap()
            .summary()
            .unwrap()
            .r_squared()
            .is_nan()
    );
    for params in [Params::default(), Params::default().ridge(1.0)] {
        assert!(params.fit_rolling(&x, &y, 4).unwrap().r_squared()[0].is_nan());
    }
}

#[test]
fn a_rounded_total_is_named_with_its_parts() {
    let mut random = Generator::new(2);
    let mut x = random.matrix(40, 4) * 30.0;
    let total = &x.column(0) + &x.column(2);
    x.column_mut(3).assign(&total);
    let problem = random.target_for((x * 1e4).round() / 1e4, 1.0);
    let params = problem.params().feature_names(["a", "other", "b", "total"]);
    let model = problem.fit_with(&params).unwrap();
    assert_accurate(&model, &Exact::solve(&problem));
    assert!(
        model
            .to_string()
            .ends_with("(nearly dependent: a, b, total)")
    );
    let summary = model.summary().unwrap().to_string();
    assert!(
        summary.contains("nearly dependent") && summary.ends_with(": a, b, total."),
        "{summary}"
    );
}
