//! In simulation, 95% intervals cover 95%.

use ndarray::{Array1, array};
use ndarray_ols::{Covariance, LinearRegression, Summary};

use crate::common::generate::Generator;

const LEVEL: f64 = 0.95;
const TRIALS: usize = 10_000;

/// Four standard errors of a share of the trials: 0.0087.
fn margin() -> f64 {
    4.0 * (LEVEL * (1.0 - LEVEL) / TRIALS as f64).sqrt()
}

fn shares(mut trial: impl FnMut() -> Vec<bool>) -> Array1<f64> {
    let hits = (0..TRIALS).map(|_| trial().into_iter().map(f64::from).collect::<Array1<f64>>());
    hits.reduce(|sum, hits| sum + hits).unwrap() / TRIALS as f64
}

fn covers(summary: &Summary, index: usize, truth: f64) -> bool {
    let limits = summary.conf_int(LEVEL).unwrap();
    (limits[(index, 0)]..limits[(index, 1)]).contains(&truth)
}

/// With so few rows, normal quantiles or one degree of freedom too many would fail.
#[test]
fn classical_intervals_cover_in_a_small_weighted_sample() {
    let mut generator = Generator::new(1);
    let (x, weights) = (generator.matrix(6, 2), generator.weights(6, 2.0));
    let (slopes, intercept) = (array![2.0, -1.0], 5.0);
    let (new_x, new_weight) = (array![[1.0, 0.5]], array![0.25]);
    let mean = new_x.dot(&slopes)[0] + intercept;
    let shares = shares(|| {
        let y = x.dot(&slopes) + intercept + generator.vector(6) / weights.sqrt();
        let new_y = mean + generator.normal() / new_weight.sqrt()[0];
        let model = LinearRegression::fit_weighted(&x, &y, &weights).unwrap();
        let summary = model.summary().unwrap();
        let of_mean = model.confidence_intervals(&new_x, LEVEL).unwrap();
        let of_row = model
            .prediction_intervals_weighted(&new_x, &new_weight, LEVEL)
            .unwrap();
        vec![
            covers(&summary, 0, slopes[0]),
            covers(&summary, 1, slopes[1]),
            covers(&summary, 2, intercept),
            (of_mean.lower[0]..of_mean.upper[0]).contains(&mean),
            (of_row.lower[0]..of_row.upper[0]).contains(&new_y),
        ]
    });
    println!("{shares}");
    assert!(
        shares.iter().all(|share| (share - LEVEL).abs() < margin()),
        "{shares}"
    );
}

#[test]
fn hc3_covers_where_unequal_variances_defeat_the_classical_interval() {
    let mut generator = Generator::new(2);
    let x = generator.vector(400);
    let shares = shares(|| {
        let y = &x * 2.0 + &x * generator.vector(400);
        let model = LinearRegression::fit(&x, &y).unwrap();
        let robust = model.diagnostics(&x, &y).unwrap().summary(Covariance::Hc3);
        [robust, model.summary()]
            .map(|summary| covers(&summary.unwrap(), 0, 2.0))
            .into()
    });
    println!("{shares}");
    assert!(
        (shares[0] - LEVEL).abs() < margin() && shares[1] < 0.85,
        "{shares}"
    );
}

/// With clusters of one shape, `G - 1` degrees of freedom are exact.
#[test]
fn clustered_intervals_cover_with_five_clusters() {
    let mut generator = Generator::new(3);
    let x = Array1::from_shape_fn(100, |row| (row % 20) as f64);
    let shares = shares(|| {
        let own_slopes = generator.vector(5);
        let y = Array1::from_shape_fn(100, |row| (2.0 + own_slopes[row / 20]) * x[row])
            + generator.vector(100);
        let model = LinearRegression::fit(&x, &y).unwrap();
        let clusters = Covariance::clustered((0..100).map(|row| row / 20));
        vec![covers(
            &model
                .diagnostics(&x, &y)
                .unwrap()
                .summary(clusters)
                .unwrap(),
            0,
            2.0,
        )]
    });
    assert!((shares[0] - LEVEL).abs() < margin(), "{shares}");
}
