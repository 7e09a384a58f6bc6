//! The factor from the normal equations: quick, and accurate while they are well conditioned.

use super::moments::Moments;
use crate::linalg::{
    lapack,
    matrix::{Matrix, dot},
};

/// A column is suspected of dependence when the others leave less than this share of its squares.
/// It is far above the rounding of a Gram matrix, and far below what Cholesky can solve anyway.
const SUSPECT_PIVOT: f64 = 1e-9;

impl Moments {
    /// A matrix with the products of the columns, in which `basis` is triangular, or `None` if that block is singular.
    ///
    /// Every other column has its projection on the basis, and the length of what remains in a
    /// row of its own: the products among those remainders are not kept.
    pub fn cholesky(&self, basis: &[usize]) -> Option<Matrix> {
        let (rank, columns) = (basis.len(), self.norms.len());
        let mut products = Matrix::zeros(rank, rank);
        for (position, &j) in basis.iter().enumerate() {
            let column = self.products.col(j);
            products.col_mut(position)[..=position]
                .iter_mut()
                .zip(basis)
                .for_each(|(entry, &i)| *entry = column[i]);
        }
        let triangle = lapack::cholesky(products)?;

        let mut r = Matrix::zeros(columns, columns);
        let mut placed = 0;
        for j in 0..columns {
            let (projection, remainders) = r.col_mut(j).split_at_mut(rank);
            if basis.get(placed) == Some(&j) {
                projection[..=placed].copy_from_slice(&triangle.col(placed)[..=placed]);
                placed += 1;
            } else {
                projection
                    .iter_mut()
                    .zip(basis)
                    .for_each(|(entry, &i)| *entry = self.product(i, j));
                triangle.solve_upper_transposed(projection);
                remainders[j - placed] = (self.products[(j, j)] - dot(projection, projection))
                    .max(0.0)
                    .sqrt();
            }
        }
        Some(r)
    }

    /// The `columns`, in order, less those that the others seem to determine.
    pub fn seemingly_independent(&self, columns: &[usize]) -> Vec<usize> {
        let correlation = |i: usize, j: usize| self.correlation(columns[i], columns[j]);
        let correlations = Matrix::from_fn(columns.len(), columns.len(), correlation);
        let mut independent: Vec<usize> = lapack::cholesky_pivots(correlations, SUSPECT_PIVOT)
            .into_iter()
            .map(|pivot| columns[pivot])
            .collect();
        independent.sort_unstable();
        independent
    }
}
