//! The rank rule: a direction goes only when it is within the rounding of the input.
//!
//! Each column is divided by its [noise](Frame::noise); the rank is the number of singular values
//! above 1. The decomposition runs only when a cheap bound leaves that number in doubt.
//! Directions that only the summed rounding of many columns lifts above 1 do not count, and
//! neither does the rounding that a total gathers from its many additions.

use crate::error::Result;
use crate::linalg::{
    lapack,
    matrix::{Matrix, scale},
};
use crate::solve::{projection::Projection, system::System};

/// How far above 1 an estimated singular value must be to be believed.
pub(crate) const ESTIMATE_MARGIN: f64 = 8.0;

/// A sum of `m` terms is off by at most this times `√m` spacings of its partial sums. The usual
/// error is half of it.
const SUM_ROUNDINGS: f64 = 0.25;

/// Columns that leave more than this share of another unexplained have not produced it, however
/// much rounding so many of them could gather.
const MAX_ROUNDED_SHARE: f64 = 0.25;

/// The regression of the targets on as many of `columns` as are independent.
pub(crate) fn independent(
    factor: &Matrix,
    system: System<'_>,
    columns: &[usize],
) -> Result<Projection> {
    let project = |columns: Vec<usize>| {
        Projection::new(factor, system.norms, columns, &system.frame.targets())
    };
    if columns.len() <= system.max_rank() {
        let projection = project(columns.to_vec());
        if is_clearly_full(system, &projection) {
            return Ok(projection);
        }
    }
    kept(factor, system, columns).map(project)
}

/// Whether all the columns of `projection` are independent.
pub(crate) fn is_full(
    factor: &Matrix,
    system: System<'_>,
    projection: &Projection,
) -> Result<bool> {
    let columns = &projection.columns;
    Ok(
        is_clearly_full(system, projection)
            || kept(factor, system, columns)?.len() == columns.len(),
    )
}

/// As many of `columns` as are independent, in rising order.
fn kept(factor: &Matrix, system: System<'_>, columns: &[usize]) -> Result<Vec<usize>> {
    let rank = rank(factor, system, columns)?;
    let pivots = lapack::qr_pivots(in_noise_units(factor, system, columns));
    let pivots: Vec<usize> = pivots[..rank].iter().map(|&pivot| columns[pivot]).collect();
    let mut triangle = in_noise_units(factor, system, &pivots);
    lapack::triangularize(&mut triangle);
    // Each pivot is the furthest that any column lies from the earlier ones. Once that is within
    // the noise, all that is left is rounding, however many columns add theirs together.
    let distance = |i: usize| triangle[(i, i)].abs();
    let mut kept: Vec<usize> = (0..rank)
        .take_while(|&i| distance(i) > 1.0)
        .filter(|&i| distance(i) > rounding_of_sum(&triangle, &pivots[..=i], system))
        .map(|i| pivots[i])
        .collect();
    kept.sort_unstable();
    Ok(kept)
}

/// How far the last of `columns` could lie from the others if it had been computed from them, as a
/// total or a share is. `triangle` is their factor, and it and the answer are in units of noise.
fn rounding_of_sum(triangle: &Matrix, columns: &[usize], system: System<'_>) -> f64 {
    let last = columns.len() - 1;
    let mut relation = triangle.col(last)[..last].to_vec();
    triangle.solve_upper(&mut relation);
    relation.push(-1.0);

    // In a partial sum the terms' offsets add up, and their spreads add in squares.
    let (mut offsets, mut spreads, mut squares) = (0.0, 0.0, 0.0);
    for (term, &j) in relation.iter().zip(columns) {
        let spacing = term.abs() * system.frame.spacing(j) / system.noise(j);
        offsets += spacing * system.frame.offset(j);
        spreads += spacing * system.norms[j];
        squares += (spacing * system.norms[j]).powi(2);
    }
    // It counts terms of one size in full, and far smaller ones not at all.
    let root_of_count = spreads / squares.sqrt();
    let rounding = SUM_ROUNDINGS * root_of_count * (offsets * offsets + squares).sqrt();
    let own = system.norms[columns[last]] / system.noise(columns[last]);
    rounding.min(MAX_ROUNDED_SHARE * own)
}

/// How far above 1 the least singular value of so many columns must be for them to be independent.
pub(crate) fn margin(columns: usize) -> f64 {
    ESTIMATE_MARGIN.max(SUM_ROUNDINGS * columns as f64)
}

pub(crate) fn is_clearly_full(system: System<'_>, projection: &Projection) -> bool {
    let margin = margin(projection.columns.len());
    let clears =
        |&j: &usize| projection.spectrum.smallest * system.norms[j] > margin * system.noise(j);
    projection.columns.len() <= system.max_rank() && projection.columns.iter().all(clears)
}

fn rank(factor: &Matrix, system: System<'_>, columns: &[usize]) -> Result<usize> {
    let singular_values = lapack::singular_values(in_noise_units(factor, system, columns))?;
    Ok(singular_values
        .iter()
        .filter(|&&value| value > 1.0)
        .count()
        .min(system.max_rank()))
}

fn in_noise_units(factor: &Matrix, system: System<'_>, columns: &[usize]) -> Matrix {
    let mut scaled = factor.select(columns);
    for (position, &j) in columns.iter().enumerate() {
        scale(scaled.col_mut(position), system.noise(j).recip());
    }
    scaled
}
