//! Large allocations on huge pages.
//!
//! Faulting in fresh memory 4 KiB at a time can cost more than the work that fills it.

use crate::error::{Error, Result};

/// `len` zeros.
pub(crate) fn zeros<F: Clone + Default>(len: usize) -> Vec<F> {
    /// Up to this size glibc keeps freed memory at hand, but not for requests of zeroed memory.
    const CACHED_BYTES: usize = 1024;
    if len.saturating_mul(size_of::<F>()) > CACHED_BYTES {
        return on_huge_pages(vec![F::default(); len]);
    }
    // Unless it is hidden, the compiler turns this back into such a request.
    let mut values = std::hint::black_box(Vec::with_capacity(len));
    values.resize(len, F::default());
    values
}

/// An empty vector with room for `capacity` values.
pub(crate) fn room_for<F>(capacity: usize) -> Vec<F> {
    on_huge_pages(Vec::with_capacity(capacity))
}

/// An empty vector with room for `capacity` values, if there is memory for them.
pub(crate) fn try_room_for<T>(capacity: usize) -> Option<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(capacity).ok()?;
    Some(on_huge_pages(values))
}

/// Room for an output whose size the caller's input decides: a broadcast view can ask for terabytes.
pub(crate) fn room_for_output<T>(shape: (usize, usize)) -> Result<Vec<T>> {
    (shape.0.checked_mul(shape.1))
        .and_then(try_room_for)
        .ok_or(Error::OutOfMemory { x_shape: shape })
}

/// The zeros of such an output.
pub(crate) fn try_zeros<F: Clone + Default>(shape: (usize, usize)) -> Result<Vec<F>> {
    // Zeros that come from the allocator cost nothing until they are used, but it can only abort.
    room_for_output::<F>(shape)?;
    Ok(zeros(shape.0 * shape.1))
}

#[cfg(target_os = "linux")]
#[inline]
fn on_huge_pages<F>(mut values: Vec<F>) -> Vec<F> {
    /// The size and alignment of a huge page on x86-64 and most Arm kernels.
    const HUGE_PAGE: usize = 2 << 20;

    let start = values.as_mut_ptr().cast::<libc::c_void>();
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let pages = (values.capacity() * size_of::<F>()).saturating_sub(skipped) / HUGE_PAGE;
    if pages > 0 {
        // SAFETY: the range lies in the vector, and this advice changes none of its contents.
        unsafe {
            libc::madvise(
                start.byte_add(skipped),
                pages * HUGE_PAGE,
                libc::MADV_HUGEPAGE,
            )
        };
    }
    values
}

#[cfg(not(target_os = "linux"))]
fn on_huge_pages<F>(values: Vec<F>) -> Vec<F> {
    values
}
