//! Wins back the digits that a solve has lost to rounding.
//!
//! The residuals are computed from the rows in twice the usual precision, and the factor turns them
//! into a correction of the slopes. This is iterative refinement, and a step or two is enough.

use super::estimate::Estimate;
use super::projection::Projection;
use super::system::System;
use crate::data::{
    design::Design,
    pack::{Lead, Packing},
    pass::Pass,
};
use crate::factor::frame::Frame;
use crate::kernel::{
    block::{Affine, Block},
    double::Double,
    lanes::MAX_LANES,
    residual::{Plane, ResidualSums, add_residual_sums, residual_loops},
    tuning::{MAX_PREFETCHED_SPAN, REFINED_BLOCK_CELLS, REFINED_BLOCK_ROWS},
};
use crate::linalg::matrix::norm;

/// A correction `δ` is wrong by at most this times `c ‖Rδ‖`, where `c` is the condition number of
/// the matrix that was factorised.
const CORRECTION_ERROR: f64 = 4.0 * f64::EPSILON;
/// The reported bound is this many times the error that the last step predicts.
const BOUND_MARGIN: f64 = 16.0;
/// The rank rule leaves each step a gain of two digits or more, and 32 are to be had.
const MAX_STEPS: usize = 16;

/// The rough cost of one value for one target.
const CYCLES_PER_CELL: usize = 3;

/// Refines those `estimates` that need it, all in the same passes, if the rows are there.
pub(crate) fn refine(system: System<'_>, projection: &Projection, estimates: &mut [Estimate]) {
    let Some(design) = system.rows else {
        return;
    };
    let k = projection.spectrum.condition();
    let step = Step {
        system,
        projection,
        k,
        shrinkage: CORRECTION_ERROR * system.route.growth(k),
    };
    let mut open: Vec<(&mut Estimate, f64)> = estimates
        .iter_mut()
        .filter(|e| e.needs_refinement)
        .map(|e| (e, f64::INFINITY))
        .collect();
    for _ in 0..MAX_STEPS {
        if open.is_empty() {
            break;
        }
        let (targets, planes): (Vec<_>, Vec<_>) = open
            .iter()
            .map(|(e, _)| (e.target, e.plane.clone()))
            .unzip();
        let mut sums =
            residual_sums(design, system.frame, &projection.columns, &targets, &planes).into_iter();
        open.retain_mut(|(estimate, last_change)| {
            sums.next()
                .is_some_and(|sums| step.take(estimate, last_change, &sums))
        });
    }
}

struct Step<'a> {
    system: System<'a>,
    projection: &'a Projection,
    k: f64,
    /// The share of an error that survives a step, measured as a change of the fitted values.
    shrinkage: f64,
}

impl Step<'_> {
    /// Corrects `estimate`, and says whether another step would help.
    fn take(&self, estimate: &mut Estimate, last_change: &mut f64, sums: &ResidualSums) -> bool {
        let Self {
            system:
                System {
                    frame,
                    norms,
                    ridge,
                    ..
                },
            projection: Projection { columns, r, .. },
            k,
            shrinkage,
        } = *self;
        let total = if frame.is_centred {
            sums.residuals()
        } else {
            Double::default()
        };
        let centred_gradient = |(i, &j): (usize, &usize)| {
            let from_rows = sums.gradient(i) - total * frame.shifts[j];
            (from_rows - ridge.gradient(j, estimate.plane.slopes[i])).value()
        };
        let mut correction: Vec<f64> = columns.iter().enumerate().map(centred_gradient).collect();
        r.solve_upper_transposed(&mut correction);
        let change = norm(&correction).hypot(total.value() / frame.weight.sqrt());
        r.solve_upper(&mut correction);

        let squares =
            sums.squares().value() - ridge.rise(columns, &estimate.plane.slopes, &correction);
        if !(change + squares).is_finite() {
            // A row of next to no weight overflowed. The estimate keeps its wider bound.
            return false;
        }
        // Once corrections stop halving they are rounding, and measure the error that is left.
        let is_converging = change <= *last_change / 2.0;
        let mut error = change;
        if is_converging {
            let mut rise = total.value() / frame.weight;
            for ((slope, &delta), &j) in estimate
                .plane
                .slopes
                .iter_mut()
                .zip(&correction)
                .zip(columns)
            {
                *slope = *slope + delta.into();
                rise -= frame.shifts[j] * delta;
            }
            estimate.plane.level = estimate.plane.level + rise.into();
            estimate.refinement_steps += 1;
            error *= shrinkage;
        }
        *last_change = change;

        // The correction accounts for `change²` of the squares. A rest within its error is zero.
        let rss = squares - change * change;
        estimate.rss = if rss > shrinkage.min(0.5) * change * change {
            rss
        } else {
            0.0
        };
        let size = estimate.plane.size(columns.iter().copied(), norms);
        let from_step = k.sqrt() * error;
        let penalty = ridge.squares(columns, &estimate.plane.slopes);
        let from_sums = f64::EPSILON.powi(2)
            * (k * (estimate.rss + penalty).sqrt() + k.sqrt() * norms[estimate.target]);
        estimate.error_bound = BOUND_MARGIN * (f64::EPSILON + (from_step + from_sums) / size);
        is_converging && from_step > f64::EPSILON / 2.0 * size
    }
}

fn residual_sums(
    design: &Design<'_>,
    frame: &Frame,
    columns: &[usize],
    targets: &[usize],
    planes: &[Plane],
) -> Vec<ResidualSums> {
    let packed = [columns, targets].concat();
    // The kernel subtracts the origins itself, exactly.
    let maps: Vec<Affine> = packed
        .iter()
        .map(|&j| Affine {
            origin: 0.0,
            ..frame.maps[j]
        })
        .collect();
    let origins: Vec<f64> = packed.iter().map(|&j| frame.maps[j].origin).collect();
    let packing = Packing {
        columns: Some(&packed),
        maps: &maps,
        lead: Lead::Weights(frame.root_scale),
        is_checked: true,
    };
    let width = 1 + packed.len();
    let span = columns
        .first()
        .zip(columns.last())
        .map_or(0..0, |(&first, &last)| first..last + 1);
    let pass = Pass {
        block_rows: (REFINED_BLOCK_CELLS / width)
            .clamp(REFINED_BLOCK_ROWS.0, REFINED_BLOCK_ROWS.1)
            .next_multiple_of(MAX_LANES),
        cycles_per_row: CYCLES_PER_CELL * width * targets.len(),
        // Prefetching fetches every column between the first and the last.
        features: if span.len() <= MAX_PREFETCHED_SPAN * columns.len() {
            span
        } else {
            0..0
        },
        loops: residual_loops(columns.len(), planes.len()),
        engine: design.engine,
    };
    design.reduce(
        pass,
        |rows| [Block::new(rows, width), Block::new(rows, width)],
        || {
            planes
                .iter()
                .map(|_| ResidualSums::new(columns.len()))
                .collect::<Vec<_>>()
        },
        |[block, lows], sums, rows, upcoming| {
            design.pack(block, rows, &packing, upcoming);
            add_residual_sums(
                design.engine.arch,
                [block, lows],
                &origins,
                planes,
                sums,
                upcoming,
            );
        },
        |mut sums, other| {
            sums.iter_mut()
                .zip(&other)
                .for_each(|(sums, other)| sums.merge(other));
            sums
        },
    )
}
