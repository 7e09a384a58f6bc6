//! K-fold scores from the factors of the folds.

use std::convert::identity;
use std::ops::Range;

use ndarray::Array1;

use crate::design::Design;
use crate::error::{Error, Quantity, Result};
use crate::factor::{Factor, Merger, Moments};
use crate::float::values;
use crate::kernel::Double;
use crate::matrix::{dot, norm};
use crate::memory::try_zeros;
use crate::params::Params;
use crate::predictor::Predictor;
use crate::scaling::times_power_of_two;
use crate::score::{r_squared, score_and_error};
use crate::solve::{Solution, add_rows, mergeable_factor, solve, solve_factor};

/// Folds keep their factors if they have this many rows for each column. Those of shorter folds
/// would outweigh the data, so their rows are read again instead.
const MIN_ROWS_PER_COLUMN: usize = 4;

/// How one candidate did on each fold.
#[derive(Clone)]
pub(super) struct Scored {
    pub scores: Array1<f64>,
    /// Root mean squares, which stay in range wherever the target does.
    pub errors: Array1<f64>,
}

/// Cross-validates each of `candidates`, which differ only in what is done to a finished factor.
pub(super) fn score_folds(
    design: &Design<'_>,
    candidates: &[Params],
    folds: usize,
) -> Result<Vec<Scored>> {
    let rows = design.rows();
    if !(2..=rows).contains(&folds) {
        return Err(Error::invalid(
            "folds",
            folds,
            format!("from 2 to the number of rows, {rows}"),
        ));
    }
    // The first folds take the rows that are left over.
    let start = |fold: usize| fold * (rows / folds) + fold.min(rows % folds);
    let blank = Scored {
        scores: try_zeros((folds, 1))?.into(),
        errors: Array1::zeros(folds),
    };
    let mut search = Search {
        design,
        candidates,
        start: &start,
        results: vec![blank; candidates.len()],
    };

    let outcome = if rows - start(1) < design.features() {
        (0..folds).try_for_each(|fold| search.refit(fold))
    } else {
        let problem = &candidates[0].problem;
        let are_long = rows / folds >= MIN_ROWS_PER_COLUMN * design.columns();
        let factors = if are_long {
            (0..folds)
                .map(|fold| mergeable_factor(&search.rows_of(fold), problem))
                .collect()
        } else {
            design.check_values().map(|_| Vec::new())
        };
        let nothing = Factor::empty(
            problem.fit_intercept,
            design.features(),
            design.x().epsilon(),
        );
        let mut merger = Merger::new(design.columns(), design.engine);
        factors.and_then(|factors| search.descend(0..folds, &factors, &nothing, &mut merger))
    };
    // An error within a fold counts rows from the fold's start.
    outcome.map_err(|error| design.check_values().err().unwrap_or(error))?;
    Ok(search.results)
}

/// The plane fitted to all but some rows.
pub(super) fn fit_without(
    design: &Design<'_>,
    params: &Params,
    rows: Range<usize>,
) -> Result<Predictor> {
    let weights = Array1::from_shape_fn(design.rows(), |row| f64::from(!rows.contains(&row)));
    let others = Design::new(
        *design.x(),
        *design.y(),
        Some(values(&weights)),
        design.engine,
    )?;
    let solution = solve(&others, &params.problem)?;
    Ok(solution.in_user_units(&solution.estimates[0], identity)?.0)
}

struct Search<'a, 'rows> {
    design: &'a Design<'rows>,
    candidates: &'a [Params],
    start: &'a dyn Fn(usize) -> usize,
    results: Vec<Scored>,
}

impl<'rows> Search<'_, 'rows> {
    fn range(&self, fold: usize) -> Range<usize> {
        (self.start)(fold)..(self.start)(fold + 1)
    }

    fn rows_of(&self, fold: usize) -> Design<'rows> {
        self.design.slice(self.range(fold), self.design.engine)
    }

    fn record(&mut self, candidate: usize, fold: usize, (score, error): (f64, f64)) {
        self.results[candidate].scores[fold] = score;
        self.results[candidate].errors[fold] = error;
    }

    fn refit(&mut self, fold: usize) -> Result<()> {
        for (index, params) in self.candidates.iter().enumerate() {
            let predictor = fit_without(self.design, params, self.range(fold))?;
            self.record(
                index,
                fold,
                score_and_error(&predictor, &self.rows_of(fold))?,
            );
        }
        Ok(())
    }

    /// Scores `folds`, given the factor of all the rows `outside` them. Each half adds the other
    /// to what is outside, so `k` folds take `k log k` merges. `factors` has every fold's, or none.
    fn descend(
        &mut self,
        folds: Range<usize>,
        factors: &[Factor],
        outside: &Factor,
        merger: &mut Merger,
    ) -> Result<()> {
        if folds.len() == 1 {
            return match factors.get(folds.start) {
                Some(held_out) => self.score(folds.start, held_out, outside),
                None => self.score_rows(folds.start, outside),
            };
        }
        let middle = folds.start + folds.len() / 2;
        let (left, right) = (folds.start..middle, middle..folds.end);
        for (inside, other) in [(left.clone(), right.clone()), (right, left)] {
            let mut outside = outside.clone();
            match factors.get(other.clone()) {
                Some(others) => others
                    .iter()
                    .for_each(|fold| merger.merge(&mut outside, fold)),
                None => {
                    let rows = (self.start)(other.start)..(self.start)(other.end);
                    add_rows(
                        merger,
                        &mut outside,
                        self.design,
                        rows,
                        &self.candidates[0].problem,
                    )?;
                }
            }
            self.descend(inside, factors, &outside, merger)?;
        }
        Ok(())
    }

    fn score_rows(&mut self, fold: usize, training: &Factor) -> Result<()> {
        for (index, params) in self.candidates.iter().enumerate() {
            let solution =
                solve_factor(training.clone(), None, &params.problem, self.design.engine)?;
            let (predictor, _) = solution.in_user_units(&solution.estimates[0], identity)?;
            self.record(
                index,
                fold,
                score_and_error(&predictor, &self.rows_of(fold))?,
            );
        }
        Ok(())
    }

    fn score(&mut self, fold: usize, held_out: &Factor, training: &Factor) -> Result<()> {
        let (frame, target) = (&held_out.frame, self.design.features());
        let spread = if frame.is_centred {
            norm(held_out.r.col(target))
        } else {
            // A score is centred even where the factor is not.
            let y = Design::of_features(*self.rows_of(fold).y(), None, self.design.engine)?;
            let centred = Moments::of(&y, true)?;
            times_power_of_two(
                centred.norms[0],
                frame.exponent(target) - centred.frame.exponent(0),
            )
        };
        for (index, params) in self.candidates.iter().enumerate() {
            let solution =
                solve_factor(training.clone(), None, &params.problem, self.design.engine)?;
            let rss = residual_squares(held_out, &solution);
            if !rss.is_finite() {
                return Err(Error::Overflow {
                    quantity: Quantity::Score,
                });
            }
            let error = times_power_of_two((rss / frame.weight).sqrt(), -frame.exponent(target));
            let score = r_squared(&self.rows_of(fold), rss, spread * spread);
            self.record(index, fold, (score, error));
        }
        Ok(())
    }
}

/// The squared residuals of a solution on the rows behind `factor`, in the factor's units: those
/// about their mean, and those of the mean.
fn residual_squares(Factor { frame, r }: &Factor, solution: &Solution) -> f64 {
    let (plane, target) = (&solution.estimates[0].plane, frame.features);
    let step = |j: usize| frame.exponent(j) - solution.frame.exponent(j);
    let from_origin = |j: usize| {
        let origin = times_power_of_two(solution.frame.maps[j].origin, step(j));
        (Double::sum(frame.maps[j].origin, -origin) + frame.shifts[j].into()).value()
    };
    let slopes = plane
        .slopes
        .iter()
        .enumerate()
        .map(|(j, slope)| times_power_of_two(slope.value(), step(target) - step(j)));
    let mut combination: Vec<f64> = slopes.chain([-1.0]).collect();
    let offsets: Vec<f64> = (0..=target).map(from_origin).collect();
    let mean_residual =
        dot(&combination, &offsets) + times_power_of_two(plane.level.value(), step(target));
    r.multiply_upper(&mut combination);
    dot(&combination, &combination) + frame.weight * mean_residual * mean_residual
}
