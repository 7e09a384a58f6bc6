//! One pass over the rows of a design: blocks in order, on as many threads as pay off.

use std::ops::Range;

use super::design::Design;
use crate::kernel::{
    lanes::MAX_LANES,
    prefetch::Prefetch,
    threads::Engine,
    tuning::{LEAF_CYCLES, MIN_LEAF_ROWS, WANTED_LEAVES},
};

/// Blocks summed one after another before the tree takes over. It bounds the rounding of a sum.
const MAX_LEAF_BLOCKS: usize = 32;

/// How one pass over the rows is cut up. It must follow from the shape alone.
pub(crate) struct Pass {
    pub block_rows: usize,
    /// The rough cost of a row, which decides how many threads pay off.
    pub cycles_per_row: usize,
    /// The features to prefetch.
    pub features: Range<usize>,
    /// The inner loops on a block after it is packed, over which the prefetching is spread.
    pub loops: usize,
    pub engine: Engine,
}

impl Design<'_> {
    /// Adds every block of rows to a sum, on as many threads as pay off.
    ///
    /// Block boundaries and the tree of merges depend on the shape alone, so the thread count
    /// changes no bit. `merge` gets the earlier rows first.
    pub fn reduce<T: Send, W>(
        &self,
        pass: Pass,
        scratch: impl Fn(usize) -> W + Sync,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut W, &mut T, Range<usize>, &mut Prefetch) + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> T {
        self.count_pass();
        let rows = self.rows();
        let for_accuracy = rows
            .div_ceil(pass.block_rows * MAX_LEAF_BLOCKS)
            .next_power_of_two();
        let cycles = rows.saturating_mul(pass.cycles_per_row);
        let wanted = if Engine::is_threaded(cycles) {
            (cycles / LEAF_CYCLES).clamp(WANTED_LEAVES.0, WANTED_LEAVES.1)
        } else {
            1
        };
        let for_threads = (rows / MIN_LEAF_ROWS.max(2 * pass.features.len())).clamp(1, wanted);
        let leaves = for_accuracy.max(1 << for_threads.ilog2());
        let leaf_rows = even_share(rows, leaves);
        let block_rows = even_share(leaf_rows, leaf_rows.div_ceil(pass.block_rows));
        let (x, y) = (self.x().slice(0..rows, pass.features.clone()), self.y());
        let loops = pass.loops + x.packing_loops() + y.packing_loops();
        let prefetch = Prefetch::new(
            [Some(&x), Some(&y), self.weights().as_ref()],
            block_rows,
            loops,
        );

        let leaf = |scratch: &mut W, index: usize| {
            let (mut sum, mut upcoming) = (empty(), prefetch.clone());
            let end = rows.min((index + 1) * leaf_rows);
            for top in (index * leaf_rows..end).step_by(block_rows) {
                let bottom = end.min(top + block_rows);
                upcoming.start(bottom);
                add(scratch, &mut sum, top..bottom, &mut upcoming);
            }
            sum
        };
        pass.engine
            .reduce(cycles, leaves, || scratch(block_rows), leaf, merge)
    }
}

/// The size of one of `parts` near-equal runs of whole vectors that cover `rows`.
fn even_share(rows: usize, parts: usize) -> usize {
    rows.div_ceil(parts).next_multiple_of(MAX_LANES)
}
