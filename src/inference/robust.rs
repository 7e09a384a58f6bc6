//! Standard errors that hold when the errors differ in variance or are correlated.
//!
//! They come from a *sandwich*: the usual covariance (the bread) on both sides of a sum over the
//! rows (the meat). In the coordinates of `whitening.rs` the bread is the identity. The meat is the
//! Gram matrix of the rows' scores `w e u`: each by itself, or summed over windows or clusters.

use std::collections::HashMap;
use std::hash::Hash;

use super::diagnostics::{Diagnostics, root_weight};
use super::sandwich::Sandwich;
use super::summary::Summary;
use super::whitening::Whitening;
use crate::data::pass::Pass;
use crate::error::{Error, Result};
use crate::kernel::{
    block::Block,
    gram::{add_gram, gram_tiles},
    prefetch::Prefetch,
    threads::Engine,
    tuning::WHITENED_BLOCK_ROWS,
};
use crate::linalg::matrix::{Matrix, add_scaled, scale};

/// A covariance that does not assume errors of equal variance, for [`Diagnostics::summary`].
///
/// The definitions are those of R's `sandwich` package. `n` is the number of rows of positive
/// weight, `k` that of independent coefficients, and `h` a row's leverage.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Covariance {
    /// White's estimator: each row's squared residual stands for its variance.
    Hc0,
    /// HC0 times `n / (n - k)`; Stata's `robust`.
    Hc1,
    /// Squared residuals over `1 - h`. What rests on a row of leverage 1 is undefined.
    Hc2,
    /// Squared residuals over `(1 - h)²`; the usual choice. Rows of leverage 1 are as in `Hc2`.
    Hc3,
    /// For rows in time order whose errors are correlated, with Bartlett's weights, no
    /// prewhitening and no small-sample factor. Rows of weight zero are left out of the series.
    NeweyWest {
        /// The furthest lag that gets any weight.
        lags: usize,
    },
    /// For errors that are correlated within clusters; it holds each row's cluster. With `G` of
    /// them it has the factor `G / (G - 1) · (n - 1) / (n - k)`, and is undefined for one. Tests
    /// and limits have `G - 1` degrees of freedom.
    Clustered(Vec<usize>),
}

impl Covariance {
    /// [`Covariance::Clustered`] from a label of any type for each row.
    pub fn clustered<L: Hash + Eq>(labels: impl IntoIterator<Item = L>) -> Self {
        Self::Clustered(number(labels).0)
    }
}

/// The labels as numbers from 0, and how many there are.
fn number<L: Hash + Eq>(labels: impl IntoIterator<Item = L>) -> (Vec<usize>, usize) {
    let mut numbers = HashMap::new();
    let numbered = labels.into_iter().map(|label| {
        let next = numbers.len();
        *numbers.entry(label).or_insert(next)
    });
    (numbered.collect(), numbers.len())
}

impl Diagnostics<'_> {
    /// The model's [`Summary`] with robust standard errors, tests and confidence limits. Their degrees
    /// of freedom are [`Summary::df_test`].
    ///
    /// # Errors
    /// [`Error::InvalidParameter`] unless there is a cluster for each row, and fewer lags than rows.
    pub fn summary(&self, covariance: Covariance) -> Result<Summary> {
        let (n, df) = (self.fit.frame().rows, self.fit.df_resid() as f64);
        let scores = Whitening::of(self.fit)
            .filter(|_| !self.fit.is_perfect())
            .map(|whitening| Scores {
                diagnostics: self,
                whitening,
            })
            .ok_or("the fit is perfect to within rounding");
        let overlap_error = scores
            .as_ref()
            .map_or(0.0, |it| it.whitening.length_error());
        let (mut df_test, mut blind) = (self.fit.df_resid(), Matrix::default());
        let mut by_leverage = |adjust: fn(f64) -> f64| {
            let scores = scores.as_ref().map_err(|reason| *reason)?;
            blind = scores.rows_of_leverage_one();
            Ok(scores.gram(|row| match 1.0 - self.leverage[row] {
                0.0 => 0.0,
                rest => adjust(rest),
            }))
        };
        let (name, meat, factor) = match covariance {
            Covariance::Hc0 => ("HC0".into(), scores.map(|scores| scores.gram(|_| 1.0)), 1.0),
            Covariance::Hc1 => (
                "HC1".into(),
                scores.map(|scores| scores.gram(|_| 1.0)),
                n as f64 / df,
            ),
            Covariance::Hc2 => ("HC2".into(), by_leverage(|rest| rest.sqrt().recip()), 1.0),
            Covariance::Hc3 => ("HC3".into(), by_leverage(f64::recip), 1.0),
            Covariance::NeweyWest { lags } if lags >= n => {
                return Err(Error::invalid(
                    "lags",
                    lags,
                    format!("fewer than the {n} rows"),
                ));
            }
            Covariance::NeweyWest { lags } => {
                let meat = scores.map(|scores| scores.gram_of_windows(lags + 1));
                (
                    format!("Newey-West to lag {lags}"),
                    meat,
                    1.0 / (lags + 1) as f64,
                )
            }
            Covariance::Clustered(labels) if labels.len() != self.design.rows() => {
                let requirement = format!("{}, one for each row", self.design.rows());
                return Err(Error::invalid(
                    "the number of cluster labels",
                    labels.len(),
                    requirement,
                ));
            }
            Covariance::Clustered(labels) => {
                let (clusters, count) = number(self.design.counted_rows().map(|row| labels[row]));
                df_test = count - 1;
                let meat = if count > 1 {
                    scores.map(|scores| scores.gram_of_clusters(&clusters, count))
                } else {
                    Err("there is only one cluster")
                };
                let factor = count as f64 / (count - 1) as f64 * (n - 1) as f64 / df;
                (
                    format!(
                        "clustered, {count} cluster{}",
                        if count == 1 { "" } else { "s" }
                    ),
                    meat,
                    factor,
                )
            }
        };
        let symmetric = |upper: Matrix| {
            Matrix::from_fn(upper.rows(), upper.cols(), |i, j| {
                factor * upper[(i.min(j), i.max(j))]
            })
        };
        Ok(Summary::new(
            self.fit.clone(),
            Some(Sandwich {
                name,
                meat: meat.map(symmetric),
                df: df_test,
                blind,
                overlap_error,
            }),
        ))
    }
}

struct Scores<'a> {
    diagnostics: &'a Diagnostics<'a>,
    whitening: Whitening<'a>,
}

impl Scores<'_> {
    /// The `w e` of a row.
    fn factor(&self, row: usize) -> f64 {
        let Diagnostics {
            fit,
            design,
            weighted,
            ..
        } = self.diagnostics;
        weighted[row] * root_weight(fit, design, row)
    }

    /// The coordinates of each such row, times its root weight: a unit vector.
    fn rows_of_leverage_one(&self) -> Matrix {
        let Diagnostics {
            fit,
            design,
            leverage,
            ..
        } = self.diagnostics;
        let rows: Vec<usize> = (0..design.rows())
            .filter(|&row| leverage[row] == 1.0)
            .collect();
        let width = self.whitening.dimension();
        let (mut block, mut vectors) = (Block::new(1, width), Matrix::zeros(width, rows.len()));
        for (index, &row) in rows.iter().enumerate() {
            self.whitening
                .load(design, &mut block, row..row + 1, &mut Prefetch::default());
            for (j, entry) in vectors.col_mut(index).iter_mut().enumerate() {
                *entry = block.col(j)[0] * root_weight(fit, design, row);
            }
        }
        vectors
    }

    /// The upper Gram matrix of the scores, each times `adjust(row)`.
    fn gram(&self, adjust: impl Fn(usize) -> f64 + Sync) -> Matrix {
        let (design, width) = (&self.diagnostics.design, self.whitening.dimension());
        let engine = design.engine;
        let pass = Pass {
            block_rows: WHITENED_BLOCK_ROWS,
            cycles_per_row: 2 * self.whitening.cycles_per_row(),
            features: 0..design.features(),
            loops: gram_tiles(engine.arch, width),
            engine,
        };
        design.reduce(
            pass,
            |rows| Block::new(rows, width),
            || Matrix::zeros(width, width),
            |block, gram, rows, upcoming| {
                self.whitening.load(design, block, rows.clone(), upcoming);
                let factors: Vec<f64> = rows.map(|row| self.factor(row) * adjust(row)).collect();
                for j in 0..width {
                    block
                        .col_mut(j)
                        .iter_mut()
                        .zip(&factors)
                        .for_each(|(u, factor)| *u *= factor);
                }
                block.clear_padding();
                add_gram(engine.arch, block, gram, upcoming);
            },
            |mut gram, other| {
                add_scaled(gram.as_mut_slice(), 1.0, other.as_slice());
                gram
            },
        )
    }

    /// Visits the score of every row that counts, in order.
    fn for_each(&self, mut visit: impl FnMut(&[f64])) {
        let (design, width) = (&self.diagnostics.design, self.whitening.dimension());
        let (mut block, mut score) = (Block::new(WHITENED_BLOCK_ROWS, width), vec![0.0; width]);
        for top in (0..design.rows()).step_by(WHITENED_BLOCK_ROWS) {
            let rows = top..design.rows().min(top + WHITENED_BLOCK_ROWS);
            self.whitening
                .load(design, &mut block, rows.clone(), &mut Prefetch::default());
            for row in rows.filter(|&row| design.weight(row) > 0.0) {
                score
                    .iter_mut()
                    .enumerate()
                    .for_each(|(j, u)| *u = block.col(j)[row - top]);
                scale(&mut score, self.factor(row));
                visit(&score);
            }
        }
    }

    /// The Gram matrix of the sums over every window of `length` rows, partial ones too. Two rows
    /// `lag` apart share `length - lag` windows, which are Bartlett's weights.
    fn gram_of_windows(&self, length: usize) -> Matrix {
        let width = self.whitening.dimension();
        let mut gram = RowGram::new(width, self.diagnostics.design.engine);
        let (mut window, mut sum, mut oldest) = (Matrix::zeros(width, length), vec![0.0; width], 0);
        let mut slide = |score: &[f64]| {
            add_scaled(&mut sum, -1.0, window.col(oldest));
            add_scaled(&mut sum, 1.0, score);
            window.col_mut(oldest).copy_from_slice(score);
            oldest = (oldest + 1) % length;
            gram.push(&sum);
        };
        self.for_each(&mut slide);
        let nothing = vec![0.0; width];
        (1..length).for_each(|_| slide(&nothing));
        gram.finish()
    }

    /// The Gram matrix of the sums over clusters. `clusters` has an entry for each row that counts.
    fn gram_of_clusters(&self, clusters: &[usize], count: usize) -> Matrix {
        let width = self.whitening.dimension();
        let (mut sums, mut row) = (Matrix::zeros(width, count), 0);
        self.for_each(|score| {
            add_scaled(sums.col_mut(clusters[row]), 1.0, score);
            row += 1;
        });
        let mut gram = RowGram::new(width, self.diagnostics.design.engine);
        (0..count).for_each(|cluster| gram.push(sums.col(cluster)));
        gram.finish()
    }
}

/// The Gram kernel, fed a row at a time.
struct RowGram {
    block: Block,
    gram: Matrix,
    engine: Engine,
}

impl RowGram {
    fn new(width: usize, engine: Engine) -> Self {
        Self {
            block: Block::new(WHITENED_BLOCK_ROWS, width),
            gram: Matrix::zeros(width, width),
            engine,
        }
    }

    fn push(&mut self, values: &[f64]) {
        let row = self.block.rows();
        self.block.set_rows(row + 1);
        values
            .iter()
            .enumerate()
            .for_each(|(j, &value)| self.block.col_mut(j)[row] = value);
        if row + 1 == WHITENED_BLOCK_ROWS {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.block.clear_padding();
        add_gram(
            self.engine.arch,
            &self.block,
            &mut self.gram,
            &mut Prefetch::default(),
        );
        self.block.set_rows(0);
    }

    fn finish(mut self) -> Matrix {
        self.flush();
        self.gram
    }
}
