//! Copies rows of a design into a block for the kernels, subtracting the origin and applying the
//! weights on the way. Later steps therefore need not know of either.

use std::ops::Range;

use super::design::Design;
use crate::kernel::{
    block::{Affine, Block},
    load::Mapped,
    prefetch::Prefetch,
};
use crate::linalg::arch::vectorized;

/// What column 0 of a block holds. Each carries the power of two that scales the root weights.
#[derive(Clone, Copy)]
pub(crate) enum Lead {
    /// The square roots of the weights, which multiply the other columns too.
    RootWeights(f64),
    /// The weights; the other columns are not weighted.
    Weights(f64),
}

/// What to pack after column 0.
pub(crate) struct Packing<'p> {
    /// The design's columns; `None` is all of them.
    pub columns: Option<&'p [usize]>,
    /// A map for each packed column.
    pub maps: &'p [Affine],
    pub lead: Lead,
    /// Whether the values are known to be finite. Rows of weight zero are then cleared, so that
    /// nothing in them can overflow; until then, a NaN in them must show.
    pub is_checked: bool,
}

impl Design<'_> {
    /// Packs `rows` into `block`. If the block has that many rows already, and the design has no
    /// weights, its column 0 is taken to hold the ones still.
    pub fn pack(
        &self,
        block: &mut Block,
        rows: Range<usize>,
        packing: &Packing<'_>,
        upcoming: &mut Prefetch,
    ) {
        let (arch, top) = (self.engine.arch, rows.start);
        // Unweighted, column 0 is the same for every block of the same height.
        let has_ones = block.rows() == rows.len();
        block.set_rows(rows.len());
        match &self.weights() {
            None if has_ones => {}
            None => block.col_mut(0).fill(1.0),
            Some(values) => {
                block.load(
                    arch,
                    0,
                    Mapped {
                        values,
                        top,
                        left: 0,
                        maps: &[Affine::IDENTITY],
                    },
                    false,
                    upcoming,
                );
                let weights = block.col_mut(0).iter_mut();
                vectorized(
                    arch,
                    #[inline(always)]
                    || match packing.lead {
                        Lead::RootWeights(scale) => weights.for_each(|w| *w = w.sqrt() * scale),
                        Lead::Weights(scale) => weights.for_each(|w| *w = *w * scale * scale),
                    },
                );
            }
        }

        let weighted = self.is_weighted() && matches!(packing.lead, Lead::RootWeights(_));
        let (features, y, mut packed) = (self.features(), self.y(), 0);
        let mut load = |start: usize, len: usize| {
            let (values, left) = if start < features {
                (self.x(), start)
            } else {
                (&y, start - features)
            };
            let maps = &packing.maps[packed..][..len];
            block.load(
                arch,
                1 + packed,
                Mapped {
                    values,
                    top,
                    left,
                    maps,
                },
                weighted,
                upcoming,
            );
            packed += len;
        };
        match packing.columns {
            None => {
                load(0, features);
                load(features, self.columns() - features);
            }
            Some(columns) => columns
                .chunk_by(|&a, &b| b == a + 1 && b != features)
                .for_each(|run| load(run[0], run.len())),
        }

        block.clear_padding();
        if self.is_weighted() && packing.is_checked {
            for row in 0..block.rows() {
                if block.col(0)[row] == 0.0 {
                    block.clear_row(row);
                }
            }
        } else {
            self.missing_among(rows)
                .iter()
                .for_each(|row| block.clear_row(row - top));
        }
    }
}
