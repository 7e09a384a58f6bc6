//! The solution: the coefficients of every target, and what standard errors will need.

use super::estimate::Estimate;
use crate::data::design::Design;
use crate::factor::{frame::Frame, triangle::Route};
use crate::linalg::matrix::Matrix;

/// The fit of every target, in the frame's units.
#[derive(Debug, PartialEq)]
pub(crate) struct Solution {
    pub frame: Frame,
    /// The centred norm of each column.
    pub norms: Vec<f64>,
    pub rank: usize,
    /// The rows that count, less the rank and the intercept; zero if a penalty lets the rank pass them.
    pub df_resid: usize,
    /// The rows that were dropped for a missing value.
    pub n_dropped: usize,
    pub route: Route,
    pub passes: usize,
    /// Of the normal equations in the independent columns.
    pub condition: f64,
    /// One for each target, with a slope for every feature.
    pub estimates: Vec<Estimate>,
    /// What inference needs. Fits with non-negative slopes, and most wide ones, have none.
    pub basis: Option<Basis>,
}

/// What a route finds, before it is put with the frame.
pub(crate) struct Answer {
    pub estimates: Vec<Estimate>,
    pub rank: usize,
    pub route: Route,
    pub condition: f64,
    pub basis: Option<Basis>,
}

impl Solution {
    /// `rows` are those that were fitted, if they are still there.
    pub fn new(frame: Frame, norms: Vec<f64>, answer: Answer, rows: Option<&Design<'_>>) -> Self {
        let Answer {
            mut estimates,
            rank,
            route,
            condition,
            basis,
        } = answer;
        estimates
            .iter_mut()
            .for_each(|it| it.needs_refinement = false);
        Self {
            df_resid: frame.max_rank().saturating_sub(rank),
            n_dropped: rows.map_or(0, |rows| rows.missing().len()),
            passes: rows.map_or(1, |rows| rows.passes().max(1)),
            frame,
            norms,
            rank,
            route,
            condition,
            estimates,
            basis,
        }
    }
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
