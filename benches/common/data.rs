//! Seeded data that resembles real data: correlated columns in mixed units, off centre, with noise.

use std::ops::Range;

use ndarray_ols::ndarray::{ArrayView2, ArrayViewMut1, ArrayViewMut2, Axis};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;

const ROW_SEED: u64 = 1;
const WEIGHT_SEED: u64 = 2;
const TARGET_SEED: u64 = 3;
/// Between neighbouring columns: plain to see, yet far from collinear.
const TYPICAL_CORRELATION: f64 = 0.6;
/// Between neighbouring columns: enough for the normal equations to lose several digits.
const COLLINEAR_CORRELATION: f64 = 0.999;
/// Between neighbouring columns: a condition number of some thousands, too much for Cholesky alone.
const ILL_CORRELATION: f64 = 0.999_999;
/// Powers of ten of the columns' spreads, as in a table that has rates beside prices.
const UNIT_EXPONENTS: Range<f64> = -1.0..2.0;
/// The columns' means in standard deviations: most measured quantities are positive.
const CENTRES: Range<f64> = 1.0..5.0;
/// Years and coordinates lie this many times as far out.
const FAR_OFF: f64 = 100.0;
/// Noise with a third of the signal's spread gives an R² of 0.9.
const NOISE_TO_SIGNAL: f64 = 1.0 / 3.0;
/// Survey weights commonly differ by about a factor of ten.
const WEIGHTS: Range<f64> = 0.2..2.0;

/// The statistical character of a data set.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Moderately correlated columns and an R² near 0.9.
    Typical,
    /// The last half of the columns are a full set of indicators, which sum to the intercept's ones.
    OneHot,
    /// Neighbouring columns are nearly equal, up to their units.
    Collinear,
    /// Nearer still, so that the fit takes QR.
    IllConditioned,
    /// Every column's mean is hundreds of times its spread.
    FarOff,
    /// The target is a linear function of the columns, up to rounding.
    NoiseFree,
}

impl Kind {
    /// The word for this kind in the name of a cell.
    pub fn name(self) -> &'static str {
        match self {
            Self::Typical => "typical",
            Self::OneHot => "one-hot",
            Self::Collinear => "collinear",
            Self::IllConditioned => "ill-conditioned",
            Self::FarOff => "far-off",
            Self::NoiseFree => "noise-free",
        }
    }
}

/// Overwrites `x` and `y` with rows of the given kind; the same shape always gets the same rows.
pub fn fill_rows(kind: Kind, mut x: ArrayViewMut2<f64>, mut y: ArrayViewMut1<f64>) {
    let mut rng = SmallRng::seed_from_u64(ROW_SEED);
    let levels = if kind == Kind::OneHot {
        x.ncols() / 2
    } else {
        0
    };
    let correlation = match kind {
        Kind::Collinear => COLLINEAR_CORRELATION,
        Kind::IllConditioned => ILL_CORRELATION,
        _ => TYPICAL_CORRELATION,
    };
    let distance = if kind == Kind::FarOff { FAR_OFF } else { 1.0 };
    let innovation = (1.0 - correlation * correlation).sqrt();

    let intercept = normal(&mut rng);
    let columns: Vec<_> = (levels..x.ncols())
        .map(|_| Column::draw(&mut rng))
        .collect();
    let level_effects: Vec<_> = (0..levels).map(|_| normal(&mut rng)).collect();

    for (mut row, target) in x.rows_mut().into_iter().zip(&mut y) {
        let mut signal = intercept;
        let mut standardised = normal(&mut rng);
        for (value, column) in row.iter_mut().zip(&columns) {
            *value = column.unit * (distance * column.centre + standardised);
            signal += column.slope * *value;
            standardised = correlation * standardised + innovation * normal(&mut rng);
        }
        if levels > 0 {
            let chosen = rng.random_range(0..levels);
            for (level, value) in row.iter_mut().skip(columns.len()).enumerate() {
                *value = f64::from(level == chosen);
            }
            signal += level_effects[chosen];
        }
        *target = signal;
    }

    if kind != Kind::NoiseFree {
        add_noise(y, &mut rng);
    }
}

/// Overwrites each column of `ys` with its own noisy linear function of `x`.
pub fn fill_targets(x: ArrayView2<f64>, mut ys: ArrayViewMut2<f64>) {
    let mut rng = SmallRng::seed_from_u64(TARGET_SEED);
    let spreads = x.std_axis(Axis(0), 0.0);
    for mut y in ys.columns_mut() {
        let slopes = spreads.mapv(|spread| normal(&mut rng) / spread);
        y.assign(&(x.dot(&slopes) + normal(&mut rng)));
        add_noise(y, &mut rng);
    }
}

fn add_noise(mut y: ArrayViewMut1<f64>, rng: &mut SmallRng) {
    let noise = NOISE_TO_SIGNAL * y.std(0.0);
    y.mapv_inplace(|signal| signal + noise * normal(rng));
}

/// Overwrites `weights` with positive row weights.
pub fn fill_weights(mut weights: ArrayViewMut1<f64>) {
    let mut rng = SmallRng::seed_from_u64(WEIGHT_SEED);
    weights.mapv_inplace(|_| rng.random_range(WEIGHTS));
}

/// A numeric column: its scale, its mean in that scale, and its true slope.
struct Column {
    unit: f64,
    centre: f64,
    slope: f64,
}

impl Column {
    fn draw(rng: &mut SmallRng) -> Self {
        let unit = 10_f64.powf(rng.random_range(UNIT_EXPONENTS));
        Self {
            unit,
            centre: rng.random_range(CENTRES),
            slope: normal(rng) / unit,
        }
    }
}

fn normal(rng: &mut SmallRng) -> f64 {
    rng.sample(StandardNormal)
}
