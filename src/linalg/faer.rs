//! The factorisations of `lapack.rs`, from faer: pure Rust, with nothing to link.
//!
//! All run on the caller's thread, so there is nothing to lock.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt;
use faer::linalg::householder::make_householder_in_place;
use faer::linalg::qr::col_pivoting;
use faer::linalg::svd::{self, ComputeSvdVectors};
use faer::{ColMut, Mat, MatMut, Par};

use super::arch::{Arch, vectorized};
use super::matrix::{Matrix, add_scaled, dot};
use crate::error::{Error, Result};

/// A QR block of this many cells stays in the second cache...
pub(crate) const UNTHREADED_CELLS: usize = 32_768;
/// ...and has more new rows than old up to this many columns.
pub(crate) const UNTHREADED_COLUMNS: usize = 127;

/// Columns of a wide matrix that are folded into a square one at once, for each of its rows.
const FOLDED_PER_ROW: usize = 4;

fn view(a: &mut Matrix) -> MatMut<'_, f64> {
    let (rows, cols) = (a.rows(), a.cols());
    MatMut::from_column_major_slice_mut(a.as_mut_slice(), rows, cols)
}

/// The upper triangle `R` with `RᵀR = a`, or `None` if `a` is not positive definite.
/// Only the upper triangle of `a` is read.
pub(crate) fn cholesky(mut a: Matrix) -> Option<Matrix> {
    let mut scratch = MemBuffer::new(llt::factor::cholesky_in_place_scratch::<f64>(
        a.cols(),
        Par::Seq,
        Default::default(),
    ));
    let lower = view(&mut a).transpose_mut();
    llt::factor::cholesky_in_place(
        lower,
        Default::default(),
        Par::Seq,
        MemStack::new(&mut scratch),
        Default::default(),
    )
    .ok()?;
    a.clear_below_diagonal();
    Some(a)
}

/// The columns of a positive semidefinite matrix that pivoting takes while a pivot exceeds
/// `tolerance`. faer's pivoted Cholesky takes no tolerance; QR has pivots of the same size.
pub(crate) fn cholesky_pivots(a: Matrix, tolerance: f64) -> Vec<usize> {
    let mut a = Matrix::from_fn(a.rows(), a.cols(), |i, j| a[(i.min(j), i.max(j))]);
    let mut pivots = pivoted_qr(&mut a);
    pivots.truncate(
        (0..a.cols())
            .take_while(|&j| a[(j, j)].abs() > tolerance)
            .count(),
    );
    pivots
}

/// Overwrites `a` with the `R` of its QR factorisation.
///
/// faer's own driver skips a column whose remainder is small, which would take the rank out of the
/// rank rule's hands. So its reflections are applied here.
pub(crate) fn triangularize(a: &mut Matrix) {
    let (rows, steps) = (a.rows(), a.rows().min(a.cols()));
    let arch = Arch::best();
    for j in 0..steps {
        let (own, later) = a.as_mut_slice()[j * rows..].split_at_mut(rows);
        let (head, tail) = own[j..].split_at_mut(1);
        let inverse = make_householder_in_place(&mut head[0], ColMut::from_slice_mut(tail))
            .tau
            .recip();
        vectorized(
            arch,
            #[inline(always)]
            || {
                for column in later.chunks_exact_mut(rows) {
                    let (top, below) = column[j..].split_at_mut(1);
                    let along = (top[0] + dot(tail, below)) * inverse;
                    top[0] -= along;
                    add_scaled(below, -along, tail);
                }
            },
        );
    }
    a.clear_below_diagonal();
}

/// The columns of `a` in the order in which a pivoted QR factorisation takes them.
pub(crate) fn qr_pivots(mut a: Matrix) -> Vec<usize> {
    pivoted_qr(&mut a)
}

fn pivoted_qr(a: &mut Matrix) -> Vec<usize> {
    let (rows, cols) = (a.rows(), a.cols());
    let mut pivots: Vec<usize> = (0..cols).collect();
    if rows > 0 && cols > 0 {
        let (mut inverse, mut reflections) = (pivots.clone(), Mat::zeros(1, rows.min(cols)));
        let room = col_pivoting::factor::qr_in_place_scratch::<usize, f64>(
            rows,
            cols,
            1,
            Par::Seq,
            Default::default(),
        );
        let mut scratch = MemBuffer::new(room);
        let stack = MemStack::new(&mut scratch);
        col_pivoting::factor::qr_in_place(
            view(a),
            reflections.as_mut(),
            &mut pivots,
            &mut inverse,
            Par::Seq,
            stack,
            Default::default(),
        );
    }
    pivots
}

pub(crate) fn singular_values(a: Matrix) -> Result<Vec<f64>> {
    let mut a = if a.cols() > a.rows() { fold(&a) } else { a };
    if a.as_slice().is_empty() {
        return Ok(Vec::new());
    }
    let (mut values, no) = (Diag::zeros(a.cols()), ComputeSvdVectors::No);
    let mut scratch = MemBuffer::new(svd::svd_scratch::<f64>(
        a.rows(),
        a.cols(),
        no,
        no,
        Par::Seq,
        Default::default(),
    ));
    svd::svd(
        view(&mut a).as_ref(),
        values.as_mut(),
        None,
        None,
        Par::Seq,
        MemStack::new(&mut scratch),
        Default::default(),
    )
    .map_err(|_| Error::Factorization {
        step: "singular value decomposition",
    })?;
    Ok(values.column_vector().iter().copied().collect())
}

/// A square matrix with the singular values of a wide one, which faer would copy twice over.
fn fold(wide: &Matrix) -> Matrix {
    let side = wide.rows();
    let mut square = Matrix::zeros(side, side);
    let together = (FOLDED_PER_ROW * side).max(1);
    for left in (0..wide.cols()).step_by(together) {
        let rows = side + together.min(wide.cols() - left);
        let mut stack = Matrix::from_fn(rows, side, |i, j| {
            if i < side {
                square[(i, j)]
            } else {
                wide[(j, left + i - side)]
            }
        });
        triangularize(&mut stack);
        square = stack.crop((0, 0), (side, side));
    }
    square
}
