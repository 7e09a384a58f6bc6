//! A wide problem through the Gram matrix of its rows.
//!
//! The slopes that minimise `Σ slope² / freedom` are `F Xᵀ a`, where `F` holds the freedoms and
//! `X F Xᵀ a = y`. Ridge adds the identity to that matrix, and `a` is then the residual.

use ndarray::ArrayView1;

use super::centred::Centred;
use super::dual_ridge::DualRidge;
use crate::data::{design::Design, linear::Linear};
use crate::error::{Error, Result};
use crate::factor::{
    moments::Moments,
    triangle::{Factor, Route},
};
use crate::kernel::{append_rows::append_rows, residual::Plane, values::Values};
use crate::linalg::{
    lapack,
    matrix::{Matrix, add_scaled, dot, largest, norm},
};
use crate::solve::{
    deficient::rank::ESTIMATE_MARGIN,
    estimate::Estimate,
    penalty::ridge::{Ridge, with_diagonal},
    problem::{MAX_CHOLESKY_CONDITION, Problem, Solver, ill_conditioned},
    solution::Answer,
    spectrum::Spectrum,
};

/// Up to this condition number of `X F Xᵀ`, one solve leaves twelve digits or more.
const MAX_UNREFINED_CONDITION: f64 = 1e2;
/// The slopes err by at most this times that condition number, or its root once refined.
const DUAL_ERROR: f64 = 32.0 * f64::EPSILON;

/// Ridge is refused where it would leave an error above this share of the target.
const MAX_RIDGE_ERROR: f64 = 1e-6;
/// Up to this many features, ridge on nearly dependent rows can afford a triangle of the features,
/// 32 MiB, and with it refinement in double-double.
const MAX_PRIMAL_FEATURES: usize = 2048;

struct Dual<'a> {
    rows: &'a Centred<'a>,
    freedoms: Vec<f64>,
    is_ridge: bool,
}

/// The factor of the rows' Gram matrix.
struct Triangle {
    r: Matrix,
    condition: f64,
    /// Its least singular value, or less.
    least: f64,
    route: Route,
}

/// Solves where the rows are clearly independent, and ridge wherever it has no other way;
/// otherwise `None`. Ridge refines from the `original` rows, which it never overwrites.
pub(crate) fn solve(
    rows: &Centred<'_>,
    original: Option<&Design<'_>>,
    problem: &Problem,
) -> Result<Option<Answer>> {
    let Centred { frame, norms, .. } = rows;
    let (varying, is_ridge) = (frame.varying_features(norms), problem.penalty.shrinks());
    let is_rescaled = frame.maps[..frame.features]
        .iter()
        .any(|map| map.scale != 1.0);
    let is_unsuited = problem.solver == Solver::Qr
        || is_rescaled
        || !(1..=varying.len()).contains(&frame.max_rank());
    if problem.penalty.selects() || is_unsuited && !is_ridge {
        return Ok(None);
    }
    let ridge = Ridge::new(problem, frame, norms)?;
    let mut freedoms = vec![0.0; frame.features];
    for &j in &varying {
        freedoms[j] = if is_ridge {
            ridge.root(j).powi(-2)
        } else if problem.is_normalized() {
            norms[j].powi(-2)
        } else {
            1.0
        };
    }
    let noise = largest(
        varying
            .iter()
            .map(|&j| frame.noise(j, norms[j]) * freedoms[j].sqrt()),
    );

    let dual = Dual {
        rows,
        freedoms,
        is_ridge,
    };
    let is_only_way = is_ridge && frame.features > MAX_PRIMAL_FEATURES;
    let triangle = match dual.factor(problem.solver, is_only_way) {
        Some(triangle) if is_ridge || triangle.least > ESTIMATE_MARGIN * noise => triangle,
        None if is_only_way => {
            let requirement = "within about a hundred orders of magnitude of the squares of x, with thousands of columns and fewer rows";
            return Err(Error::invalid("ridge", problem.penalty.ridge, requirement));
        }
        _ => return Ok(None),
    };
    if problem.solver == Solver::Cholesky && triangle.route != Route::Cholesky {
        return Err(ill_conditioned(triangle.condition));
    }
    let refined = original.filter(|_| is_ridge && triangle.condition > MAX_UNREFINED_CONDITION);
    let estimate = |(y, target)| {
        let Some(design) = refined else {
            return Ok(dual.estimate(&triangle, y, target));
        };
        let (freedoms, r) = (&dual.freedoms, &triangle.r);
        let estimate = DualRidge {
            design,
            frame,
            norms,
            freedoms,
            r,
        }
        .estimate(target);
        let size = estimate.plane.size(0..frame.features, norms);
        if estimate.error_bound * size > MAX_RIDGE_ERROR * norms[target] {
            let requirement = "0, or over about 1e-22 times the squares of x, with thousands of columns and rows that are nearly dependent";
            return Err(Error::invalid("ridge", problem.penalty.ridge, requirement));
        }
        Ok(estimate)
    };
    let targets = rows.y.columns().into_iter().zip(frame.features..);
    Ok(Some(Answer {
        estimates: targets.map(estimate).collect::<Result<_>>()?,
        rank: varying.len().min(frame.max_rank() + ridge.rows()),
        route: triangle.route,
        condition: triangle.condition,
        basis: None,
    }))
}

impl Dual<'_> {
    /// By Cholesky where that is well conditioned, and elsewhere by QR if ridge has no other
    /// way. `None` if the products are out of range, or if there is no such way.
    fn factor(&self, solver: Solver, is_only_way: bool) -> Option<Triangle> {
        let (Centred { roots, frame, .. }, x) = (self.rows, self.rows.x());
        let is_weighted = self.freedoms.iter().any(|&freedom| freedom != 1.0);
        let weights = is_weighted.then(|| Values::column(&self.freedoms));
        let design = Design::of_features(Values::from(x.t()), weights, self.rows.engine).ok()?;
        let moments = match Moments::of(&design, false) {
            // No feature varies, so the identity is all there is.
            Err(Error::ZeroTotalWeight) => {
                return Some(Triangle::new(
                    Matrix::from_fn(frame.rows, frame.rows, |i, j| f64::from(i == j)),
                    Route::Cholesky,
                ));
            }
            moments => moments
                .ok()
                .filter(|moments| moments.frame.is_in_user_units())?,
        };

        // Centred rows are orthogonal to the root weights, and so is y: fill that direction in.
        let filler = if frame.is_centred {
            norm(&moments.norms) / (frame.weight * frame.rows as f64).sqrt()
        } else {
            0.0
        };
        let mut filler = Matrix::from_fn(1, frame.rows, |_, i| filler * roots[i]);
        let mut products = moments.products;
        for (j, &entry) in filler.as_slice().iter().enumerate() {
            add_scaled(&mut products.col_mut(j)[..=j], entry, filler.as_slice());
            products[(j, j)] += f64::from(self.is_ridge);
        }
        let by_cholesky = (solver != Solver::Qr)
            .then(|| lapack::cholesky(products))
            .flatten();
        let by_cholesky = by_cholesky.map(|r| Triangle::new(r, Route::Cholesky));
        by_cholesky
            .filter(|triangle| triangle.condition <= MAX_CHOLESKY_CONDITION)
            .or_else(|| {
                is_only_way.then(|| {
                    let mut r = with_diagonal(
                        Factor::by_qr(&design, moments.frame).r,
                        &vec![1.0; frame.rows],
                        self.rows.engine,
                    );
                    append_rows(self.rows.engine.arch, &mut r, &mut filler, 1);
                    Triangle::new(r, Route::Qr)
                })
            })
    }

    fn estimate(&self, triangle: &Triangle, y: ArrayView1<'_, f64>, target: usize) -> Estimate {
        let (Centred { frame, norms, .. }, condition) = (self.rows, triangle.condition);
        let (mut slopes, residuals) = self.least_slopes(&triangle.r, y.to_vec());
        let is_refined = condition > MAX_UNREFINED_CONDITION;
        if is_refined {
            let fitted = Linear::product(self.rows.x().into(), &slopes, self.rows.engine);
            let missing = y.iter().zip(fitted).map(|(y, fitted)| y - fitted);
            add_scaled(
                &mut slopes,
                1.0,
                &self.least_slopes(&triangle.r, missing.collect()).0,
            );
        }

        // The error is small beside the norm that was minimised; the bound is in scaled units.
        let free = || (0..frame.features).filter(|&j| self.freedoms[j] > 0.0);
        let rss = dot(&residuals, &residuals);
        let minimised = free()
            .map(|j| slopes[j].powi(2) / self.freedoms[j])
            .sum::<f64>()
            .sqrt();
        let longest = largest(free().map(|j| norms[j] * self.freedoms[j].sqrt()));
        let plane = Plane::through_mean(frame, target, 0..frame.features, slopes.into_iter());
        let growth = if is_refined {
            condition.sqrt()
        } else {
            condition
        };
        let error =
            DUAL_ERROR * longest * (growth * minimised + condition * rss.sqrt() * longest.min(1.0));
        let error_bound = if error == 0.0 {
            0.0
        } else {
            error / plane.size(0..frame.features, norms)
        };
        Estimate {
            target,
            plane,
            rss,
            error_bound,
            needs_refinement: false,
            refinement_steps: is_refined.into(),
        }
    }

    /// The slopes and the residuals for the target `y`.
    fn least_slopes(&self, r: &Matrix, mut y: Vec<f64>) -> (Vec<f64>, Vec<f64>) {
        r.solve_upper_transposed(&mut y);
        r.solve_upper(&mut y);
        let mut slopes =
            Linear::product(self.rows.x().reversed_axes().into(), &y, self.rows.engine);
        slopes
            .iter_mut()
            .zip(&self.freedoms)
            .for_each(|(slope, freedom)| *slope *= freedom);
        if !self.is_ridge {
            y.fill(0.0);
        }
        (slopes, y)
    }
}

impl Triangle {
    fn new(r: Matrix, route: Route) -> Self {
        let norms = r.column_norms();
        let spectrum = Spectrum::of(&r, &norms);
        let least = spectrum.smallest * norms.into_iter().fold(f64::INFINITY, f64::min);
        Self {
            r,
            condition: spectrum.condition(),
            least,
            route,
        }
    }
}
