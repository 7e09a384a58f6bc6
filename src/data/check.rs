//! Checks the values of a design one by one.
//!
//! A fit reads its rows once and fast, and notices only that something is off. This code then finds
//! the NaN or infinity to name in the error, or the scales that bring extreme values into range.

use super::design::Design;
use super::pack::{Lead, Packing};
use super::pass::Pass;
use crate::error::{Error, Input, Result};
use crate::kernel::{
    block::{Affine, Block},
    threads::Engine,
    tuning::SCAN_SIDE,
    values::Values,
};
use crate::linalg::{
    arch::vectorized,
    matrix::largest,
    scaling::{exponent, power_of_two, scale_for},
};

/// The largest factor has this many columns, and takes 2 GiB.
pub(crate) const MAX_SIDE: usize = 16_384;
/// A wide problem goes to LAPACK whole, and LAPACK counts in 32 bits.
const MAX_WIDE_CELLS: usize = i32::MAX as usize;

/// No scaled value exceeds this power of two, so that differences of them stay finite.
const MAX_SCALED_EXPONENT: i32 = 900;

/// The rough cost of scanning one value.
const SCAN_CYCLES_PER_CELL: usize = 2;

/// Refuses a problem whose workspace would be out of all proportion. Some kinds of fit need a
/// square factor of all the columns, whatever the rows.
pub(crate) fn check_size(x_shape: (usize, usize), needs_square: bool) -> Result<()> {
    let (rows, columns) = x_shape;
    if needs_square && columns > MAX_SIDE {
        let requirement = format!("at most {MAX_SIDE} for this kind of fit");
        return Err(Error::invalid(
            "the number of features",
            columns,
            requirement,
        ));
    }
    if rows.min(columns) > MAX_SIDE
        || columns > rows && rows.saturating_mul(columns) > MAX_WIDE_CELLS
    {
        return Err(Error::TooLarge {
            x_shape,
            max_side: MAX_SIDE,
            max_cells: MAX_WIDE_CELLS,
        });
    }
    Ok(())
}

/// Names the first NaN or infinity in `values`.
pub(crate) fn check_finite(values: &Values<'_>, input: Input) -> Result<()> {
    (0..values.shape().0).try_for_each(|row| check_row(values, row, input))
}

/// Names the first in one row.
#[inline]
pub(crate) fn check_row(values: &Values<'_>, row: usize, input: Input) -> Result<()> {
    let columns = values.shape().1;
    match (0..columns).find(|&column| !values.get(row, column).is_finite()) {
        None => Ok(()),
        Some(column) => Err(Error::NonFinite {
            input,
            row,
            value: values.get(row, column),
            column: (input == Input::X || columns > 1).then_some(column),
        }),
    }
}

/// Powers of two under which no square overflows or underflows. They are 1 for ordinary data.
pub(crate) struct Scales {
    /// For the square roots of the weights.
    pub root: f64,
    /// For the columns that were asked about.
    pub columns: Vec<f64>,
}

impl Design<'_> {
    /// Names the first NaN or infinity among the features, or else among the targets.
    pub fn check_finite(&self) -> Result<()> {
        // The search for missing values has seen to it.
        if !self.missing().is_empty() {
            return Ok(());
        }
        check_finite(self.x(), Input::X)?;
        check_finite(&self.y(), Input::Y)
    }

    /// Names the first weight that is negative or not finite.
    pub fn check_weights(&self) -> Result<()> {
        let Some(weights) = &self.weights() else {
            return Ok(());
        };
        check_finite(weights, Input::Weights)?;
        match (0..self.rows()).find(|&row| self.weight(row) < 0.0) {
            Some(row) => Err(Error::NegativeWeight {
                row,
                value: self.weight(row),
            }),
            None => Ok(()),
        }
    }

    /// Checks the weights, which must not all be zero, and returns the largest.
    pub fn heaviest_weight(&self) -> Result<f64> {
        self.check_weights()?;
        let rows = if self.is_weighted() { self.rows() } else { 1 };
        let heaviest = largest((0..rows).map(|row| self.weight(row)));
        if heaviest > 0.0 {
            Ok(heaviest)
        } else {
            Err(Error::nothing_counts(self.missing().len(), self.rows()))
        }
    }

    /// Checks every value, and finds the scales of all the columns.
    pub fn check_values(&self) -> Result<Scales> {
        self.safe_scales(&(0..self.columns()).collect::<Vec<_>>())
    }

    /// Checks the weights and the values in `columns`, and finds their scales.
    pub fn safe_scales(&self, columns: &[usize]) -> Result<Scales> {
        let heaviest_root = self.heaviest_weight()?.sqrt();
        let count = columns.len();
        let mut magnitudes = vec![[0.0; 2]; count];
        let chunks = columns
            .chunks(SCAN_SIDE)
            .zip(magnitudes.chunks_mut(SCAN_SIDE));
        let cycles = self
            .rows()
            .saturating_mul(SCAN_CYCLES_PER_CELL * columns.len());
        self.engine.for_each(
            cycles,
            chunks,
            || (),
            |(), (columns, out)| {
                // Many chunks are shared among the threads; a single one shares its rows.
                let engine = if out.len() == count {
                    self.engine
                } else {
                    self.engine.serial()
                };
                out.copy_from_slice(&self.magnitudes(columns, heaviest_root, engine));
            },
        );
        if magnitudes.iter().any(|[weighted, _]| !weighted.is_finite()) {
            self.check_finite()?;
        }
        let scale = |[weighted, plain]: [f64; 2]| {
            let wanted = scale_for(if weighted > 0.0 { weighted } else { plain });
            wanted.min(power_of_two(MAX_SCALED_EXPONENT - exponent(plain)))
        };
        Ok(Scales {
            root: scale_for(heaviest_root),
            columns: magnitudes.into_iter().map(scale).collect(),
        })
    }

    /// The largest magnitude in each column: times each row's share of the heaviest root weight,
    /// and plain over the rows that count. The first is not finite if any value is not.
    fn magnitudes(&self, columns: &[usize], heaviest_root: f64, engine: Engine) -> Vec<[f64; 2]> {
        // As integers, the bits of magnitudes sort like the magnitudes, with NaN above all.
        let bits = |value: f64| value.abs().to_bits() as i64;
        let maps = vec![Affine::IDENTITY; columns.len()];
        let packing = Packing {
            columns: Some(columns),
            maps: &maps,
            lead: Lead::Weights(1.0),
            is_checked: false,
        };
        let pass = Pass {
            block_rows: SCAN_SIDE,
            cycles_per_row: SCAN_CYCLES_PER_CELL * columns.len(),
            features: 0..0,
            loops: 0,
            engine,
        };
        let scan = |block: &mut Block, maxima: &mut Vec<[i64; 2]>, rows, upcoming: &mut _| {
            self.pack(block, rows, &packing, upcoming);
            let shares: Vec<f64> = block
                .col(0)
                .iter()
                .map(|w| w.sqrt() / heaviest_root)
                .collect();
            vectorized(
                self.engine.arch,
                #[inline(always)]
                || {
                    for (j, maximum) in (1..).zip(maxima) {
                        let [mut weighted, mut plain] = *maximum;
                        for (&value, &share) in block.col(j).iter().zip(&shares) {
                            weighted = weighted.max(bits(value * share));
                            plain = plain.max(if share > 0.0 { bits(value) } else { 0 });
                        }
                        *maximum = [weighted, plain];
                    }
                },
            );
        };
        let maxima = self.reduce(
            pass,
            |rows| Block::new(rows, 1 + columns.len()),
            || vec![[0; 2]; columns.len()],
            scan,
            |a, b| {
                a.iter()
                    .zip(b)
                    .map(|(a, b)| [a[0].max(b[0]), a[1].max(b[1])])
                    .collect()
            },
        );
        maxima
            .into_iter()
            .map(|pair| pair.map(|bits| f64::from_bits(bits as u64)))
            .collect()
    }
}
