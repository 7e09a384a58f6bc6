//! A projection: the regression of some columns of a factor on others. It fits the targets, and
//! also shows how a dependent feature follows from the rest.

use super::spectrum::Spectrum;
use crate::linalg::{
    lapack,
    matrix::{Matrix, norm},
};

#[derive(Clone, Debug)]
pub(crate) struct Projection {
    /// The explaining columns, in rising order.
    pub columns: Vec<usize>,
    pub targets: Vec<usize>,
    /// The triangular factor of `columns`.
    pub r: Matrix,
    pub spectrum: Spectrum,
    /// A column of slopes for each target.
    pub slopes: Matrix,
    pub residual_norms: Vec<f64>,
}

impl Projection {
    /// `factor` must have at least as many rows as there are `columns`.
    pub fn new(factor: &Matrix, norms: &[f64], columns: Vec<usize>, targets: &[usize]) -> Self {
        let rank = columns.len();
        let mut joint = factor.select(columns.iter().chain(targets));
        if !joint.is_upper_triangular(rank) {
            lapack::triangularize(&mut joint);
        }
        let residual_norms = (rank..joint.cols())
            .map(|j| norm(&joint.col(j)[rank..]))
            .collect();
        // The larger part stays where it is.
        let copy =
            |left: usize, width: usize| Matrix::from_fn(rank, width, |i, j| joint[(i, left + j)]);
        let (r, mut slopes) = if rank < targets.len() {
            (copy(0, rank), joint.crop((0, rank), (rank, targets.len())))
        } else {
            let slopes = copy(rank, targets.len());
            (joint.crop((0, 0), (rank, rank)), slopes)
        };
        for target in 0..targets.len() {
            r.solve_upper(slopes.col_mut(target));
        }
        let own_norms: Vec<f64> = columns.iter().map(|&j| norms[j]).collect();
        let spectrum = Spectrum::of(&r, &own_norms);
        Self {
            columns,
            targets: targets.to_vec(),
            r,
            spectrum,
            slopes,
            residual_norms,
        }
    }
}
