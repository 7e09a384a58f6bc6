//! The sizes that decide speed: blocks, batches and tasks. Any values give a right answer, though
//! other values may change its last bits. Thresholds of accuracy stand beside their algorithms.
//!
//! They suit a first cache of 32 KiB and a second of 512 KiB or more.

use super::lanes::MAX_LANES;

// Passes over the rows

/// Long enough to outweigh the sums across lanes, short enough for a panel to fit the first cache.
pub(crate) const GRAM_BLOCK_ROWS: usize = 256;
/// From here on the Gram matrix outgrows the second cache, and blocks twice as long visit it less.
pub(crate) const MANY_COLUMNS: usize = 300;
/// Cells that stream past every panel before the next ones do: half of a small second cache.
pub(crate) const GRAM_CACHED_CELLS: usize = 30 * 1024;
/// New rows for each row of the triangle in a large block: a fifth of the work is then overhead.
pub(crate) const QR_ROWS_PER_COLUMN: usize = 4;
/// Longer blocks of a few columns are no faster, and their sums gather more rounding.
pub(crate) const QR_SMALL_BLOCK_ROWS: usize = 512;
/// Cells of a block. With their low parts they take a quarter of a small second cache.
pub(crate) const REFINED_BLOCK_CELLS: usize = 8192;
/// Blocks have at least this many rows, to outweigh the work on each column, and at most this many.
pub(crate) const REFINED_BLOCK_ROWS: (usize, usize) = (64, 256);
/// Dropped features refined in the same passes. Their sums then stay small beside a wide design.
pub(crate) const REFINED_TOGETHER: usize = 64;
/// Rows whitened at once: a few hundred columns of them fit the second cache.
pub(crate) const WHITENED_BLOCK_ROWS: usize = 256;
/// Vectors of rows solved together: enough independent sums to keep the multipliers busy.
pub(crate) const WHITENED_VECTORS: usize = 8;
/// The side of the blocks that are scanned for magnitudes: they fit the second cache.
pub(crate) const SCAN_SIDE: usize = 128;
/// Columns centred together: runs of two pages from each row, which the hardware prefetches well.
pub(crate) const CENTRED_TOGETHER: usize = 1024;
/// Targets that share a pass, or as many as there are features. The Gram matrix holds their
/// products with each other too, which must not come to outweigh the rest.
pub(crate) const TARGETS_PER_PASS: usize = 128;
/// Cells of a source that are computed at once for a prediction: they fit the first cache.
pub(crate) const FILLED_CELLS: usize = 4096;
/// Shorter runs of a column are read at a fraction of the speed of memory.
pub(crate) const MIN_FILLED_ROWS: usize = 256;

// Prefetching

/// Data of fewer cells than this is likely in the second cache already.
pub(crate) const MIN_FETCHED_CELLS: usize = 32 * 1024;
/// Columns are prefetched while at least one in this many of those between them is wanted.
pub(crate) const MAX_PREFETCHED_SPAN: usize = 4;

// Threads

/// The work, in rough CPU cycles, that pays for waking one more thread.
pub(crate) const CYCLES_PER_THREAD: usize = 75_000;
/// Leaves to aim for on middling data, so that threads share it evenly: from a few to many, as
/// long as each has `LEAF_CYCLES` of work. A leaf's first block is not prefetched.
pub(crate) const WANTED_LEAVES: (usize, usize) = (4, 8);
/// The least work in a leaf, in rough cycles.
pub(crate) const LEAF_CYCLES: usize = 400_000;
/// Fewer rows than this in a leaf would spend too much of their time on merging.
pub(crate) const MIN_LEAF_ROWS: usize = 512;
/// Few, long tasks keep threads off each other's pages of the output...
pub(crate) const WANTED_TASKS: usize = 32;
/// ...and this many cells outweigh the lock on their queue.
pub(crate) const MIN_TASK_CELLS: usize = 16 * 1024;
/// Enough rows for the kernel to sum two of the widest vectors side by side.
pub(crate) const MIN_TASK_ROWS: usize = 2 * MAX_LANES;
/// Batches of windows that a thread takes at once, to outweigh the lock on the queue.
pub(crate) const TASK_WINDOWS: usize = 1024;

// Prediction

/// Predictions held at once. They fit the first cache, and in a column-major array they are runs
/// long enough for the hardware to prefetch.
pub(crate) const PREDICTED_ROWS: usize = 2048;
/// Vectors of rows that are summed side by side, to hide the latency of each other's additions.
pub(crate) const TILE_VECTORS: usize = 4;
/// Fewer where each lane is a stream from memory, and takes a register for its address.
pub(crate) const RUN_VECTORS: usize = 2;
/// Shorter rows do not repay storing their predictions one by one.
pub(crate) const MIN_RUN_COLUMNS: usize = 4;
/// Columns that are read in step where rows are not contiguous: the hardware follows this many.
pub(crate) const STREAMS: usize = 8;
/// Cells of `x` that every target's prediction reads before the next ones: they stay in cache.
pub(crate) const PREDICTED_CELLS: usize = 1 << 19;

// Streams and windows

/// Single rows and small chunks wait until they make this many cells, to share the cost of a merge...
pub(crate) const BUFFER_CELLS: usize = 8192;
/// ...and at least this many rows.
pub(crate) const MIN_BUFFER_ROWS: usize = 256;
/// The most windows in a batch: enough to outweigh building its core.
pub(crate) const MAX_BATCH_WINDOWS: usize = 256;
/// A batch keeps a factor for each window; with many features it shrinks to about this many cells.
pub(crate) const BATCH_CELLS: usize = 1 << 22;
/// Rows in a block of the tree, and for each column: the tree then stays smaller than the series.
pub(crate) const TREE_BLOCK_ROWS: (usize, usize) = (512, 4);
/// Up to this many rows, or as many as there are columns, adding them one by one beats factoring
/// them together.
pub(crate) const FEW_ROWS: usize = 32;

/// Columns read together: with four lanes, a square to transpose.
pub(super) const STRIP_COLUMNS: usize = 4;
