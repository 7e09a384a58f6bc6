//! The Gram matrix of a block: the hot loop of a fit.
//!
//! A panel of columns stays in the first cache while the columns before it stream past, a strip at
//! a time. Each pair has a vector of partial sums in a register.

use pulp::{Simd, WithSimd};

use super::block::Block;
use super::lanes::{Lanes, unrolled};
use super::prefetch::Prefetch;
use super::tuning::GRAM_CACHED_CELLS;
use crate::linalg::{arch::Arch, matrix::Matrix};

/// The columns of those cells are a multiple of this, and so of every panel and strip width.
const TILE_MULTIPLE: usize = 12;

/// A strip that ends a row of tiles. Narrower ones would wait on the latency of their sums.
const NARROW_STRIP: usize = 2;

/// About how many inner loops [`add_gram`] runs on this many columns; rather too few than too many.
pub(crate) fn gram_tiles(arch: Arch, columns: usize) -> usize {
    struct TileSize;
    impl WithSimd for TileSize {
        type Output = usize;

        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> usize {
            let (panel, strip) = tile_shape::<S>();
            panel * strip
        }
    }
    (columns * (columns + 1) / 2).div_ceil(arch.dispatch(TileSize))
}

/// The widths of panel and strip: the largest whose sums and operands all fit in registers.
const fn tile_shape<S: Simd>() -> (usize, usize) {
    if S::REGISTER_COUNT >= 32 {
        (6, 4)
    } else {
        (4, 3)
    }
}

/// Adds `blockᵀ block` to the upper triangle of `gram`.
pub(crate) fn add_gram(arch: Arch, block: &Block, gram: &mut Matrix, upcoming: &mut Prefetch) {
    arch.dispatch(Gram {
        block,
        gram,
        upcoming,
    });
}

struct Gram<'a> {
    block: &'a Block,
    gram: &'a mut Matrix,
    upcoming: &'a mut Prefetch,
}

impl WithSimd for Gram<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        match const { tile_shape::<S>() } {
            (6, 4) => self.tiles::<S, 6, 4>(simd),
            _ => self.tiles::<S, 4, 3>(simd),
        }
    }
}

impl Gram<'_> {
    #[inline(always)]
    fn tiles<S: Simd, const PANEL: usize, const STRIP: usize>(mut self, simd: S) {
        let cols = self.block.cols();

        let cached =
            (GRAM_CACHED_CELLS / self.block.rows().max(1) / TILE_MULTIPLE).max(1) * TILE_MULTIPLE;

        // The odd columns come first, where no strip lies before them.
        let odd = cols % PANEL;
        if odd > 0 {
            self.tile::<S, PANEL, PANEL, true>(simd, 0, 0, odd);
        }
        for start in (0..cols).step_by(cached) {
            for panel in (start + odd..cols).step_by(PANEL) {
                if panel < start + cached {
                    self.tile::<S, PANEL, PANEL, true>(simd, panel, panel, PANEL);
                }
                let (mut strip, end) = (start, panel.min(start + cached));
                while strip < end {
                    let left = end - strip;
                    if left >= STRIP && left != 2 * NARROW_STRIP || left == STRIP {
                        self.tile::<S, PANEL, STRIP, false>(simd, panel, strip, STRIP);
                        strip += STRIP;
                    } else {
                        self.tile::<S, PANEL, NARROW_STRIP, false>(
                            simd,
                            panel,
                            strip,
                            left.min(NARROW_STRIP),
                        );
                        strip += NARROW_STRIP;
                    }
                }
            }
        }
    }

    /// Adds the products of a panel with the first `width` columns of a strip. On the `DIAGONAL`
    /// the two are the same columns. A short strip repeats its last column, and drops those sums.
    #[inline(always)]
    fn tile<S: Simd, const PANEL: usize, const STRIP: usize, const DIAGONAL: bool>(
        &mut self,
        simd: S,
        panel: usize,
        strip: usize,
        width: usize,
    ) {
        let block = self.block;
        let groups = block.vectors::<S>(0).len();
        let panel_width = if DIAGONAL { width } else { PANEL };
        let panel_columns: [_; PANEL] = unrolled(
            #[inline(always)]
            |j| &block.vectors::<S>(panel + j.min(panel_width - 1))[..groups],
        );
        let strip_columns: [_; STRIP] = unrolled(
            #[inline(always)]
            |i| &block.vectors::<S>(strip + i.min(width - 1))[..groups],
        );

        let mut sums = [[Lanes::splat(simd, 0.0); STRIP]; PANEL];
        let mut upcoming = self.upcoming.spread::<1>(groups);
        for group in 0..groups {
            upcoming.turn();
            let left: [_; STRIP] = unrolled(
                #[inline(always)]
                |i| Lanes(simd, strip_columns[i][group]),
            );
            for j in 0..PANEL {
                let right = if DIAGONAL {
                    left[j]
                } else {
                    Lanes(simd, panel_columns[j][group])
                };
                for i in 0..if DIAGONAL { j + 1 } else { STRIP } {
                    sums[j][i] = left[i].mul_add(right, sums[j][i]);
                }
            }
        }

        for (j, sums) in sums.iter().enumerate() {
            if j < panel_width {
                let entries = &mut self.gram.col_mut(panel + j)[strip..][..width];
                for (i, sum) in sums.iter().enumerate() {
                    if i < width && (!DIAGONAL || i <= j) {
                        entries[i] += sum.sum();
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Small integers, so that every sum is exact in any order.
    fn cell(i: usize, j: usize) -> f64 {
        ((i * 31 + j * j * 17 + i * j) % 23) as f64 - 11.0
    }

    #[test]
    fn both_tilings_match_a_plain_loop_around_every_edge() {
        const ROWS: usize = 851;
        const CACHED_COLUMNS: usize = GRAM_CACHED_CELLS / ROWS;
        for cols in (1..=26)
            .chain(CACHED_COLUMNS - 1..CACHED_COLUMNS + 8)
            .chain([2 * CACHED_COLUMNS + 5])
        {
            let mut block = Block::new(ROWS, cols);
            block.set_rows(ROWS);
            for j in 0..cols {
                (0..ROWS).for_each(|i| block.col_mut(j)[i] = cell(i, j));
            }
            let product = |a, b| (0..ROWS).map(|i| cell(i, a) * cell(i, b)).sum();
            let expected =
                Matrix::from_fn(cols, cols, |a, b| if a <= b { product(a, b) } else { 0.0 });
            let upcoming = &mut Prefetch::default();

            for arch in Arch::all() {
                let mut gram = Matrix::zeros(cols, cols);
                add_gram(arch, &block, &mut gram, upcoming);
                assert_eq!(gram, expected, "{arch:?}, {cols} columns");
            }
            let mut gram = Matrix::zeros(cols, cols);
            Gram {
                block: &block,
                gram: &mut gram,
                upcoming,
            }
            .tiles::<_, 6, 4>(pulp::Scalar512b);
            assert_eq!(
                gram, expected,
                "the tiling for 32 registers, {cols} columns"
            );
        }
    }
}
