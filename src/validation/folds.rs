//! Scores each of k folds against the fit of the others.
//!
//! Each fold is factored once. The fit of the others is then a merge of their factors, so more
//! folds or penalties need no more passes over the rows.

use std::convert::identity;
use std::ops::Range;

use ndarray::Array1;

use crate::data::{design::Design, linear::Linear};
use crate::error::{Error, Quantity, Result};
use crate::factor::{moments::Moments, triangle::Factor};
use crate::kernel::double::Double;
use crate::linalg::{
    matrix::{dot, norm},
    memory::room_for_output,
    scaling::{exponent, times_power_of_two},
};
use crate::model::{
    score::{ScoreSquares, score_and_error},
    settings::Params,
};
use crate::solve::{
    chunk::{RowAdder, mergeable_factor},
    solution::Solution,
};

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
    let (missing, rows) = (design.missing(), design.rows() - design.missing().len());
    if rows == 0 {
        return Err(Error::AllMissing {
            rows: missing.len(),
        });
    }
    if !(2..=rows).contains(&folds) {
        return Err(Error::invalid(
            "folds",
            folds,
            format!("from 2 to the number of rows, {rows}"),
        ));
    }
    // The first folds take the rows that are left over.
    let among_kept = |fold: usize| fold * (rows / folds) + fold.min(rows % folds);
    let kept_above: Vec<usize> = missing
        .iter()
        .enumerate()
        .map(|(index, row)| row - index)
        .collect();
    let start = |fold: usize| {
        among_kept(fold) + kept_above.partition_point(|&kept| kept <= among_kept(fold))
    };
    room_for_output::<f64>((folds, 2))?;
    let blank = Scored {
        scores: Array1::from_elem(folds, f64::NAN),
        errors: Array1::from_elem(folds, f64::NAN),
    };
    let mut search = Search {
        design,
        candidates,
        start: &start,
        results: vec![blank; candidates.len()],
    };

    let outcome = if rows - among_kept(1) < design.features() {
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
        let mut adder = RowAdder::new(design, problem);
        factors.and_then(|factors| search.descend(0..folds, &factors, &adder.empty(), &mut adder))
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
) -> Result<Linear> {
    let weight = |row| {
        if rows.contains(&row) {
            0.0
        } else {
            design.weight(row)
        }
    };
    let solution = params.solve(&design.reweighted((0..design.rows()).map(weight).collect()))?;
    Ok(solution.in_user_units(&solution.estimates[0], identity)?.0)
}

struct Search<'a> {
    design: &'a Design<'a>,
    candidates: &'a [Params],
    start: &'a dyn Fn(usize) -> usize,
    results: Vec<Scored>,
}

impl<'a> Search<'a> {
    fn range(&self, fold: usize) -> Range<usize> {
        (self.start)(fold)..(self.start)(fold + 1)
    }

    fn rows_of(&self, fold: usize) -> Design<'a> {
        self.design.slice(self.range(fold), self.design.engine)
    }

    fn record(&mut self, candidate: usize, fold: usize, (score, error): (f64, f64)) {
        self.results[candidate].scores[fold] = score;
        self.results[candidate].errors[fold] = error;
    }

    /// Whether a fold has a row of positive weight. One that has none keeps its NaN.
    fn counts(&self, fold: usize) -> bool {
        self.rows_of(fold).counted_rows().next().is_some()
    }

    fn refit(&mut self, fold: usize) -> Result<()> {
        if !self.counts(fold) {
            return Ok(());
        }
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
        adder: &mut RowAdder<'_>,
    ) -> Result<()> {
        if folds.len() == 1 {
            return match factors.get(folds.start) {
                _ if !self.counts(folds.start) => Ok(()),
                _ if outside.frame.rows == 0 => Err(Error::ZeroTotalWeight),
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
                    .for_each(|fold| adder.merger.merge(&mut outside, fold)),
                None => {
                    let rows = (self.start)(other.start)..(self.start)(other.end);
                    adder.add(&mut outside, rows)?;
                }
            }
            self.descend(inside, factors, &outside, adder)?;
        }
        Ok(())
    }

    fn score_rows(&mut self, fold: usize, training: &Factor) -> Result<()> {
        for (index, params) in self.candidates.iter().enumerate() {
            let solution = params.solve_factor(training.clone(), self.design.engine)?;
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
        let rows = self.rows_of(fold);
        let (spread, mean) = if frame.is_centred {
            (norm(held_out.r.col(target)), frame.mean(target))
        } else {
            // A score is centred even where the factor is not.
            let Moments {
                frame: own, norms, ..
            } = Moments::of(&rows.targets_alone(), true)?;
            let step = frame.exponent(target) - own.exponent(0);
            let of_root = exponent(frame.root_scale) - exponent(own.root_scale);
            (
                times_power_of_two(norms[0], step + of_root),
                times_power_of_two(own.mean(0), step),
            )
        };
        for (index, params) in self.candidates.iter().enumerate() {
            let solution = params.solve_factor(training.clone(), self.design.engine)?;
            let rss = residual_squares(held_out, &solution);
            if !rss.is_finite() {
                return Err(Error::Overflow {
                    quantity: Quantity::Score,
                });
            }
            let error = times_power_of_two((rss / frame.weight).sqrt(), -frame.exponent(target));
            let score = ScoreSquares {
                residual: rss,
                total: spread * spread,
                of_mean: frame.weight * mean * mean,
            }
            .score(&rows);
            self.record(index, fold, (score, error));
        }
        Ok(())
    }
}

/// The squared residuals of a solution on the rows behind `factor`, in the factor's units: those
/// about their mean, and those of the mean.
fn residual_squares(Factor { frame, r, .. }: &Factor, solution: &Solution) -> f64 {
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
