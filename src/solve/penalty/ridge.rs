//! Ridge regression: least squares with one more row for each feature, which holds its penalty.

use crate::error::{Error, Quantity, Result};
use crate::factor::{frame::Frame, moments::Moments};
use crate::kernel::{append_rows::append_rows, double::Double, threads::Engine};
use crate::linalg::{
    matrix::Matrix,
    scaling::{exponent, times_power_of_two},
};
use crate::solve::problem::Problem;

/// The square of a larger penalty, and of a slope that it shrinks, would leave the range of `f64`.
const MAX_PENALTY: f64 = 1e140;

/// The square root of each column's penalty, in a frame's units. Without ridge it is empty, and
/// every method does nothing.
#[derive(Default)]
pub(crate) struct Ridge(Vec<f64>);

impl Ridge {
    /// `norms` are those of the data alone.
    pub fn new(problem: &Problem, frame: &Frame, norms: &[f64]) -> Result<Self> {
        if !problem.penalty.shrinks() {
            return Ok(Self::default());
        }
        // A constant feature needs none: the rank rule leaves it at zero.
        let (root, mut roots) = (problem.penalty.ridge.sqrt(), vec![0.0; norms.len()]);
        for j in frame.varying_features(norms) {
            roots[j] = if problem.is_normalized() {
                root * norms[j]
            } else {
                times_power_of_two(root, frame.exponent(j) + exponent(frame.root_scale))
            };
            if roots[j] > MAX_PENALTY {
                return Err(Error::Overflow {
                    quantity: Quantity::Slope(j),
                });
            }
        }
        Ok(Self(roots))
    }

    /// How many rows it adds.
    pub fn rows(&self) -> usize {
        self.0.len()
    }

    /// The entry of a column in its own row.
    pub fn root(&self, column: usize) -> f64 {
        self.0.get(column).copied().unwrap_or(0.0)
    }

    pub fn add_to_moments(&self, moments: &mut Moments) {
        for (j, &root) in self.0.iter().enumerate() {
            moments.products[(j, j)] += root * root;
        }
        self.add_to_norms(&mut moments.norms);
    }

    pub fn add_to_norms(&self, norms: &mut [f64]) {
        norms
            .iter_mut()
            .zip(&self.0)
            .for_each(|(norm, &root)| *norm = norm.hypot(root));
    }

    /// Columns with the products of `columns` and of its own rows.
    pub fn added_to(&self, columns: Matrix, engine: Engine) -> Matrix {
        if self.0.is_empty() {
            columns
        } else {
            with_diagonal(columns, &self.0, engine)
        }
    }

    /// The penalty of `slopes` on `columns`.
    pub fn squares(&self, columns: &[usize], slopes: &[Double]) -> f64 {
        self.of(columns)
            .zip(slopes)
            .fold(0.0, |sum, (root, slope)| sum + (root * slope.hi).powi(2))
    }

    /// How far it rises when `steps` are added to them. The whole of it can dwarf that.
    pub fn rise(&self, columns: &[usize], slopes: &[Double], steps: &[f64]) -> f64 {
        let terms = self.of(columns).zip(slopes).zip(steps);
        terms.fold(0.0, |sum, ((root, slope), step)| {
            sum + (root * step) * (root * (2.0 * slope.hi + step))
        })
    }

    /// Half its derivative with respect to a column's slope.
    pub fn gradient(&self, column: usize, slope: Double) -> Double {
        self.0
            .get(column)
            .map_or_else(Double::default, |&root| slope * root * root)
    }

    fn of(&self, columns: &[usize]) -> impl Iterator<Item = f64> {
        columns.iter().map_while(|&j| self.0.get(j).copied())
    }
}

/// The triangular factor of `rows` beneath a diagonal matrix.
pub(crate) fn with_diagonal(mut rows: Matrix, diagonal: &[f64], engine: Engine) -> Matrix {
    let width = diagonal.len();
    let mut triangle = Matrix::from_fn(width, width, |i, j| if i == j { diagonal[j] } else { 0.0 });
    let first_height = if rows.is_upper_triangular(width) {
        1
    } else {
        rows.rows()
    };
    append_rows(engine.arch, &mut triangle, &mut rows, first_height);
    triangle
}
