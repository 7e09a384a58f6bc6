//! One window's results, from its factor.

use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::factor::Factor;
use crate::fit::Fit;
use crate::inference::Summary;
use crate::matrix::{Matrix, dot, norm};
use crate::params::Params;
use crate::solve::{ESTIMATE_MARGIN, Problem, Solver, solve_factor};

/// Where each result of a window stands in its row: the slopes come first.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    features: usize,
    std_errors: usize,
}

impl Layout {
    pub fn new(features: usize, has_intercept: bool, has_std_errors: bool) -> Self {
        Self {
            features,
            std_errors: if has_std_errors {
                features + usize::from(has_intercept)
            } else {
                0
            },
        }
    }

    pub fn intercept(self) -> usize {
        self.features
    }

    pub fn rank(self) -> usize {
        self.features + 1
    }

    pub fn r_squared(self) -> usize {
        self.features + 2
    }

    pub fn std_errors(self) -> Range<usize> {
        self.r_squared() + 1..self.width()
    }

    pub fn width(self) -> usize {
        self.r_squared() + 1 + self.std_errors
    }
}

pub(super) struct WindowSolver<'a> {
    params: &'a Params,
    layout: Layout,
    round: fn(f64) -> f64,
    /// Column `j` is `R⁻ᵀ eⱼ`: slope `j` in coordinates where the estimates are uncorrelated.
    slope_coordinates: Matrix,
    means: Vec<f64>,
}

impl<'a> WindowSolver<'a> {
    pub fn new(params: &'a Params, layout: Layout, round: fn(f64) -> f64) -> Self {
        let features = layout.features;
        Self {
            params,
            layout,
            round,
            slope_coordinates: Matrix::zeros(features, features),
            means: vec![0.0; features],
        }
    }

    pub fn solve(&mut self, factor: &Factor, out: &mut [f64]) -> Result<()> {
        if self.solve_plainly(factor, out) {
            return Ok(());
        }
        let (params, layout) = (self.params, self.layout);
        let solution = solve_factor(
            factor.clone(),
            None,
            &params.problem,
            params.engine().serial(),
        )?;
        let fit = Fit::new(params, Arc::new(solution), 0, self.round)?;
        out.iter_mut()
            .zip(&fit.predictor.terms)
            .for_each(|(out, term)| *out = term.slope);
        out[layout.intercept()] = fit.intercept;
        out[layout.rank()] = fit.solution.rank as f64;
        let (total, rss) = (fit.solution.norms[layout.features], fit.estimate().rss);
        out[layout.r_squared()] =
            fit.frame()
                .r_squared(layout.features, total, total * total - rss, rss);
        if layout.std_errors > 0 {
            out[layout.std_errors()]
                .iter_mut()
                .zip(Summary::new(fit, None).std_errors())
                .for_each(|(out, error)| *out = *error);
        }
        Ok(())
    }

    /// Back-substitution, without the allocations of the general solver, which would cost several
    /// times as much as the window. It declines unless the problem is plain and clearly of full rank.
    fn solve_plainly(&mut self, Factor { frame, r }: &Factor, out: &mut [f64]) -> bool {
        let (
            Layout { features, .. },
            Problem {
                ridge,
                positive,
                solver,
                ..
            },
        ) = (self.layout, self.params.problem);
        if ridge > 0.0
            || positive
            || solver == Solver::Cholesky
            || !frame.is_in_user_units()
            || frame.max_rank() <= features
        {
            return false;
        }
        // The rank rule asks that no singular value of `diag(noise) R⁻¹` come near 1; their
        // squares sum to this.
        let (inverse, mut squares) = (&mut self.slope_coordinates, 0.0);
        for k in 0..features {
            let (column, reciprocal) = (r.col(k), r[(k, k)].recip());
            for j in 0..k {
                let row = inverse.col_mut(j);
                row[k] = -dot(&row[j..k], &column[j..k]) * reciprocal;
            }
            inverse[(k, k)] = reciprocal;
        }
        for j in 0..features {
            let row = &inverse.col(j)[j..];
            squares += frame.noise(j, norm(&r.col(j)[..=j])).powi(2) * dot(row, row);
        }
        let is_full_rank = squares < ESTIMATE_MARGIN.powi(-2);

        let (effects, rss) = (
            &r.col(features)[..features],
            r[(features, features)].powi(2),
        );
        let slopes = &mut out[..features];
        slopes.copy_from_slice(effects);
        r.solve_upper(slopes);
        self.means
            .iter_mut()
            .enumerate()
            .for_each(|(j, mean)| *mean = frame.mean(j));
        out[self.layout.intercept()] = frame.mean(features) - dot(&out[..features], &self.means);
        let is_in_range = |&value: &f64| {
            value == 0.0
                || (f64::from(f32::MIN_POSITIVE)..f64::from(f32::MAX)).contains(&value.abs())
        };
        if !is_full_rank || !out[..=features].iter().all(is_in_range) {
            return false;
        }
        let explained = dot(effects, effects);
        out[self.layout.rank()] = features as f64;
        out[self.layout.r_squared()] =
            frame.r_squared(features, (explained + rss).sqrt(), explained, rss);

        if self.layout.std_errors > 0 {
            let variance = rss / (frame.max_rank() - features) as f64;
            r.solve_upper_transposed(&mut self.means);
            let of_slopes = (0..features).map(|j| dot(&inverse.col(j)[j..], &inverse.col(j)[j..]));
            let lengths = of_slopes.chain([frame.weight.recip() + dot(&self.means, &self.means)]);
            out[self.layout.std_errors()]
                .iter_mut()
                .zip(lengths)
                .for_each(|(out, length)| *out = (variance * length).sqrt());
        }
        true
    }
}
