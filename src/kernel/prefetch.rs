//! Brings the next rows into cache while the present ones are worked on.

use std::sync::Arc;

use ndarray::ArrayView2;

use super::source::Span;
use super::strided::with_view;
use super::tuning::MIN_FETCHED_CELLS;
use super::values::Values;

const CACHE_LINE: usize = 64;

/// A walk over the cache lines of a block of rows. They lie in runs: equally spaced for an array,
/// and one in each span for other data.
#[derive(Clone, Default)]
struct Walk {
    /// The lowest address of the block at row 0, and how far a row moves it.
    first_block: usize,
    row_spacing: isize,
    runs: usize,
    run_lines: usize,
    run_spacing: usize,
    spans: Option<Arc<[Span]>>,
    /// For spans: the first row of the block, and how many it has.
    top: usize,
    rows: usize,

    lines_per_step: usize,
    run_start: usize,
    line: usize,
    runs_left: usize,
}

impl Walk {
    fn new<F>(view: &ArrayView2<'_, F>, rows: usize) -> Self {
        let [row_spacing, column_spacing] =
            [0, 1].map(|axis| view.strides()[axis] * size_of::<F>() as isize);
        let mut first_block = view.as_ptr().addr();
        let mut axes =
            [(rows, row_spacing), (view.ncols(), column_spacing)].map(|(len, spacing)| {
                first_block = first_block.wrapping_add_signed((len as isize - 1) * spacing.min(0));
                (if len == 1 { 0 } else { spacing.unsigned_abs() }, len)
            });
        axes.sort_unstable();
        let [(cell_spacing, cells), (run_spacing, mut runs)] = axes;
        if cells == 0 || cell_spacing > CACHE_LINE {
            return Self::default();
        }
        let mut run_bytes = (cells - 1) * cell_spacing + size_of::<F>();
        if runs > 1 && run_spacing <= run_bytes + CACHE_LINE {
            (run_bytes, runs) = (run_bytes + (runs - 1) * run_spacing, 1);
        }
        Self {
            first_block,
            row_spacing,
            runs,
            run_lines: run_bytes.div_ceil(CACHE_LINE),
            run_spacing,
            ..Self::default()
        }
    }

    fn over(spans: Vec<Span>, rows: usize) -> Self {
        let bytes: usize = spans.iter().map(|span| rows * span.row_bytes).sum();
        Self {
            runs: spans.len(),
            run_lines: bytes.div_ceil(CACHE_LINE * spans.len().max(1)),
            rows,
            spans: Some(spans.into()),
            ..Self::default()
        }
    }

    /// Moves to the start of the next run: at `start`, unless a span says otherwise.
    #[inline(always)]
    fn begin_run(&mut self, start: usize) {
        (self.run_start, self.line) = (start, 0);
        if let Some(span) =
            (self.spans.as_ref()).and_then(|spans| spans.get(self.runs - self.runs_left))
        {
            self.run_start = span.address.wrapping_add(self.top * span.row_bytes);
            self.run_lines = (self.rows * span.row_bytes).div_ceil(CACHE_LINE);
        }
    }

    #[inline(always)]
    fn step(&mut self) {
        self.fetch(self.lines_per_step);
    }

    #[inline(always)]
    fn fetch(&mut self, mut lines: usize) {
        while lines > 0 && self.runs_left > 0 {
            let end = self.run_lines.min(self.line + lines);
            for line in self.line..end {
                hint::<false>(self.run_start.wrapping_add(line * CACHE_LINE));
            }
            lines -= end - self.line;
            self.skip(end - self.line);
        }
    }

    /// Moves on by `lines`, which the present run has.
    #[inline(always)]
    fn skip(&mut self, lines: usize) {
        self.line += lines;
        if self.line == self.run_lines {
            self.runs_left -= 1;
            self.begin_run(self.run_start.wrapping_add(self.run_spacing));
        }
    }
}

/// Asks for a line, in the first cache if it is `SOON` needed and otherwise in the second.
#[inline(always)]
fn hint<const SOON: bool>(address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        let line = std::ptr::without_provenance(address);
        if SOON {
            _mm_prefetch::<_MM_HINT_T0>(line)
        } else {
            _mm_prefetch::<_MM_HINT_T1>(line)
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// An upcoming block of x, y and the weights. Kernels ask for it a few lines at a time, once for
/// each of their inner loops: a long burst would stall them as a cache miss does.
#[derive(Clone, Default)]
pub(crate) struct Prefetch {
    walks: [Walk; 3],
}

impl Prefetch {
    /// Prepares to fetch blocks of `rows` rows, each in `steps` calls of [`Self::step`].
    pub fn new(arrays: [Option<&Values<'_>>; 3], rows: usize, steps: usize) -> Self {
        let mut prefetch = Self::default();
        for (walk, values) in prefetch.walks.iter_mut().zip(arrays) {
            if let Some(values) =
                values.filter(|values| values.shape().0 * values.shape().1 > MIN_FETCHED_CELLS)
            {
                *walk = match values {
                    Values::Array(array) => with_view!(array, view => Walk::new(view, rows)),
                    Values::Filled(part) => Walk::over(part.spans(), rows),
                };
                walk.lines_per_step = (walk.runs * walk.run_lines).div_ceil(steps.max(1));
            }
        }
        prefetch
    }

    /// Starts on the block whose first row is `top`. It may lie past the end.
    #[inline]
    pub fn start(&mut self, top: usize) {
        for walk in &mut self.walks {
            (walk.top, walk.runs_left) = (top, walk.runs);
            walk.begin_run(
                walk.first_block
                    .wrapping_add_signed(top as isize * walk.row_spacing),
            );
        }
    }

    /// Takes a step at once.
    #[inline(always)]
    pub fn step(&mut self) {
        for walk in &mut self.walks {
            walk.step();
        }
    }

    /// Takes a step in the course of a loop of `turns`, each of which asks for `LINES` lines of x.
    /// What does not fit that pattern is asked for at once.
    #[inline(always)]
    pub fn spread<const LINES: usize>(&mut self, turns: usize) -> Trickle<LINES> {
        let [x, others @ ..] = &mut self.walks;
        others.iter_mut().for_each(Walk::step);
        let (start, mut stride) = (x.run_start.wrapping_add(x.line * CACHE_LINE), 0);
        let mut at_once = x.lines_per_step;
        if x.runs_left > 0 {
            let lines = at_once.min(x.run_lines - x.line).min(LINES * turns);
            stride = ((lines * CACHE_LINE) as u32).div_ceil((LINES * turns).max(1) as u32) as usize;
            x.skip(lines);
            at_once -= lines;
        }
        x.fetch(at_once);
        Trickle {
            next: start,
            stride,
        }
    }
}

/// One step of a [`Prefetch`], under way.
pub(crate) struct Trickle<const LINES: usize> {
    next: usize,
    stride: usize,
}

impl<const LINES: usize> Trickle<LINES> {
    #[inline(always)]
    pub fn turn(&mut self) {
        for _ in 0..LINES {
            hint::<true>(self.next);
            self.next = self.next.wrapping_add(self.stride);
        }
    }
}
