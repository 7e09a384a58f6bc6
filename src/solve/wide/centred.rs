//! The rows of a wide design, scaled, centred and weighted: in a copy, or where the user has them.

use std::mem::MaybeUninit;

use ndarray::{Array2, ArrayBase, ArrayView2, ArrayViewMut2, Axis, Ix2, ViewRepr, s};

use super::centring::Centring;
use crate::data::{check::Scales, design::Design};
use crate::error::Result;
use crate::factor::{frame::Frame, triangle::Route};
use crate::kernel::{block::Affine, threads::Engine, tuning::CENTRED_TOGETHER, values::Values};
use crate::linalg::{
    matrix::{Matrix, largest},
    memory::room_for,
    scaling::{is_safe, log_product, scale_for},
};
use crate::solve::problem::{Problem, Solver, ill_conditioned};

/// The rough cost of centring one value.
const CYCLES_PER_CELL: usize = 4;

/// The rows of positive weight of a wide design, centred and times their root weights.
pub(crate) struct Centred<'a> {
    pub frame: Frame,
    pub norms: Vec<f64>,
    x: Cells<'a>,
    pub y: Array2<f64>,
    /// The scaled square roots of the weights.
    pub roots: Vec<f64>,
    pub engine: Engine,
}

enum Cells<'a> {
    Owned(Array2<f64>),
    /// An `ArrayViewMut2`, spelled out so that its lifetime can shrink.
    Borrowed(ArrayBase<ViewRepr<&'a mut f64>, Ix2, f64>),
}

impl Centred<'_> {
    pub fn x(&self) -> ArrayView2<'_, f64> {
        match &self.x {
            Cells::Owned(x) => x.view(),
            Cells::Borrowed(x) => x.view(),
        }
    }

    /// Centres a copy of the design's features.
    pub fn copy_of(design: &Design<'_>, problem: &Problem) -> Result<Self> {
        let root = scale_for(design.heaviest_weight()?.sqrt());
        let unscaled = Scales {
            root,
            columns: vec![1.0; design.columns()],
        };
        // Bad or extreme values show in the norms, so ordinary input is read only once.
        let centred = Workspace::new(design, problem, unscaled).centre_copy(design.x());
        let Self { frame, norms, .. } = &centred;
        let is_ordinary =
            |(j, &norm): (usize, &f64)| is_safe(frame.raw_norm(j, norm) / frame.weight.sqrt());
        if problem.solver != Solver::Cholesky
            && frame.rows == design.rows()
            && norms.iter().enumerate().all(is_ordinary)
        {
            return Ok(centred);
        }
        drop(centred);
        Ok(Workspace::checked(design, problem)?.centre_copy(design.x()))
    }

    /// The rows themselves have the products of the data, and so can stand in for a triangle.
    pub fn into_columns(self) -> (Frame, Matrix, Route) {
        let (x, y) = (self.x(), &self.y);
        let cell = |i, j| {
            if j < x.ncols() {
                x[(i, j)]
            } else {
                y[(i, j - x.ncols())]
            }
        };
        let columns = Matrix::from_fn(x.nrows(), self.norms.len(), cell);
        (self.frame, columns, Route::Qr)
    }
}

/// All of a wide design but its features, about to be centred.
pub(crate) struct Workspace {
    frame: Frame,
    /// The rows of positive weight, and the scaled square roots of those weights.
    rows: Vec<usize>,
    roots: Vec<f64>,
    y: Array2<f64>,
    engine: Engine,
}

impl Workspace {
    /// Finds every fault of the input, while the input is still whole.
    pub fn checked(design: &Design<'_>, problem: &Problem) -> Result<Self> {
        let scales = design.check_values()?;
        if problem.solver == Solver::Cholesky && !problem.penalty.shrinks() {
            return Err(ill_conditioned(f64::INFINITY));
        }
        Ok(Self::new(design, problem, scales))
    }

    fn new(design: &Design<'_>, problem: &Problem, scales: Scales) -> Self {
        let rows: Vec<usize> = design.counted_rows().collect();
        let roots: Vec<f64> = rows
            .iter()
            .map(|&row| design.weight(row).sqrt() * scales.root)
            .collect();
        let frame = Frame {
            maps: scales
                .columns
                .iter()
                .map(|&scale| Affine { scale, origin: 0.0 })
                .collect(),
            root_scale: scales.root,
            weight: roots.iter().map(|root| root * root).sum(),
            heaviest: largest(roots.iter().copied()).powi(2),
            rows: rows.len(),
            log_weight: 2.0 * log_product(&roots).1,
            ..Frame::for_design(design, problem.fit_intercept)
        };
        let y = Array2::from_shape_fn((rows.len(), design.y().shape().1), |(i, j)| {
            design.y().get(rows[i], j)
        });
        Self {
            frame,
            rows,
            roots,
            y,
            engine: design.engine,
        }
    }

    /// Centres the features in their own memory.
    pub fn centre_in_place(mut self, mut x: ArrayViewMut2<'_, f64>) -> Centred<'_> {
        for (to, &from) in self
            .rows
            .iter()
            .enumerate()
            .filter(|&(to, &from)| to != from)
        {
            let (mut to, from) = x.multi_slice_mut((s![to, ..], s![from, ..]));
            to.assign(&from);
        }
        let mut x = x.slice_move(s![..self.rows.len(), ..]);
        let norms = self.centre(x.view_mut(), |_, chunk| chunk);
        self.finish(Cells::Borrowed(x), norms)
    }

    fn centre_copy(mut self, source: &Values<'_>) -> Centred<'static> {
        let (shape, rows) = ((self.rows.len(), self.frame.features), self.rows.clone());
        // Zeroing the copy first would take a third of the time of the whole fit.
        let mut cells = room_for(shape.0 * shape.1);
        let room = &mut cells.spare_capacity_mut()[..shape.0 * shape.1];
        let room = ArrayViewMut2::from_shape(shape, room).expect("a cell for each");
        let norms = self.centre(room, |left, mut chunk| {
            let source = source.slice(0..source.shape().0, left..left + chunk.ncols());
            for (mut row, &from) in chunk.rows_mut().into_iter().zip(&rows) {
                let row = row.as_slice_mut().expect("the copy is row-major");
                source.zip_row(from, row, |cell, value| *cell = MaybeUninit::new(value));
            }
            // SAFETY: each row of the chunk has been written from a source of its width.
            unsafe { chunk.assume_init() }
        });
        // SAFETY: the chunks cover all the cells.
        unsafe { cells.set_len(shape.0 * shape.1) };
        self.finish(
            Cells::Owned(Array2::from_shape_vec(shape, cells).expect("a cell for each")),
            norms,
        )
    }

    fn finish(self, x: Cells<'_>, norms: Vec<f64>) -> Centred<'_> {
        let Self {
            frame,
            roots,
            y,
            engine,
            ..
        } = self;
        Centred {
            frame,
            norms,
            x,
            y,
            roots,
            engine,
        }
    }

    /// Scales, centres and weights `y` and `x`, and returns the norms of their columns. `load` gets
    /// each chunk of `x` with the index of its first column, and gives it its values.
    fn centre<T: Send>(
        &mut self,
        mut x: ArrayViewMut2<'_, T>,
        load: impl Fn(usize, ArrayViewMut2<'_, T>) -> ArrayViewMut2<'_, f64> + Sync,
    ) -> Vec<f64> {
        let Frame {
            maps,
            shifts,
            features,
            is_centred,
            weight,
            ..
        } = &mut self.frame;
        let centring = Centring {
            roots: &self.roots,
            weight: *weight,
            is_centred: *is_centred,
            engine: self.engine,
        };
        let mut norms = vec![0.0; maps.len()];
        let ((x_maps, y_maps), (x_shifts, y_shifts)) =
            (maps.split_at_mut(*features), shifts.split_at_mut(*features));
        let (x_norms, y_norms) = norms.split_at_mut(*features);
        centring.apply(self.y.view_mut(), y_maps, y_shifts, y_norms);

        let cycles = CYCLES_PER_CELL * x.len();
        let chunks = x
            .axis_chunks_iter_mut(Axis(1), CENTRED_TOGETHER)
            .zip(x_maps.chunks_mut(CENTRED_TOGETHER))
            .zip(
                x_shifts
                    .chunks_mut(CENTRED_TOGETHER)
                    .zip(x_norms.chunks_mut(CENTRED_TOGETHER)),
            )
            .enumerate();
        self.engine.for_each(
            cycles,
            chunks,
            || (),
            |(), (index, ((chunk, maps), (shifts, norms)))| {
                centring.apply(load(index * CENTRED_TOGETHER, chunk), maps, shifts, norms);
            },
        );
        norms
    }
}
