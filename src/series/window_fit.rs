//! One window's results, from its factor.

use std::ops::Range;
use std::sync::Arc;

use crate::error::Result;
use crate::factor::triangle::Factor;
use crate::inference::{measures::Split, summary::Summary};
use crate::linalg::matrix::dot;
use crate::model::{fit::Fit, settings::Params};
use crate::solve::direct::Direct;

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
    direct: Direct,
}

impl<'a> WindowSolver<'a> {
    pub fn new(params: &'a Params, layout: Layout, round: fn(f64) -> f64) -> Self {
        Self {
            params,
            layout,
            round,
            direct: Direct::new(layout.features),
        }
    }

    pub fn solve(&mut self, factor: &Factor, out: &mut [f64]) -> Result<()> {
        let Self {
            params,
            layout,
            round,
            direct,
        } = self;
        let (Factor { frame, r, .. }, features) = (factor, layout.features);
        let split = if direct.solve(factor, &params.problem) {
            let effects = &r.col(features)[..features];
            let split = Split {
                explained: dot(effects, effects),
                rss: r[(features, features)].powi(2),
                df_resid: frame.max_rank() - features,
            };
            out[..features].copy_from_slice(&direct.slopes);
            (out[layout.intercept()], out[layout.rank()]) = (direct.intercept, features as f64);
            if layout.std_errors > 0 {
                let errors = direct
                    .unit_variances(factor)
                    .map(|it| (it * split.error_variance()).sqrt());
                out[layout.std_errors()]
                    .iter_mut()
                    .zip(errors)
                    .for_each(|(out, error)| *out = error);
            }
            split
        } else {
            let solution = params.solve_factor(factor.clone(), params.engine().serial())?;
            let fit = Fit::new(params, Arc::new(solution), 0, *round)?;
            out.iter_mut()
                .zip(&fit.linear.terms)
                .for_each(|(out, term)| *out = term.slope);
            (out[layout.intercept()], out[layout.rank()]) =
                (fit.intercept, fit.solution.rank as f64);
            let split = fit.split();
            if layout.std_errors > 0 {
                let summary = Summary::new(fit, None);
                out[layout.std_errors()]
                    .iter_mut()
                    .zip(summary.std_errors())
                    .for_each(|(out, error)| *out = *error);
            }
            split
        };
        out[layout.r_squared()] = split.r_squared(frame, features);
        Ok(())
    }
}
