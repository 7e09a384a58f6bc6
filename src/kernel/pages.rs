//! Large outputs on huge pages.

/// The size and alignment of a huge page on x86-64 and most Arm kernels.
#[cfg(target_os = "linux")]
const HUGE_PAGE: usize = 2 << 20;

/// `len` zeros. Faulting in fresh memory 4 KiB at a time can cost more than a prediction that
/// fills it, so Linux is asked for huge pages where whole ones fit.
pub(crate) fn zeros<F: Clone + Default>(len: usize) -> Vec<F> {
    #[allow(unused_mut, reason = "only Linux takes the advice")]
    let mut zeros = vec![F::default(); len];
    #[cfg(target_os = "linux")]
    {
        let start = zeros.as_mut_ptr().cast::<libc::c_void>();
        let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let pages = size_of_val(zeros.as_slice()).saturating_sub(skipped) / HUGE_PAGE;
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
    }
    zeros
}
