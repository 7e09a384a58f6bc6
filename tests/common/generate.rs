//! Seeded random problems.

use std::ops::RangeInclusive;

use ndarray::{Array1, Array2, Axis};
use rand::{Rng, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::problem::Problem;

pub struct Generator(ChaCha8Rng);

/// A problem built around its answer, for sizes that exact elimination cannot reach.
pub struct Planted {
    pub problem: Problem,
    pub coef: Array1<f64>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    pub fn integer(&mut self, range: RangeInclusive<i32>) -> f64 {
        self.0.random_range(range).into()
    }

    pub fn index(&mut self, len: usize) -> usize {
        self.0.random_range(0..len)
    }

    /// Ten to a power drawn evenly from the range.
    pub fn magnitude(&mut self, exponents: RangeInclusive<f64>) -> f64 {
        10f64.powf(self.0.random_range(exponents))
    }

    pub fn power_of_two(&mut self, exponents: RangeInclusive<i32>) -> f64 {
        2f64.powi(self.0.random_range(exponents))
    }

    pub fn permutation(&mut self, len: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..len).collect();
        order.shuffle(&mut self.0);
        order
    }

    pub fn vector(&mut self, len: usize) -> Array1<f64> {
        Array1::from_shape_simple_fn(len, || self.normal())
    }

    pub fn matrix(&mut self, rows: usize, columns: usize) -> Array2<f64> {
        Array2::from_shape_simple_fn((rows, columns), || self.normal())
    }

    /// Whole numbers up to `limit` in size, whose sums and small multiples are exact.
    pub fn integers(&mut self, rows: usize, columns: usize, limit: i32) -> Array2<f64> {
        Array2::from_shape_simple_fn((rows, columns), || self.integer(-limit..=limit))
    }

    /// Weights spread over this many powers of ten.
    pub fn weights(&mut self, rows: usize, decades: f64) -> Array1<f64> {
        Array1::from_shape_simple_fn(rows, || self.magnitude(-decades / 2.0..=decades / 2.0))
    }

    /// One indicator column a level; every level occurs.
    pub fn indicators(&mut self, rows: usize, levels: usize) -> Array2<f64> {
        let mut x = Array2::zeros((rows, levels));
        for (position, row) in self.permutation(rows).into_iter().enumerate() {
            x[[
                row,
                if position < levels {
                    position
                } else {
                    self.index(levels)
                },
            ]] = 1.0;
        }
        x
    }

    /// A target to which each column that varies contributes about one, plus noise of this size.
    pub fn target_for(&mut self, x: Array2<f64>, noise: f64) -> Problem {
        let mut y = self.vector(x.nrows()) * noise + 3.0;
        for column in x.columns() {
            let spread = column.fold(0.0, |most: f64, value| most.max((value - column[0]).abs()));
            if spread > 0.0 {
                let effect = (2.0 + self.normal().abs()).copysign(self.normal());
                y.zip_mut_with(&column, |y, x| *y += effect * ((x - column[0]) / spread));
            }
        }
        Problem::new(x, y)
    }

    /// Independent columns and a noisy target: what most data look like.
    pub fn easy(&mut self, rows: usize, columns: usize) -> Problem {
        let x = self.matrix(rows, columns);
        self.target_for(x, 1.0)
    }

    /// Centred columns whose singular values fall evenly, in ratio, from 1 to `1 / condition`.
    pub fn conditioned(&mut self, rows: usize, columns: usize, condition: f64) -> Array2<f64> {
        let mut left = self.matrix(rows, columns);
        left -= &left.mean_axis(Axis(0)).expect("at least one row");
        let singular_values = Array1::logspace(condition, 0.0, -1.0, columns);
        (orthonormalise(left) * singular_values).dot(&orthonormalise(self.matrix(columns, columns)))
    }

    /// Whole numbers with a known answer: rows come in equal pairs whose targets lie as far above
    /// the plane as below it. Columns share a part `overlap` times their own, which makes the
    /// condition number about `overlap * sqrt(columns)`.
    pub fn planted(&mut self, pairs: usize, columns: usize, overlap: u32) -> Planted {
        let distinct =
            self.integers(pairs, columns, 100) + self.integers(pairs, 1, 100) * f64::from(overlap);
        let coef =
            Array1::from_shape_simple_fn(columns, || self.integer(1..=9).copysign(self.normal()));
        let on_plane = distinct.dot(&coef) + 7.0;
        let mut problem = Problem::new(distinct, on_plane).tiled(2);
        for pair in 0..pairs {
            let residual = self.integer(-900..=900);
            problem.y[pair] += residual;
            problem.y[pairs + pair] -= residual;
        }
        Planted { problem, coef }
    }
}

fn orthonormalise(mut matrix: Array2<f64>) -> Array2<f64> {
    for j in 0..matrix.ncols() {
        let mut column = matrix.column(j).to_owned();
        for earlier in matrix.columns().into_iter().take(j) {
            let overlap = column.dot(&earlier);
            column.scaled_add(-overlap, &earlier);
        }
        matrix
            .column_mut(j)
            .assign(&(&column / column.dot(&column).sqrt()));
    }
    matrix
}
