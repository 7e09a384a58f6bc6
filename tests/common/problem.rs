//! The inputs of one fit.

use std::ops::Range;

use ndarray::{Array1, Array2, ArrayRef2};
use ndarray_ols::{Accumulator, Diagnostics, Error, Float, LinearRegression, Params};

/// Rows, targets and the settings that decide what the right answer is.
#[derive(Clone, Debug)]
pub struct Problem {
    pub x: Array2<f64>,
    pub y: Array1<f64>,
    pub weights: Option<Array1<f64>>,
    pub fit_intercept: bool,
    pub normalize: bool,
}

impl Problem {
    pub fn new(x: Array2<f64>, y: Array1<f64>) -> Self {
        Self {
            x,
            y,
            weights: None,
            fit_intercept: true,
            normalize: false,
        }
    }

    pub fn weighted(self, weights: Array1<f64>) -> Self {
        Self {
            weights: Some(weights),
            ..self
        }
    }

    pub fn with_intercept(self, fit_intercept: bool) -> Self {
        Self {
            fit_intercept,
            ..self
        }
    }

    pub fn normalized(self, normalize: bool) -> Self {
        Self { normalize, ..self }
    }

    /// The problem made of these rows, in this order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let pick = |values: &Array1<f64>| rows.iter().map(|&row| values[row]).collect();
        Self {
            x: Array2::from_shape_fn((rows.len(), self.x.ncols()), |(i, j)| self.x[[rows[i], j]]),
            y: pick(&self.y),
            weights: self.weights.as_ref().map(pick),
            ..*self
        }
    }

    pub fn rows(&self, rows: Range<usize>) -> Self {
        self.select(&rows.collect::<Vec<_>>())
    }

    pub fn without(&self, rows: Range<usize>) -> Self {
        self.select(
            &(0..rows.start)
                .chain(rows.end..self.y.len())
                .collect::<Vec<_>>(),
        )
    }

    /// All the rows `times` over, which leaves the coefficients as they are.
    pub fn tiled(&self, times: usize) -> Self {
        let rows = self.x.nrows();
        self.select(&(0..rows * times).map(|row| row % rows).collect::<Vec<_>>())
    }

    /// The problem as `f32` stores it.
    pub fn rounded_to_f32(&self) -> Self {
        let round = |value: f64| f64::from(value as f32);
        Self {
            x: self.x.mapv(round),
            y: self.y.mapv(round),
            weights: self.weights.as_ref().map(|weights| weights.mapv(round)),
            ..*self
        }
    }

    /// The default settings, but for those that are part of the problem.
    pub fn params(&self) -> Params {
        LinearRegression::builder()
            .fit_intercept(self.fit_intercept)
            .normalize(self.normalize)
    }

    #[track_caller]
    pub fn fit(&self) -> LinearRegression<f64> {
        self.fit_with(&self.params()).unwrap()
    }

    #[track_caller]
    pub fn fit_f32(&self) -> LinearRegression<f32> {
        self.fit_as(&self.params(), &self.x_as()).unwrap()
    }

    pub fn fit_with(&self, params: &Params) -> Result<LinearRegression<f64>, Error> {
        self.fit_as(params, &self.x)
    }

    pub fn x_as<F: Real>(&self) -> Array2<F> {
        self.x.mapv(F::from_f64)
    }

    /// Fits to `x`, which holds the problem's rows in some float type and layout.
    pub fn fit_as<F: Real>(
        &self,
        params: &Params,
        x: &ArrayRef2<F>,
    ) -> Result<LinearRegression<F>, Error> {
        let y = self.y.mapv(F::from_f64);
        match &self.weights {
            Some(weights) => params.fit_weighted(x, &y, &weights.mapv(F::from_f64)),
            None => params.fit(x, &y),
        }
    }

    #[track_caller]
    pub fn diagnose<'a>(&'a self, model: &'a LinearRegression) -> Diagnostics<'a> {
        match &self.weights {
            Some(weights) => model.diagnostics_weighted(&self.x, &self.y, weights),
            None => model.diagnostics(&self.x, &self.y),
        }
        .unwrap()
    }

    /// Adds all the rows to `accumulator`, as one chunk.
    pub fn feed<F: Real>(&self, accumulator: &mut Accumulator<F>) -> Result<(), Error> {
        let (x, y) = (self.x_as::<F>(), self.y.mapv(F::from_f64));
        match &self.weights {
            Some(weights) => accumulator.update_weighted(&x, &y, &weights.mapv(F::from_f64)),
            None if x.nrows() == 1 && y.len() == 1 => accumulator.update_one(x.row(0), y[0]),
            None => accumulator.update(&x, &y),
        }
    }

    /// Fits through an accumulator, `chunk` rows at a time.
    pub fn stream<F: Real>(
        &self,
        params: &Params,
        chunk: usize,
    ) -> Result<LinearRegression<F>, Error> {
        let (mut accumulator, rows) = (params.accumulator(self.x.ncols()), self.y.len());
        // Arrays of different lengths cannot be cut alike.
        if rows != self.x.nrows() {
            self.feed(&mut accumulator)?;
        }
        for top in (0..rows).step_by(chunk) {
            self.rows(top..rows.min(top + chunk))
                .feed(&mut accumulator)?;
        }
        accumulator.fit()
    }

    /// The model's R² on the problem's own rows.
    pub fn score<F: Real>(&self, model: &LinearRegression<F>, x: &ArrayRef2<F>) -> f64 {
        let y = self.y.mapv(F::from_f64);
        match &self.weights {
            Some(weights) => model.score_weighted(x, &y, &weights.mapv(F::from_f64)),
            None => model.score(x, &y),
        }
        .unwrap()
    }
}

/// A float type that the library fits, with conversions from and to the tests' `f64`.
pub trait Real: Float {
    const ROUNDING: f64;

    fn from_f64(value: f64) -> Self;

    fn to_f64(self) -> f64 {
        self.into()
    }
}

impl Real for f64 {
    const ROUNDING: f64 = f64::EPSILON;

    fn from_f64(value: f64) -> Self {
        value
    }
}

impl Real for f32 {
    const ROUNDING: f64 = f32::EPSILON as f64;

    fn from_f64(value: f64) -> Self {
        value as f32
    }
}
