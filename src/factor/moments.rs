//! The moments of a design: its means and the products of its centred columns.
//!
//! They take one pass over the rows, which for most fits is the only one.

use super::frame::Frame;
use crate::data::{
    design::Design,
    pack::{Lead, Packing},
    pass::Pass,
};
use crate::error::Result;
use crate::kernel::{
    block::{Affine, Block},
    gram::{add_gram, gram_tiles},
    tuning::{GRAM_BLOCK_ROWS, MANY_COLUMNS},
    whiten::whiten,
};
use crate::linalg::{
    arch::vectorized,
    matrix::{Matrix, add_scaled, largest},
    scaling::{is_safe, log_product},
};

/// An origin is poor if centring cancels more than this share of a column's squares: two bits.
const MAX_CANCELLED: f64 = 0.75;
/// A correction gains about 16 digits, and an origin is at most 32 from the spread that matters.
const MAX_ORIGIN_CORRECTIONS: usize = 3;

pub(crate) struct Moments {
    pub frame: Frame,
    /// The upper triangle of the weighted, centred cross-products.
    pub products: Matrix,
    /// The square roots of its diagonal.
    pub norms: Vec<f64>,
}

/// The Gram matrix of `[1, X - origin, y - origin]`, and the rows that count.
struct Sums {
    gram: Matrix,
    rows: usize,
    log_weight: f64,
    heaviest_root: f64,
}

impl Moments {
    /// Reads the rows once, and again only if their magnitudes are extreme or the origin is poor.
    pub fn of(design: &Design<'_>, is_centred: bool) -> Result<Self> {
        let mut frame = Frame::for_design(design, is_centred);
        let mut sums = sum_about_sample(design, &mut frame, false);
        if rescale(design, &mut frame, &sums.gram)? {
            sums = sum_about_sample(design, &mut frame, true);
        }
        for _ in 0..MAX_ORIGIN_CORRECTIONS {
            if !is_centred || !correct_origin(&mut frame, &sums.gram) {
                break;
            }
            sums = sum(design, &frame, true, None);
        }
        Ok(Self::centre(frame, sums))
    }

    /// The moments of the same rows times the inverse of the triangle `r`, from one more pass.
    pub(super) fn whitened(&self, design: &Design<'_>, r: &Matrix) -> Self {
        let mut frame = self.frame.clone();
        // An origin near the mean in every column may still be far from it in a thin direction.
        for (map, &shift) in frame.maps.iter_mut().zip(&frame.shifts) {
            map.origin += shift;
        }
        let sums = sum(design, &frame, true, Some(r));
        Self::centre(frame, sums)
    }

    /// Eliminates the column of ones: the first step of a Cholesky factorisation.
    fn centre(
        mut frame: Frame,
        Sums {
            mut gram,
            rows,
            log_weight,
            heaviest_root,
        }: Sums,
    ) -> Self {
        let columns = frame.maps.len();
        (frame.weight, frame.rows, frame.log_weight) = (gram[(0, 0)], rows, log_weight);
        frame.heaviest = heaviest_root * heaviest_root;
        if frame.is_centred {
            for j in 0..columns {
                let total = gram[(0, 1 + j)];
                frame.shifts[j] = total / frame.weight;
                add_scaled(&mut gram.col_mut(1 + j)[1..=1 + j], -total, &frame.shifts);
            }
        }
        let products = gram.crop((1, 1), (columns, columns));
        let norms = (0..columns)
            .map(|j| products[(j, j)].max(0.0).sqrt())
            .collect();
        Self {
            frame,
            products,
            norms,
        }
    }

    pub fn product(&self, i: usize, j: usize) -> f64 {
        self.products[(i.min(j), i.max(j))]
    }

    pub fn correlation(&self, i: usize, j: usize) -> f64 {
        if i == j {
            1.0
        } else {
            self.product(i, j) / (self.norms[i] * self.norms[j])
        }
    }
}

fn sum_about_sample(design: &Design<'_>, frame: &mut Frame, is_checked: bool) -> Sums {
    if frame.is_centred {
        design.sample_origin(&mut frame.maps, frame.root_scale);
    }
    sum(design, frame, is_checked, None)
}

fn sum(design: &Design<'_>, frame: &Frame, is_checked: bool, divisor: Option<&Matrix>) -> Sums {
    let no_shifts = vec![0.0; divisor.map_or(0, Matrix::cols)];
    let (width, arch) = (1 + design.columns(), design.engine.arch);
    let packing = Packing {
        columns: None,
        maps: &frame.maps,
        lead: Lead::RootWeights(frame.root_scale),
        is_checked,
    };
    let pass = Pass {
        block_rows: if width < MANY_COLUMNS {
            GRAM_BLOCK_ROWS
        } else {
            2 * GRAM_BLOCK_ROWS
        },
        // Under a cycle a value to pack, and eight products a cycle over half the matrix.
        cycles_per_row: width + width * width / 16,
        features: 0..design.features(),
        loops: gram_tiles(arch, width),
        engine: design.engine,
    };
    design.reduce(
        pass,
        |rows| Block::new(rows, width),
        || Sums {
            gram: Matrix::zeros(width, width),
            rows: 0,
            log_weight: 0.0,
            heaviest_root: 0.0,
        },
        |block, sums, rows, upcoming| {
            design.pack(block, rows, &packing, upcoming);
            if let Some(r) = divisor {
                whiten(arch, block, r, &no_shifts);
            }
            add_gram(arch, block, &mut sums.gram, upcoming);
            let ((counted, log_roots), heaviest_root) = if design.is_weighted() {
                vectorized(
                    arch,
                    #[inline(always)]
                    || {
                        (
                            log_product(block.col(0)),
                            largest(block.col(0).iter().copied()),
                        )
                    },
                )
            } else {
                ((block.rows(), 0.0), 1.0)
            };
            sums.heaviest_root = sums.heaviest_root.max(heaviest_root);
            sums.rows += counted;
            sums.log_weight += 2.0 * log_roots;
        },
        |mut sums, other| {
            for j in 0..width {
                add_scaled(&mut sums.gram.col_mut(j)[..=j], 1.0, other.gram.col(j));
            }
            sums.rows += other.rows;
            sums.heaviest_root = sums.heaviest_root.max(other.heaviest_root);
            sums.log_weight += other.log_weight;
            sums
        },
    )
}

/// Looks closer where the Gram matrix shows bad or extreme input, and says whether to sum again.
///
/// NaN, infinity and negative weights all reach its diagonal, so good input needs no other check.
fn rescale(design: &Design<'_>, frame: &mut Frame, gram: &Matrix) -> Result<bool> {
    let weight = gram[(0, 0)];
    let is_weight_safe = is_safe(weight.sqrt());
    let magnitude =
        |j: usize| (gram[(1 + j, 1 + j)] / weight + frame.maps[j].origin.powi(2)).sqrt();
    let suspects: Vec<usize> = (0..design.columns())
        .filter(|&j| !is_weight_safe || !is_safe(magnitude(j)))
        .collect();
    if is_weight_safe && suspects.is_empty() {
        return Ok(false);
    }
    let scales = design.safe_scales(&suspects)?;
    let are_zero_columns = is_weight_safe
        && suspects
            .iter()
            .zip(&scales.columns)
            .all(|(&j, &scale)| scale == 1.0 && magnitude(j) == 0.0);
    if are_zero_columns {
        return Ok(false);
    }
    frame.root_scale = scales.root;
    for (j, scale) in suspects.into_iter().zip(scales.columns) {
        frame.maps[j].scale = scale;
    }
    Ok(true)
}

/// If any origin is poor, moves them all to the mean, and says whether that changed one.
fn correct_origin(frame: &mut Frame, gram: &Matrix) -> bool {
    let shift = |j: usize| gram[(0, 1 + j)] / gram[(0, 0)];
    let is_poor = |(j, map): (usize, &Affine)| {
        shift(j) * gram[(0, 1 + j)] > MAX_CANCELLED * gram[(1 + j, 1 + j)]
            && map.origin + shift(j) != map.origin
    };
    let any_poor = frame.maps.iter().enumerate().any(is_poor);
    if any_poor {
        frame
            .maps
            .iter_mut()
            .enumerate()
            .for_each(|(j, map)| map.origin += shift(j));
    }
    any_poor
}
