//! Brings the next rows into cache while the present ones are worked on.

use std::ops::Range;

use ndarray::ArrayView2;

use super::values::{Values, with_view};

const CACHE_LINE: usize = 64;

/// A walk over the cache lines of some rows. They lie in equally spaced runs of bytes.
#[derive(Clone, Copy, Default)]
struct Walk {
    run_start: usize,
    offset: usize,
    run_bytes: usize,
    run_spacing: usize,
    runs_left: usize,
}

impl Walk {
    fn new<F>(view: &ArrayView2<'_, F>, rows: &Range<usize>) -> Self {
        let size = size_of::<F>() as isize;
        let mut start = view.as_ptr() as isize + rows.start as isize * view.strides()[0] * size;
        let mut axes = [
            (rows.len(), view.strides()[0]),
            (view.ncols(), view.strides()[1]),
        ]
        .map(|(len, stride)| {
            start += (len as isize - 1) * stride.min(0) * size;
            (
                len,
                if len == 1 {
                    0
                } else {
                    (stride * size).unsigned_abs()
                },
            )
        });
        axes.sort_by_key(|&(_, spacing)| spacing);
        let [(inner_len, inner_spacing), (mut runs, run_spacing)] = axes;
        if inner_len == 0 || runs == 0 || inner_spacing > CACHE_LINE {
            return Self::default();
        }
        let mut run_bytes = (inner_len - 1) * inner_spacing + size as usize;
        if run_spacing <= run_bytes + CACHE_LINE {
            (run_bytes, runs) = (run_bytes + (runs - 1) * run_spacing, 1);
        }
        Self {
            run_start: start as usize,
            offset: 0,
            run_bytes,
            run_spacing,
            runs_left: runs,
        }
    }

    fn lines(&self) -> usize {
        self.runs_left * self.run_bytes.div_ceil(CACHE_LINE)
    }

    #[inline(always)]
    fn advance(&mut self, mut lines: usize) {
        while lines > 0 && self.runs_left > 0 {
            let now = lines.min((self.run_bytes - self.offset).div_ceil(CACHE_LINE));
            for line in 0..now {
                hint(self.run_start + self.offset + line * CACHE_LINE);
            }
            lines -= now;
            self.offset += now * CACHE_LINE;
            if self.offset >= self.run_bytes {
                self.run_start += self.run_spacing;
                self.offset = 0;
                self.runs_left -= 1;
            }
        }
    }
}

#[inline(always)]
fn hint(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::without_provenance(address));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Upcoming rows of x, y and the weights. A kernel asks for them a few lines at a time: a long
/// burst would stall it as a cache miss does.
#[derive(Default)]
pub(crate) struct Prefetch {
    walks: [Walk; 3],
    lines_per_step: [usize; 3],
}

impl Prefetch {
    pub fn new(arrays: [Option<&Values<'_>>; 3], rows: Range<usize>) -> Self {
        if rows.is_empty() {
            return Self::default();
        }
        let walk = |values: &Values<'_>| with_view!(values, view => Walk::new(view, &rows));
        Self {
            walks: arrays.map(|array| array.map_or_else(Walk::default, walk)),
            ..Self::default()
        }
    }

    /// Spreads what is left over this many calls of [`Self::step`].
    #[inline(always)]
    pub fn pace(&mut self, steps: usize) {
        for (lines, walk) in self.lines_per_step.iter_mut().zip(&self.walks) {
            *lines = if walk.runs_left == 0 {
                0
            } else {
                walk.lines().div_ceil(steps.max(1))
            };
        }
    }

    #[inline(always)]
    pub fn step(&mut self) {
        for (walk, &lines) in self.walks.iter_mut().zip(&self.lines_per_step) {
            walk.advance(lines);
        }
    }
}
