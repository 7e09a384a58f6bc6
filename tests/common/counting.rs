//! An allocator that counts. It serves each test binary that includes this file.

// Each binary uses its own part of this module.
#![allow(dead_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);
static PEAK_BYTES: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    pub static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    /// Signed, since a thread may free what another allocated.
    static THREAD_BYTES: Cell<isize> = const { Cell::new(0) };
    static THREAD_PEAK: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        THREAD_BYTES.set(THREAD_BYTES.get() + layout.size() as isize);
        THREAD_PEAK.set(THREAD_PEAK.get().max(THREAD_BYTES.get()));
        PEAK_BYTES.fetch_max(
            LIVE_BYTES.fetch_add(layout.size(), Relaxed) + layout.size(),
            Relaxed,
        );
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        THREAD_BYTES.set(THREAD_BYTES.get() - layout.size() as isize);
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: `pointer` came from `System`, through `alloc` above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The result of `work`, and the most memory that it held at any time.
pub fn with_peak<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = LIVE_BYTES.load(Relaxed);
    PEAK_BYTES.store(before, Relaxed);
    let result = work();
    (result, PEAK_BYTES.load(Relaxed).saturating_sub(before))
}

/// [`with_peak`] for the calling thread alone, so that other tests may run meanwhile.
pub fn with_thread_peak<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = THREAD_BYTES.get();
    THREAD_PEAK.set(before);
    let result = work();
    (result, THREAD_PEAK.get().abs_diff(before))
}

/// The result of `work`, and the memory that the calling thread still holds for it.
pub fn with_thread_rest<T>(work: impl FnOnce() -> T) -> (T, usize) {
    let before = THREAD_BYTES.get();
    let result = work();
    (result, THREAD_BYTES.get().abs_diff(before))
}
