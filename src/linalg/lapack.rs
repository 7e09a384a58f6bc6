//! The factorisations, from LAPACK. No other file names ndarray-linalg.

use std::ffi::c_char;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ndarray_linalg::{Lapack, MatrixLayout, UPLO};

use super::matrix::Matrix;
use crate::error::{Error, Result};

/// OpenBLAS starts threads for a rank-one update of more cells than this...
pub(crate) const UNTHREADED_CELLS: usize = 8192;
/// ...and for a Cholesky factorisation of more columns than this.
pub(crate) const UNTHREADED_COLUMNS: usize = 63;

/// Up to this size the unblocked Cholesky factorisation takes under a millisecond. It wakes none of
/// OpenBLAS's threads, which would spin beside ours for a hundred times as long.
const MAX_UNBLOCKED_COLUMNS: usize = 256;

/// OpenBLAS has a fixed table of buffers, one a caller and no fewer than 50, and may crash when
/// it runs out. This many unthreaded calls run at once.
const CONCURRENT_CALLS: usize = 32;

/// Waits until LAPACK may work on `a`.
///
/// Threaded OpenBLAS calls crawl or crash when they overlap, so they run one at a time. The guard
/// never outlives a function of this file, so it is never held across a call into rayon.
fn admit(a: &Matrix) -> MutexGuard<'static, ()> {
    static THREADED: Mutex<()> = Mutex::new(());
    static UNTHREADED: [Mutex<()>; CONCURRENT_CALLS] = [const { Mutex::new(()) }; CONCURRENT_CALLS];
    static CALLERS: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static SLOT: usize = CALLERS.fetch_add(1, Ordering::Relaxed) % CONCURRENT_CALLS);

    let is_small = a.cols() <= UNTHREADED_COLUMNS && a.rows() * a.cols() <= UNTHREADED_CELLS;
    let lock = if is_small {
        &UNTHREADED[SLOT.with(|slot| *slot)]
    } else {
        &THREADED
    };
    lock.lock().unwrap_or_else(PoisonError::into_inner)
}

fn int(size: usize) -> i32 {
    i32::try_from(size).expect("the size limit keeps every dimension within LAPACK's integers")
}

/// The layout of `a`, or `None` if it is empty: LAPACK crashes on those.
fn layout(a: &Matrix) -> Option<MatrixLayout> {
    (!a.as_slice().is_empty()).then(|| MatrixLayout::F {
        col: int(a.cols()),
        lda: int(a.rows()),
    })
}

/// The upper triangle `R` with `RᵀR = a`, or `None` if `a` is not positive definite.
/// Only the upper triangle of `a` is read.
pub(crate) fn cholesky(mut a: Matrix) -> Option<Matrix> {
    assert_eq!(a.rows(), a.cols());
    if (UNTHREADED_COLUMNS + 1..=MAX_UNBLOCKED_COLUMNS).contains(&a.cols()) {
        let (n, mut info) = (int(a.cols()), 0);
        let _turn = admit(&a);
        // SAFETY: `a` is n x n.
        unsafe {
            lapack_sys::dpotf2_(
                &(b'U' as c_char),
                &n,
                a.as_mut_slice().as_mut_ptr(),
                &n,
                &mut info,
            )
        };
        (info == 0).then_some(())?;
    } else if let Some(layout) = layout(&a) {
        let _turn = admit(&a);
        f64::cholesky(layout, UPLO::Upper, a.as_mut_slice()).ok()?;
    }
    a.clear_below_diagonal();
    Some(a)
}

/// The columns that a pivoted Cholesky factorisation takes while a pivot exceeds `tolerance`.
pub(crate) fn cholesky_pivots(mut a: Matrix, tolerance: f64) -> Vec<usize> {
    assert_eq!(a.rows(), a.cols());
    if a.cols() == 0 {
        return Vec::new();
    }
    let (n, mut rank, mut info) = (int(a.cols()), 0, 0);
    let (mut pivots, mut work) = (vec![0; a.cols()], vec![0.0; 2 * a.cols()]);
    let _turn = admit(&a);
    // SAFETY: `a` is n x n, `pivots` holds n entries and `work` 2n, as dpstrf asks.
    unsafe {
        lapack_sys::dpstrf_(
            &(b'U' as c_char),
            &n,
            a.as_mut_slice().as_mut_ptr(),
            &n,
            pivots.as_mut_ptr(),
            &mut rank,
            &tolerance,
            work.as_mut_ptr(),
            &mut info,
        );
    }
    from_zero(&pivots[..rank as usize])
}

/// Overwrites `a` with the `R` of its QR factorisation.
pub(crate) fn triangularize(a: &mut Matrix) {
    if let Some(layout) = layout(a) {
        let _turn = admit(a);
        f64::householder(layout, a.as_mut_slice()).expect("dgeqrf fails only on a wrong shape");
    }
    a.clear_below_diagonal();
}

/// The columns of `a` in the order in which a pivoted QR factorisation takes them.
pub(crate) fn qr_pivots(mut a: Matrix) -> Vec<usize> {
    if a.as_slice().is_empty() {
        return (0..a.cols()).collect();
    }
    let (m, n, mut info) = (int(a.rows()), int(a.cols()), 0);
    let (mut pivots, mut tau) = (vec![0; a.cols()], vec![0.0; a.rows().min(a.cols())]);
    // The least workspace: the blocked code would want as much again as a wide matrix.
    let mut work = vec![0.0; 3 * a.cols() + 1];
    let _turn = admit(&a);
    // SAFETY: `a` is m x n, `pivots` holds n entries, `tau` min(m, n) and `work` 3n + 1.
    unsafe {
        lapack_sys::dgeqp3_(
            &m,
            &n,
            a.as_mut_slice().as_mut_ptr(),
            &m,
            pivots.as_mut_ptr(),
            tau.as_mut_ptr(),
            work.as_mut_ptr(),
            &int(work.len()),
            &mut info,
        );
    }
    from_zero(&pivots)
}

pub(crate) fn singular_values(mut a: Matrix) -> Result<Vec<f64>> {
    let failure = || Error::Factorization {
        step: "singular value decomposition",
    };
    let Some(layout) = layout(&a) else {
        return Ok(Vec::new());
    };
    // An infinity would make dgesvd loop for ever.
    if !a.as_slice().iter().all(|v| v.is_finite()) {
        return Err(failure());
    }
    let _turn = admit(&a);
    let svd = f64::svd(layout, false, false, a.as_mut_slice()).map_err(|_| failure())?;
    Ok(svd.s)
}

fn from_zero(indices: &[i32]) -> Vec<usize> {
    indices.iter().map(|&index| index as usize - 1).collect()
}
