//! The factor of a chunk of rows that will be merged with others, and not be seen again.

use std::ops::Range;

use super::normal::Attempt;
use super::problem::{Problem, Solver};
use crate::data::design::Design;
use crate::error::Result;
use crate::factor::{
    frame::Frame,
    merge::Merger,
    moments::Moments,
    triangle::{Factor, Route},
};
use crate::kernel::tuning::FEW_ROWS;
use crate::linalg::lapack;

/// By Cholesky only where a fit would need no refinement, and by QR elsewhere. If no row has a
/// weight, it is the factor of no rows.
pub(crate) fn mergeable_factor(design: &Design<'_>, problem: &Problem) -> Result<Factor> {
    if design.counted_rows().next().is_none() {
        design.check_weights()?;
        design.check_finite()?;
        return Ok(Factor::empty(Frame::for_design(
            design,
            problem.fit_intercept,
        )));
    }
    let moments = Moments::of(design, problem.fit_intercept)?;
    let Moments { frame, norms, .. } = &moments;
    let features: Vec<usize> = (0..frame.features).filter(|&j| norms[j] > 0.0).collect();
    let may_try = problem.solver != Solver::Qr && features.len() < frame.max_rank();
    Ok(
        match may_try.then(|| Attempt::on(&moments, &features)).flatten() {
            Some(attempt) if attempt.is_easy(&moments) => {
                let mut r = attempt.r;
                if features.len() < frame.features {
                    lapack::triangularize(&mut r);
                }
                Factor {
                    frame: moments.frame,
                    r,
                    route: Route::EasyCholesky,
                }
            }
            hard => moments.into_qr(
                design,
                hard.and_then(|it| it.into_first_triangle(design.features())),
            ),
        },
    )
}

/// Adds ranges of a design's rows to factors.
pub(crate) struct RowAdder<'a> {
    design: &'a Design<'a>,
    problem: &'a Problem,
    pub merger: Merger,
    cells: Vec<f64>,
}

impl<'a> RowAdder<'a> {
    /// The design's values must be checked before any are added.
    pub fn new(design: &'a Design<'a>, problem: &'a Problem) -> Self {
        let merger = Merger::new(design.columns(), design.engine);
        Self {
            design,
            problem,
            merger,
            cells: vec![0.0; design.columns()],
        }
    }

    /// The factor of none of the rows.
    pub fn empty(&self) -> Factor {
        Factor::empty(Frame::for_design(self.design, self.problem.fit_intercept))
    }

    #[inline]
    pub fn push(&mut self, factor: &mut Factor, row: usize) {
        let weight = self.design.weight(row);
        if weight > 0.0 {
            self.design.read_row(row, &mut self.cells);
            self.merger.push(factor, &self.cells, weight);
        }
    }

    pub fn add(&mut self, factor: &mut Factor, rows: Range<usize>) -> Result<()> {
        if rows.len() <= FEW_ROWS.max(self.cells.len()) {
            rows.for_each(|row| self.push(factor, row));
        } else {
            let chunk = self.design.slice(rows, self.design.engine.serial());
            self.merger
                .merge(factor, &mergeable_factor(&chunk, self.problem)?);
        }
        Ok(())
    }
}
