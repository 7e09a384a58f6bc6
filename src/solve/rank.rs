//! The rank rule: a direction goes only when it is within the rounding of the input.
//!
//! Each column is divided by its [noise](Frame::noise); the rank is the number of singular values
//! above 1. The decomposition runs only when a cheap bound leaves that number in doubt.
//! Directions that only the summed rounding of many columns lifts above 1 do not count.

use super::Projection;
use crate::error::Result;
use crate::factor::Frame;
use crate::lapack;
use crate::matrix::{Matrix, scale};

/// How far above 1 an estimated singular value must be to be believed.
pub(super) const ESTIMATE_MARGIN: f64 = 8.0;

/// The regression of the targets on as many of `columns` as are independent.
pub(super) fn independent(
    factor: &Matrix,
    frame: &Frame,
    norms: &[f64],
    columns: &[usize],
) -> Result<Projection> {
    let project = |columns: Vec<usize>| Projection::new(factor, norms, columns, &frame.targets());
    if columns.len() <= frame.max_rank() {
        let projection = project(columns.to_vec());
        if is_clearly_full(frame, norms, &projection) {
            return Ok(projection);
        }
    }
    let rank = rank(factor, frame, norms, columns)?;
    let pivots = lapack::qr_pivots(in_noise_units(factor, frame, norms, columns));
    let mut kept: Vec<usize> = pivots[..rank].iter().map(|&pivot| columns[pivot]).collect();
    // Each pivot is the furthest that any column lies from the earlier ones. Once that is within
    // the noise, all that is left is rounding, however many columns add theirs together.
    let mut triangle = in_noise_units(factor, frame, norms, &kept);
    lapack::triangularize(&mut triangle);
    kept.truncate(
        (0..rank)
            .take_while(|&i| triangle[(i, i)].abs() > 1.0)
            .count(),
    );
    kept.sort_unstable();
    Ok(project(kept))
}

/// Whether all the columns of `projection` are independent.
pub(super) fn is_full(
    factor: &Matrix,
    frame: &Frame,
    norms: &[f64],
    projection: &Projection,
) -> Result<bool> {
    let columns = &projection.columns;
    Ok(is_clearly_full(frame, norms, projection)
        || rank(factor, frame, norms, columns)? == columns.len())
}

pub(super) fn is_clearly_full(frame: &Frame, norms: &[f64], projection: &Projection) -> bool {
    let clears = |&j: &usize| {
        projection.spectrum.smallest * norms[j] > ESTIMATE_MARGIN * frame.noise(j, norms[j])
    };
    projection.columns.len() <= frame.max_rank() && projection.columns.iter().all(clears)
}

fn rank(factor: &Matrix, frame: &Frame, norms: &[f64], columns: &[usize]) -> Result<usize> {
    let singular_values = lapack::singular_values(in_noise_units(factor, frame, norms, columns))?;
    Ok(singular_values
        .iter()
        .filter(|&&value| value > 1.0)
        .count()
        .min(frame.max_rank()))
}

fn in_noise_units(factor: &Matrix, frame: &Frame, norms: &[f64], columns: &[usize]) -> Matrix {
    let mut scaled = factor.select(columns);
    for (position, &j) in columns.iter().enumerate() {
        scale(scaled.col_mut(position), frame.noise(j, norms[j]).recip());
    }
    scaled
}
