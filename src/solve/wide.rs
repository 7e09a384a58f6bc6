//! More features than rows: `O(n²p)` time and `O(np)` memory, on a centred copy of `X`.
//!
//! With independent rows the least-norm slopes are `Xᵀ (XXᵀ)⁻¹ y`, through the same Gram kernel.
//! Otherwise the centred rows are themselves a factor, and take the route of any other.

use ndarray::{Array2, ArrayView1, ArrayView2, ArrayViewMut1, ArrayViewMut2, Axis, s};

use super::rank::ESTIMATE_MARGIN;
use super::spectrum::Spectrum;
use super::{Estimate, MAX_CHOLESKY_CONDITION, Problem, Solution, Solver, solve_factor};
use crate::design::{Design, Scales};
use crate::error::{Error, Result};
use crate::factor::{Factor, Frame, Moments};
use crate::kernel::{Affine, Engine, Plane, Values, vectorized};
use crate::lapack;
use crate::matrix::{Matrix, add_scaled, largest, norm};
use crate::memory::zeros;
use crate::predictor::Predictor;
use crate::scaling::{is_safe, log_product, scale_for};

/// Columns centred together: a few hundred rows of them fit the second cache.
const CENTRED_TOGETHER: usize = 256;
/// The rough cost of centring one value.
const CYCLES_PER_CELL: usize = 4;

/// Up to this condition number of `XXᵀ`, one solve leaves twelve digits or more.
const MAX_UNREFINED_CONDITION: f64 = 1e2;
/// The slopes err by at most this times the condition number of `XXᵀ`, or its root once refined.
const DUAL_ERROR: f64 = 32.0 * f64::EPSILON;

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
        let scales = design.safe_scales(&(0..design.columns()).collect::<Vec<_>>())?;
        if problem.solver == Solver::Cholesky {
            return Err(Error::IllConditioned {
                condition_number: f64::INFINITY,
            });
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
            is_centred: problem.fit_intercept,
            features: design.features(),
            epsilon: design.x().epsilon(),
            maps: scales
                .columns
                .iter()
                .map(|&scale| Affine { scale, origin: 0.0 })
                .collect(),
            shifts: vec![0.0; design.columns()],
            root_scale: scales.root,
            weight: norm(&roots).powi(2),
            rows: rows.len(),
            log_weight: 2.0 * log_product(&roots).1,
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
        let mut copy =
            Array2::from_shape_vec(shape, zeros(shape.0 * shape.1)).expect("a cell for each");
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
        match this.solve_dual(copy.view(), &norms, problem)? {
            Some(solution) => Ok(solution),
            None => {
                let factor = this.into_factor(copy.view());
                drop(copy);
                solve_factor(factor, Some(design), problem)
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
        match self.solve_dual(x.view(), &norms, problem)? {
            Some(solution) => Ok(solution),
            None => solve_factor(self.into_factor(x.view()), None, problem),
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

    /// The solution from `XXᵀ`, or `None` unless the rows are clearly independent.
    fn solve_dual(
        &self,
        x: ArrayView2<'_, f64>,
        norms: &[f64],
        problem: &Problem,
    ) -> Result<Option<Solution>> {
        let frame = &self.frame;
        let is_rescaled = frame.maps[..frame.features]
            .iter()
            .any(|map| map.scale != 1.0);
        if problem.solver == Solver::Qr || is_rescaled || frame.max_rank() == 0 {
            return Ok(None);
        }
        // The norm to minimise is `Σ slope² / freedom`; a constant feature has no freedom.
        let varying = frame.varying_features(norms);
        let mut freedoms = vec![0.0; frame.features];
        for &j in &varying {
            freedoms[j] = if problem.is_normalized() {
                norms[j].powi(-2)
            } else {
                1.0
            };
        }
        if varying.len() < frame.max_rank() {
            return Ok(None);
        }

        let transposed = Values::F64(x.t());
        let weights = freedoms
            .iter()
            .any(|&freedom| freedom != 1.0)
            .then(|| Values::F64(ArrayView1::from(&freedoms).insert_axis(Axis(1))));
        let dual = Design::of_features(transposed, weights, self.engine)?;
        let Moments {
            frame: dual_frame,
            mut products,
            norms: row_norms,
        } = Moments::of(&dual, false)?;
        if dual_frame.root_scale != 1.0 || dual_frame.maps.iter().any(|map| map.scale != 1.0) {
            return Ok(None);
        }
        if frame.is_centred {
            // Centred rows are orthogonal to the root weights, and so is y: fill that direction in.
            let filler = norm(&row_norms).powi(2) / (frame.weight * frame.rows as f64);
            for (j, root) in self.roots.iter().enumerate() {
                add_scaled(&mut products.col_mut(j)[..=j], filler * root, &self.roots);
            }
        }
        let row_norms: Vec<f64> = (0..frame.rows).map(|i| products[(i, i)].sqrt()).collect();
        let Some(r) = lapack::cholesky(products) else {
            return Ok(None);
        };
        let spectrum = Spectrum::of(&r, &row_norms);
        let condition = spectrum.condition();
        let least_direction =
            spectrum.smallest * row_norms.iter().copied().fold(f64::INFINITY, f64::min);
        let noise = largest(
            varying
                .iter()
                .map(|&j| frame.noise(j, norms[j]) * freedoms[j].sqrt()),
        );
        if condition > MAX_CHOLESKY_CONDITION || least_direction <= ESTIMATE_MARGIN * noise {
            return Ok(None);
        }

        let dual = Dual {
            x,
            r,
            freedoms,
            condition,
            engine: self.engine,
        };
        let estimates = self
            .y
            .columns()
            .into_iter()
            .zip(frame.features..)
            .map(|(y, target)| dual.estimate(y, target, frame, norms));
        Ok(Some(Solution {
            estimates: estimates.collect(),
            frame: frame.clone(),
            norms: norms.to_vec(),
            rank: frame.max_rank(),
            solver: Solver::Cholesky,
            passes: 1,
            basis: None,
            condition,
        }))
    }
}

struct Centring<'a> {
    roots: &'a [f64],
    weight: f64,
    is_centred: bool,
    engine: Engine,
}

impl Centring<'_> {
    /// Row by row, so that every layout gets the same arithmetic.
    fn apply(
        &self,
        mut columns: ArrayViewMut2<'_, f64>,
        maps: &mut [Affine],
        shifts: &mut [f64],
        norms: &mut [f64],
    ) {
        let (width, mut spare) = (maps.len(), Vec::new());
        let scales: Vec<f64> = maps.iter().map(|map| map.scale).collect();
        let mut origins = vec![0.0; width];
        if self.is_centred {
            // The heaviest row is within √n standard deviations of the mean.
            let heaviest =
                (0..self.roots.len()).max_by(|&a, &b| self.roots[a].total_cmp(&self.roots[b]));
            let first = columns.row(heaviest.unwrap_or(0));
            origins = first
                .iter()
                .zip(&scales)
                .map(|(x, scale)| x * scale)
                .collect();
            for (row, root) in columns.rows_mut().into_iter().zip(self.roots) {
                let share = root * root / self.weight;
                self.on_slice(
                    row,
                    &mut spare,
                    #[inline(always)]
                    |row| {
                        for (((shift, x), scale), origin) in
                            shifts.iter_mut().zip(row).zip(&scales).zip(&origins)
                        {
                            *shift += share * (*x * scale - origin);
                        }
                    },
                );
            }
        }
        for (row, &root) in columns.rows_mut().into_iter().zip(self.roots) {
            self.on_slice(
                row,
                &mut spare,
                #[inline(always)]
                |row| {
                    let centres = scales.iter().zip(&origins).zip(&*shifts);
                    for ((x, squares), ((scale, origin), shift)) in
                        row.iter_mut().zip(&mut *norms).zip(centres)
                    {
                        *x = (*x * scale - origin - shift) * root;
                        *squares += *x * *x;
                    }
                },
            );
        }
        norms
            .iter_mut()
            .for_each(|squares| *squares = squares.sqrt());
        maps.iter_mut()
            .zip(origins)
            .for_each(|(map, origin)| map.origin = origin);
    }

    /// Runs a vectorised loop on a row, by way of `spare` if it is not contiguous.
    fn on_slice(
        &self,
        mut row: ArrayViewMut1<'_, f64>,
        spare: &mut Vec<f64>,
        change: impl FnOnce(&mut [f64]),
    ) {
        if let Some(row) = row.as_slice_mut() {
            return vectorized(
                self.engine.arch,
                #[inline(always)]
                || change(row),
            );
        }
        spare.clear();
        spare.extend(&row);
        change(spare);
        row.assign(&ArrayView1::from(&*spare));
    }
}

/// Centred rows with the Cholesky factor of `X diag(freedoms) Xᵀ`.
struct Dual<'a> {
    x: ArrayView2<'a, f64>,
    r: Matrix,
    freedoms: Vec<f64>,
    condition: f64,
    engine: Engine,
}

impl Dual<'_> {
    fn estimate(
        &self,
        y: ArrayView1<'_, f64>,
        target: usize,
        frame: &Frame,
        norms: &[f64],
    ) -> Estimate {
        let mut slopes = self.least_slopes(y.to_vec());
        let is_refined = self.condition > MAX_UNREFINED_CONDITION;
        if is_refined {
            let fitted = Predictor::product(Values::F64(self.x), &slopes, self.engine);
            add_scaled(
                &mut slopes,
                1.0,
                &self.least_slopes(y.iter().zip(fitted).map(|(y, fitted)| y - fitted).collect()),
            );
        }

        // The error is small beside the norm that was minimised; the bound is in scaled units.
        let free = || (0..frame.features).filter(|&j| self.freedoms[j] > 0.0);
        let minimised = free()
            .map(|j| slopes[j].powi(2) / self.freedoms[j])
            .sum::<f64>()
            .sqrt();
        let longest = largest(free().map(|j| norms[j] * self.freedoms[j].sqrt()));
        let plane = Plane::through_mean(frame, target, 0..frame.features, slopes.into_iter());
        let growth = if is_refined {
            self.condition.sqrt()
        } else {
            self.condition
        };
        let error = DUAL_ERROR * growth * minimised * longest;
        let error_bound = if error == 0.0 {
            0.0
        } else {
            error / plane.size(0..frame.features, norms)
        };
        Estimate {
            target,
            plane,
            rss: 0.0,
            error_bound,
            needs_refinement: false,
            refinement_steps: usize::from(is_refined),
        }
    }

    fn least_slopes(&self, mut y: Vec<f64>) -> Vec<f64> {
        self.r.solve_upper_transposed(&mut y);
        self.r.solve_upper(&mut y);
        let mut slopes = Predictor::product(Values::F64(self.x.t()), &y, self.engine);
        slopes
            .iter_mut()
            .zip(&self.freedoms)
            .for_each(|(slope, freedom)| *slope *= freedom);
        slopes
    }
}
