//! The textbook formulas of regression, in rational arithmetic.

use ndarray::{Array1, Array2, ArrayView1, Axis, concatenate, s};
use num_rational::BigRational;
use num_traits::Zero;

use crate::common::exact::{nearest, rational};
use crate::common::problem::Problem;

/// A problem of full rank with positive weights. Coefficients are the slopes, then the intercept.
pub struct Textbook {
    /// The features, then the ones if there is an intercept.
    pub design: Array2<f64>,
    pub weights: Array1<f64>,
    pub coef: Array1<f64>,
    pub residuals: Array1<f64>,
    pub leverage: Array1<f64>,
    pub covariance: Array2<f64>,
    pub variance: f64,
    /// Row `i` is `(XᵀWX)⁻¹ xᵢ wᵢ eᵢ`: every sandwich is a sum of products of these.
    pub influence: Array2<f64>,
}

impl Textbook {
    pub fn new(problem: &Problem) -> Self {
        let rows = problem.y.len();
        let ones = Array2::ones((rows, usize::from(problem.fit_intercept)));
        let design = concatenate![Axis(1), problem.x, ones];
        let weights = problem.weights.clone().unwrap_or(Array1::ones(rows));
        let (x, y, w) = (
            design.mapv(rational),
            problem.y.mapv(rational),
            weights.mapv(rational),
        );
        let (wx, k) = (&x * &w.view().insert_axis(Axis(1)), x.ncols());
        let bread = invert(Array2::from_shape_fn((k, k), |(i, j)| {
            dot(wx.column(i), x.column(j))
        }));
        let hat = Array2::from_shape_fn((rows, k), |(i, j)| dot(wx.row(i), bread.row(j)));
        let coef = Array1::from_shape_fn(k, |j| dot(hat.column(j), y.view()));
        let e = Array1::from_shape_fn(rows, |i| &y[i] - dot(x.row(i), coef.view()));
        let variance = dot((&w * &e).view(), e.view()) / rational((rows - k) as f64);
        Self {
            coef: coef.map(nearest),
            residuals: e.map(nearest),
            leverage: Array1::from_shape_fn(rows, |i| nearest(&dot(hat.row(i), x.row(i)))),
            covariance: bread.map(|entry| nearest(&(entry * &variance))),
            variance: nearest(&variance),
            influence: (hat * e.insert_axis(Axis(1))).map(nearest),
            design,
            weights,
        }
    }

    pub fn std_errors(&self) -> Array1<f64> {
        self.covariance.diag().sqrt()
    }

    pub fn df_resid(&self) -> usize {
        self.design.nrows() - self.design.ncols()
    }

    /// `gapsᵀ covariance⁻¹ gaps` over their number.
    pub fn wald(gaps: &Array1<f64>, covariance: &Array2<f64>) -> f64 {
        let inverse = invert(covariance.mapv(rational)).map(nearest);
        gaps.dot(&inverse.dot(gaps)) / gaps.len() as f64
    }
}

fn dot(a: ArrayView1<BigRational>, b: ArrayView1<BigRational>) -> BigRational {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Gauss-Jordan elimination; a positive definite matrix needs no pivoting.
fn invert(matrix: Array2<BigRational>) -> Array2<BigRational> {
    let size = matrix.nrows();
    let mut rows = concatenate![Axis(1), matrix, Array2::eye(size)];
    for k in 0..size {
        assert!(!rows[(k, k)].is_zero(), "the matrix is singular");
        let pivot_row = rows.row(k).map(|entry| entry / &rows[(k, k)]);
        for mut row in rows.rows_mut() {
            let factor = row[k].clone();
            row.zip_mut_with(&pivot_row, |entry, pivot| *entry -= pivot * &factor);
        }
        rows.row_mut(k).assign(&pivot_row);
    }
    rows.slice_move(s![.., size..])
}
