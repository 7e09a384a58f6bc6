//! Householder QR of a triangle with a few more rows beneath it.
//!
//! Merges run this millions of times on tiny matrices, where a call into LAPACK costs more than
//! the arithmetic. It also skips the zeros, which are four fifths of the work on two triangles.

use crate::linalg::{
    arch::{Arch, vectorized},
    matrix::{Matrix, add_scaled, dot},
};

/// A column with fewer squares than this is dust: its reflection would underflow, and in a frame's
/// units it is far below the rounding of anything that matters.
const NEGLIGIBLE_SQUARES: f64 = 1e-290;

/// Makes `triangle` the factor of itself with `rows` beneath, and uses `rows` up. Column `j` of
/// `rows` must be zero from row `first_height + j` on.
pub(crate) fn append_rows(
    arch: Arch,
    triangle: &mut Matrix,
    rows: &mut Matrix,
    first_height: usize,
) {
    let (width, stride) = (triangle.cols(), rows.rows());
    let (triangle, rows) = (triangle.as_mut_slice(), rows.as_mut_slice());
    vectorized(
        arch,
        #[inline(always)]
        || match stride {
            0 => {}
            // With the height a constant, the inner loops vanish.
            1 => reflect(triangle, rows, width, 1, |_| 1),
            _ => reflect(triangle, rows, width, stride, |j| {
                stride.min(first_height + j)
            }),
        },
    );
}

#[inline(always)]
fn reflect(
    triangle: &mut [f64],
    rows: &mut [f64],
    width: usize,
    stride: usize,
    height: impl Fn(usize) -> usize,
) {
    for j in 0..width {
        let (own, later) = rows[j * stride..].split_at_mut(stride);
        let own = &own[..height(j)];
        let squares = dot(own, own);
        if squares < NEGLIGIBLE_SQUARES {
            continue;
        }
        // The reflection is along `(head, own)`.
        let pivot = triangle[j * width + j];
        let length = (pivot * pivot + squares).sqrt().copysign(pivot);
        let head = pivot + length;
        let inverse = (head * length).recip();
        triangle[j * width + j] = -length;
        for k in j + 1..width {
            let (top, below) = (
                &mut triangle[k * width + j],
                &mut later[(k - j - 1) * stride..][..own.len()],
            );
            let along = (head * *top + dot(own, below)) * inverse;
            *top -= along * head;
            add_scaled(below, -along, own);
        }
    }
}
