//! What solving yields.

use super::{Estimate, Solver};
use crate::factor::Frame;
use crate::matrix::Matrix;

/// The fit of every target, in the frame's units.
#[derive(Debug, PartialEq)]
pub(crate) struct Solution {
    pub frame: Frame,
    /// The centred norm of each column.
    pub norms: Vec<f64>,
    pub rank: usize,
    pub solver: Solver,
    pub passes: usize,
    /// Of the normal equations in the independent columns.
    pub condition: f64,
    /// One for each target, with a slope for every feature.
    pub estimates: Vec<Estimate>,
    /// What inference needs. Fits with non-negative slopes, and most wide ones, have none.
    pub basis: Option<Basis>,
}

/// The independent features, and the others in terms of them. Any that are in neither are constant.
#[derive(Debug, PartialEq)]
pub(crate) struct Basis {
    /// In rising order.
    pub columns: Vec<usize>,
    /// Their triangular factor.
    pub r: Matrix,
    pub relations: Relations,
}

/// `X[:, dropped] = X[:, involved] · terms`, once centred. Both lists are in rising order.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Relations {
    pub involved: Vec<usize>,
    pub dropped: Vec<usize>,
    pub terms: Matrix,
}
