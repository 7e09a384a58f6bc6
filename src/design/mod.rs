//! The augmented design `[1, X, y]`: a checked view of the user's arrays, read a block at a time.

mod check;
mod origin;
mod pack;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) use check::{MAX_SIDE, Scales, check_finite, check_size};
pub(crate) use pack::{Lead, Packing};

use crate::error::{Error, Input, Result};
use crate::kernel::{Engine, MAX_LANES, Prefetch, Values, strips};

/// Blocks summed one after another before the tree takes over. It bounds the rounding of a sum.
const MAX_LEAF_BLOCKS: usize = 32;
/// Leaves to aim for on middling data, so that threads share it evenly: from a few to many, as
/// long as each has `LEAF_CYCLES` of work. A leaf's first block is not prefetched.
const WANTED_LEAVES: (usize, usize) = (4, 8);
const LEAF_CYCLES: usize = 400_000;
/// Fewer rows than this in a leaf would spend too much of their time on merging.
const MIN_LEAF_ROWS: usize = 512;

/// Features, targets and weights with the same number of rows.
///
/// Its columns are numbered through the features and on through the targets.
pub(crate) struct Design<'a> {
    x: Values<'a>,
    y: Values<'a>,
    weights: Option<Values<'a>>,
    pub engine: Engine,
    passes: AtomicUsize,
}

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

impl<'a> Design<'a> {
    /// Checks the shapes. Values are checked by the pass that reads them.
    pub fn new<'x: 'a, 'y: 'a, 'w: 'a>(
        x: Values<'x>,
        y: Values<'y>,
        weights: Option<Values<'w>>,
        engine: Engine,
    ) -> Result<Self> {
        let (x, y, weights) = (x.reborrow(), y.reborrow(), weights.map(Values::reborrow));
        check_length(&x, Input::Y, y.shape().0)?;
        if let Some(weights) = &weights {
            check_length(&x, Input::Weights, weights.shape().0)?;
        }
        if x.shape().0 == 0 {
            return Err(Error::NoRows);
        }
        Ok(Self {
            x,
            y,
            weights,
            engine,
            passes: AtomicUsize::new(0),
        })
    }

    /// A design with no target.
    pub fn of_features<'x: 'a, 'w: 'a>(
        x: Values<'x>,
        weights: Option<Values<'w>>,
        engine: Engine,
    ) -> Result<Self> {
        Self::new(x, x.slice(0..x.shape().0, 0..0), weights, engine)
    }

    /// Some of the rows; there must be at least one.
    pub fn slice(&self, rows: Range<usize>, engine: Engine) -> Self {
        let part = |values: Values<'a>| values.slice(rows.clone(), 0..values.shape().1);
        Self {
            x: part(self.x),
            y: part(self.y),
            weights: self.weights.map(part),
            engine,
            passes: AtomicUsize::new(0),
        }
    }

    /// Copies the features and targets of a row.
    #[inline]
    pub fn read_row(&self, row: usize, cells: &mut [f64]) {
        let (x, y) = cells.split_at_mut(self.features());
        self.x.zip_row(row, x, |cell, value| *cell = value);
        self.y.zip_row(row, y, |cell, value| *cell = value);
    }

    pub fn x(&self) -> &Values<'a> {
        &self.x
    }

    pub fn y(&self) -> &Values<'a> {
        &self.y
    }

    pub fn rows(&self) -> usize {
        self.x.shape().0
    }

    pub fn features(&self) -> usize {
        self.x.shape().1
    }

    /// The number of features and targets.
    pub fn columns(&self) -> usize {
        self.features() + self.y.shape().1
    }

    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    pub fn weight(&self, row: usize) -> f64 {
        self.weights
            .as_ref()
            .map_or(1.0, |weights| weights.get(row, 0))
    }

    /// The rows of positive weight.
    pub fn counted_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.rows()).filter(|&row| self.weight(row) > 0.0)
    }

    /// Whether there are more features than rows that count.
    pub fn is_wide(&self) -> bool {
        self.features() > 0 && self.counted_rows().nth(self.features() - 1).is_none()
    }

    /// How often the rows have been read.
    pub fn passes(&self) -> usize {
        self.passes.load(Ordering::Relaxed)
    }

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
        self.passes.fetch_add(1, Ordering::Relaxed);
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
        let x = self.x.slice(0..rows, pass.features.clone());
        let loops = pass.loops + strips(pass.features.len()) + strips(self.y.shape().1);
        let prefetch = Prefetch::new(
            [Some(&x), Some(&self.y), self.weights.as_ref()],
            block_rows,
            loops,
        );

        let leaf = |scratch: &mut W, index: usize| {
            let (mut sum, mut upcoming) = (empty(), prefetch);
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

/// Checks that `input` has an entry for each row of `x`.
pub(crate) fn check_length(x: &Values<'_>, input: Input, len: usize) -> Result<()> {
    let x_shape = x.shape();
    if len == x_shape.0 {
        Ok(())
    } else {
        Err(Error::LengthMismatch {
            x_shape,
            input,
            len,
        })
    }
}

/// Checks that `x` has a column for each of a model's features.
pub(crate) fn check_width(x_shape: (usize, usize), expected: usize) -> Result<()> {
    if x_shape.1 == expected {
        Ok(())
    } else {
        Err(Error::FeatureCount { x_shape, expected })
    }
}
