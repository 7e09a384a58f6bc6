//! Coordinates in which the estimates are uncorrelated and of equal variance.
//!
//! A row `x` becomes `u = (1/√W, R⁻ᵀ (x - mean))`, where `W` is the total weight; without an
//! intercept the first entry is zero. Any combination of coefficients is such a vector too. Its
//! variance is `σ² ‖u‖²`, or `uᵀ M u` with the meat `M` of a sandwich; a row's leverage is `w ‖u‖²`.

use std::ops::Range;

use crate::data::{
    design::Design,
    pack::{Lead, Packing},
};
use crate::factor::frame::Frame;
use crate::kernel::{
    block::{Affine, Block},
    prefetch::Prefetch,
    tuning::WHITENED_BLOCK_ROWS,
    whiten::whiten,
};
use crate::linalg::{
    matrix::{dot, safe_norm},
    memory::zeros,
};
use crate::model::fit::Fit;
use crate::solve::solution::Basis;

/// A combination may stray this many times as far as rounding explains, and still be identified.
const NOISE_MARGIN: f64 = 4.0;

/// Lengths in these coordinates err by at most this times the condition number of the factorised
/// matrix.
const LENGTH_ERROR: f64 = 64.0 * f64::EPSILON;

pub(super) struct Whitening<'a> {
    fit: &'a Fit,
    frame: &'a Frame,
    pub basis: &'a Basis,
    /// The maps and shifts of the independent features.
    maps: Vec<Affine>,
    shifts: Vec<f64>,
    /// The features that are constant: neither independent nor dropped.
    constants: Vec<usize>,
}

impl<'a> Whitening<'a> {
    /// `None` for a wide fit with no degrees of freedom, which keeps no factor.
    pub fn of(fit: &'a Fit) -> Option<Self> {
        let (frame, basis) = (fit.frame(), fit.solution.basis.as_ref()?);
        let is_constant = |j: &usize| {
            basis.columns.binary_search(j).is_err()
                && basis.relations.dropped.binary_search(j).is_err()
        };
        Some(Self {
            fit,
            frame,
            basis,
            maps: basis.columns.iter().map(|&j| frame.maps[j]).collect(),
            shifts: basis.columns.iter().map(|&j| frame.shifts[j]).collect(),
            constants: (0..frame.features).filter(is_constant).collect(),
        })
    }

    pub fn dimension(&self) -> usize {
        1 + self.basis.columns.len()
    }

    /// The relative error of a squared length.
    pub fn length_error(&self) -> f64 {
        let solution = &self.fit.solution;
        LENGTH_ERROR * solution.route.growth(solution.condition)
    }

    fn first_coordinate(&self) -> f64 {
        if self.frame.is_centred {
            self.frame.weight.sqrt().recip()
        } else {
            0.0
        }
    }

    /// Where feature `j` is among the independent ones, if its slope is identified.
    pub fn identified_position(&self, j: usize) -> Option<usize> {
        let relations = &self.basis.relations;
        let has_terms = |i| (0..relations.dropped.len()).any(|d| relations.terms[(i, d)] != 0.0);
        let is_entangled = relations.involved.binary_search(&j).is_ok_and(has_terms);
        self.basis
            .columns
            .binary_search(&j)
            .ok()
            .filter(|_| !is_entangled)
    }

    pub fn is_constant(&self, j: usize) -> bool {
        self.constants.binary_search(&j).is_ok()
    }

    /// The coordinates of `Σ on_slope(j) · slope j + on_intercept · intercept`, or `None` if
    /// dependent columns leave it unidentified.
    pub fn combination(
        &self,
        on_slope: impl Fn(usize) -> f64,
        on_intercept: f64,
    ) -> Option<Vec<f64>> {
        let mut u = Vec::with_capacity(self.dimension());
        u.push(on_intercept * self.first_coordinate());
        u.extend(
            self.basis
                .columns
                .iter()
                .map(|&j| self.centred(j, on_slope(j), on_intercept)),
        );
        self.basis.r.solve_upper_transposed(&mut u[1..]);
        self.is_identified(on_slope, on_intercept, safe_norm(&u))
            .then_some(u)
    }

    fn centred(&self, j: usize, on_slope: f64, on_intercept: f64) -> f64 {
        let map = self.frame.maps[j];
        (on_slope * map.scale - on_intercept * map.origin) - on_intercept * self.frame.shifts[j]
    }

    /// Whether a combination, whose coordinates have this `length`, obeys every relation among the
    /// columns as closely as rounding allows. Every row of the fit does.
    pub fn is_identified(
        &self,
        on_slope: impl Fn(usize) -> f64,
        on_intercept: f64,
        length: f64,
    ) -> bool {
        let (frame, relations) = (self.frame, &self.basis.relations);
        // A feature's value, and how far rounding may have moved it.
        let value = |j: usize| {
            let own_rounding = frame.spacing(j) * (on_slope(j) * frame.maps[j].scale).abs();
            let noise = frame.noise(j, self.fit.solution.norms[j]);
            (
                self.centred(j, on_slope(j), on_intercept),
                own_rounding + length * noise,
            )
        };
        let holds = |(gap, slack): (f64, f64)| gap.abs() <= NOISE_MARGIN * slack;
        let (values, slacks): (Vec<f64>, Vec<f64>) =
            relations.involved.iter().map(|&j| value(j)).unzip();
        self.constants.iter().all(|&j| holds(value(j)))
            && relations.dropped.iter().enumerate().all(|(d, &j)| {
                let ((own, own_slack), terms) = (value(j), relations.terms.col(d));
                let slack: f64 = terms
                    .iter()
                    .zip(&slacks)
                    .map(|(term, slack)| term.abs() * slack)
                    .sum();
                holds((own - dot(terms, &values), own_slack + slack))
            })
    }

    /// The slopes in these coordinates. Their squares sum to the explained sum of squares.
    pub fn effects(&self) -> Vec<f64> {
        let Basis {
            columns,
            r,
            relations,
        } = self.basis;
        let mut slopes: Vec<f64> = self
            .fit
            .estimate()
            .plane
            .slopes
            .iter()
            .map(|slope| slope.value())
            .collect();
        for (d, &dropped) in relations.dropped.iter().enumerate() {
            for (&j, term) in relations.involved.iter().zip(relations.terms.col(d)) {
                slopes[j] += term * slopes[dropped];
            }
        }
        let mut effects: Vec<f64> = columns.iter().map(|&j| slopes[j]).collect();
        r.multiply_upper(&mut effects);
        effects
    }

    /// Fills `block` with the coordinates of `rows`, unweighted. Rows of weight zero are meaningless.
    pub fn load(
        &self,
        design: &Design<'_>,
        block: &mut Block,
        rows: Range<usize>,
        upcoming: &mut Prefetch,
    ) {
        let lead = Lead::Weights(self.frame.root_scale);
        let packing = Packing {
            columns: Some(&self.basis.columns),
            maps: &self.maps,
            lead,
            is_checked: true,
        };
        design.pack(block, rows, &packing, upcoming);
        whiten(design.engine.arch, block, &self.basis.r, &self.shifts);
        block.col_mut(0).fill(self.first_coordinate());
    }

    /// The rough cost of whitening a row.
    pub fn cycles_per_row(&self) -> usize {
        self.dimension() * (2 + self.dimension() / 8)
    }

    /// `‖u‖²` for every row.
    pub fn squared_lengths(&self, design: &Design<'_>) -> Vec<f64> {
        let mut lengths = zeros(design.rows());
        let scratch = || Block::new(WHITENED_BLOCK_ROWS.min(design.rows()), self.dimension());
        let tasks = lengths.chunks_mut(WHITENED_BLOCK_ROWS).enumerate();
        design.engine.for_each(
            design.rows() * self.cycles_per_row(),
            tasks,
            scratch,
            |block, (index, lengths)| {
                let top = index * WHITENED_BLOCK_ROWS;
                self.load(
                    design,
                    block,
                    top..top + lengths.len(),
                    &mut Prefetch::default(),
                );
                for j in 0..block.cols() {
                    lengths
                        .iter_mut()
                        .zip(block.col(j))
                        .for_each(|(length, u)| *length += u * u);
                }
            },
        );
        lengths
    }
}
