//! The factor by Householder QR of row blocks, merged in a tree. It never squares the data.

use super::frame::Frame;
use super::triangle::{Factor, Route};
use crate::data::{
    design::Design,
    pack::{Lead, Packing},
    pass::Pass,
};
use crate::kernel::{
    block::Block,
    lanes::MAX_LANES,
    tuning::{QR_ROWS_PER_COLUMN, QR_SMALL_BLOCK_ROWS},
};
use crate::linalg::{
    lapack,
    lapack::{UNTHREADED_CELLS, UNTHREADED_COLUMNS},
    matrix::Matrix,
};

impl Factor {
    /// Factors a design whose values are checked, and whose means `frame` already holds.
    pub fn by_qr(design: &Design<'_>, frame: Frame) -> Self {
        let columns = design.columns();
        let ones = usize::from(frame.is_centred);
        let width = ones + columns;
        // Small blocks are ours to share among threads. Large ones are LAPACK's, one at a time.
        let (block_rows, engine) = if width <= UNTHREADED_COLUMNS {
            let rows = (UNTHREADED_CELLS / width - width).min(QR_SMALL_BLOCK_ROWS);
            (rows - rows % MAX_LANES, design.engine)
        } else {
            (QR_ROWS_PER_COLUMN * width, design.engine.serial())
        };
        let pass = Pass {
            block_rows,
            cycles_per_row: width * width,
            features: 0..0,
            loops: 0,
            engine,
        };
        let packing = Packing {
            columns: None,
            maps: &frame.maps,
            lead: Lead::RootWeights(frame.root_scale),
            is_checked: true,
        };
        let triangle = design.reduce(
            pass,
            |rows| Block::new(rows, 1 + columns),
            || Matrix::zeros(width, width),
            |block, triangle, rows, upcoming| {
                design.pack(block, rows, &packing, upcoming);
                *triangle = with_rows(triangle, block.rows(), |j| block.col(1 - ones + j));
            },
            |triangle, other| with_rows(&triangle, width, |j| other.col(j)),
        );
        Self {
            frame,
            r: triangle.crop((ones, ones), (columns, columns)),
            route: Route::Qr,
        }
    }
}

/// The triangular factor of `triangle` with `rows` more rows beneath it.
fn with_rows<'a>(triangle: &Matrix, rows: usize, column: impl Fn(usize) -> &'a [f64]) -> Matrix {
    let width = triangle.cols();
    let mut stack = Matrix::zeros(width + rows, width);
    for j in 0..width {
        let (top, bottom) = stack.col_mut(j).split_at_mut(width);
        top.copy_from_slice(triangle.col(j));
        bottom.copy_from_slice(&column(j)[..rows]);
    }
    lapack::triangularize(&mut stack);
    Matrix::from_fn(width, width, |i, j| stack[(i, j)])
}
