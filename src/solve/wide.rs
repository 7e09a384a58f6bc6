//! More features than rows: `O(n²p)` time and `O(np)` memory, on a centred copy of `X`.
//!
//! Independent rows, and ridge, go through [the rows' Gram matrix](dual).
//! Otherwise the centred rows are themselves a factor, and take the route of any other.

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, s};

use super::centring::Centring;
use super::dual::{self, Rows};
use super::{Problem, Solution, Solver, ill_conditioned, solve_factor};
use crate::design::{Design, Scales};
use crate::error::Result;
use crate::factor::{Factor, Frame};
use crate::kernel::{Affine, Engine, Values};
use crate::matrix::{Matrix, largest};
use crate::scaling::{is_safe, log_product, scale_for};

/// Columns centred together: runs of two pages from each row, which the hardware prefetches well.
const CENTRED_TOGETHER: usize = 1024;
/// The rough cost of centring one value.
const CYCLES_PER_CELL: usize = 4;

/// A checked wide design, about to be centred.
pub(crate) struct Workspace {
    frame: Frame,
    /// The rows of positive weight, and the scaled square roots of those weights.
    rows: Vec<usize>,
    roots: Vec<f64>,
    y: Array2<f64>,
    engine: Engine,
}

impl Workspace {
    /// Finds every fault of the input, while the input is still whole.
    pub fn checked(design: &Design<'_>, problem: &Problem) -> Result<Self> {
        let scales = design.check_values()?;
        if problem.solver == Solver::Cholesky && problem.ridge == 0.0 {
            return Err(ill_conditioned(f64::INFINITY));
        }
        Ok(Self::new(design, problem, scales))
    }

    fn new(design: &Design<'_>, problem: &Problem, scales: Scales) -> Self {
        let rows: Vec<usize> = design.counted_rows().collect();
        let roots: Vec<f64> = rows
            .iter()
            .map(|&row| design.weight(row).sqrt() * scales.root)
            .collect();
        let frame = Frame {
            maps: scales
                .columns
                .iter()
                .map(|&scale| Affine { scale, origin: 0.0 })
                .collect(),
            root_scale: scales.root,
            weight: roots.iter().map(|root| root * root).sum(),
            heaviest: largest(roots.iter().copied()).powi(2),
            rows: rows.len(),
            log_weight: 2.0 * log_product(&roots).1,
            ..Frame::empty(
                problem.fit_intercept,
                design.features(),
                design.columns(),
                design.x().epsilon(),
            )
        };
        let y = Array2::from_shape_fn((rows.len(), design.y().shape().1), |(i, j)| {
            design.y().get(rows[i], j)
        });
        Self {
            frame,
            rows,
            roots,
            y,
            engine: design.engine,
        }
    }

    /// Solves on a copy of the design's features.
    pub fn solve_on_copy(design: &Design<'_>, problem: &Problem) -> Result<Solution> {
        let root = scale_for(design.heaviest_weight()?.sqrt());
        let mut this = Self::new(
            design,
            problem,
            Scales {
                root,
                columns: vec![1.0; design.columns()],
            },
        );
        let shape = (this.rows.len(), design.features());
        let cells = design.engine.zeros(shape.0 * shape.1);
        let mut copy = Array2::from_shape_vec(shape, cells).expect("a cell for each");
        // Bad or extreme values show in the norms, so ordinary input is read only once.
        let mut norms = this.centre(copy.view_mut(), Some(design.x()));
        let root_weight = this.frame.weight.sqrt();
        let is_ordinary =
            |(j, &norm): (usize, &f64)| is_safe(this.frame.raw_norm(j, norm) / root_weight);
        if problem.solver == Solver::Cholesky
            || shape.0 < design.rows()
            || !norms.iter().enumerate().all(is_ordinary)
        {
            this = Self::checked(design, problem)?;
            norms = this.centre(copy.view_mut(), Some(design.x()));
        }
        match this.solve_dual(copy.view(), Some(design), &norms, problem)? {
            Some(solution) => Ok(solution),
            None => {
                let factor = this.into_factor(copy.view());
                drop(copy);
                solve_factor(factor, Some(design), problem, design.engine)
            }
        }
    }

    /// Solves in the memory of `x`.
    pub fn solve_in_place(
        mut self,
        mut x: ArrayViewMut2<'_, f64>,
        problem: &Problem,
    ) -> Result<Solution> {
        for (to, &from) in self
            .rows
            .iter()
            .enumerate()
            .filter(|&(to, &from)| to != from)
        {
            let (mut to, from) = x.multi_slice_mut((s![to, ..], s![from, ..]));
            to.assign(&from);
        }
        let mut x = x.slice_move(s![..self.rows.len(), ..]);
        let norms = self.centre(x.view_mut(), None);
        match self.solve_dual(x.view(), None, &norms, problem)? {
            Some(solution) => Ok(solution),
            None => {
                let engine = self.engine;
                solve_factor(self.into_factor(x.view()), None, problem, engine)
            }
        }
    }

    /// Scales, centres and weights `y` and `x`, which is first filled from `source` if there is
    /// one. Returns the norms of the columns.
    fn centre(&mut self, mut x: ArrayViewMut2<'_, f64>, source: Option<&Values<'_>>) -> Vec<f64> {
        let Frame {
            maps,
            shifts,
            features,
            is_centred,
            weight,
            ..
        } = &mut self.frame;
        let centring = Centring {
            roots: &self.roots,
            weight: *weight,
            is_centred: *is_centred,
            engine: self.engine,
        };
        let mut norms = vec![0.0; maps.len()];
        let ((x_maps, y_maps), (x_shifts, y_shifts)) =
            (maps.split_at_mut(*features), shifts.split_at_mut(*features));
        let (x_norms, y_norms) = norms.split_at_mut(*features);
        centring.apply(self.y.view_mut(), y_maps, y_shifts, y_norms);

        let cycles = CYCLES_PER_CELL * x.len();
        let chunks = x
            .axis_chunks_iter_mut(Axis(1), CENTRED_TOGETHER)
            .zip(x_maps.chunks_mut(CENTRED_TOGETHER))
            .zip(
                x_shifts
                    .chunks_mut(CENTRED_TOGETHER)
                    .zip(x_norms.chunks_mut(CENTRED_TOGETHER)),
            )
            .enumerate();
        self.engine.for_each(
            cycles,
            chunks,
            || (),
            |(), (index, ((mut chunk, maps), (shifts, norms)))| {
                if let Some(source) = source {
                    let left = index * CENTRED_TOGETHER;
                    let source = source.slice(0..source.shape().0, left..left + maps.len());
                    for (mut row, &from) in chunk.rows_mut().into_iter().zip(&self.rows) {
                        let row = row.as_slice_mut().expect("the copy is row-major");
                        source.zip_row(from, row, |cell, value| *cell = value);
                    }
                }
                centring.apply(chunk, maps, shifts, norms);
            },
        );
        norms
    }

    fn into_factor(self, x: ArrayView2<'_, f64>) -> Factor {
        let cell = |i, j| {
            if j < x.ncols() {
                x[(i, j)]
            } else {
                self.y[(i, j - x.ncols())]
            }
        };
        Factor {
            r: Matrix::from_fn(x.nrows(), self.frame.maps.len(), cell),
            frame: self.frame,
        }
    }

    /// The solution through the rows' Gram matrix, where that is sound.
    fn solve_dual(
        &self,
        x: ArrayView2<'_, f64>,
        original: Option<&Design<'_>>,
        norms: &[f64],
        problem: &Problem,
    ) -> Result<Option<Solution>> {
        let rows = Rows {
            x: x.reborrow(),
            y: self.y.view().reborrow(),
            roots: &self.roots,
            frame: &self.frame,
            norms,
        };
        dual::solve(rows, original, problem, self.engine)
    }
}
