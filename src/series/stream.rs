//! The state of an accumulator: the factors of the rows so far, and a buffer of the latest rows.
//!
//! Factors of like size merge, as the digits of a binary counter carry. So memory and rounding grow
//! only with the logarithm of the number of rows.

use ndarray::ArrayView2;

use crate::data::{
    check::check_size,
    design::{Design, check_width},
};
use crate::error::{Error, Result};
use crate::factor::{merge::Merger, triangle::Factor};
use crate::kernel::{
    tuning::{BUFFER_CELLS, MIN_BUFFER_ROWS},
    values::Values,
};
use crate::model::settings::Params;
use crate::solve::{chunk::mergeable_factor, solution::Solution};

/// An accumulator without its float type.
#[derive(Clone, Debug)]
pub(crate) struct Stream {
    pub params: Params,
    pub features: usize,
    epsilon: f64,
    /// As in a [`Frame`](crate::factor::frame::Frame).
    pub spacings: Vec<f64>,
    buffer_cells: usize,
    /// Like the digits of a binary counter: level `i` holds about `2^i` chunks. A chain of merges
    /// would gather enough rounding to fake a rank; a tree does not.
    pub levels: Vec<Option<Factor>>,
    /// Checked rows of positive weight that wait to be factored, each followed by its target.
    buffer: Vec<f64>,
    /// Their weights, up to the last that is not 1.
    weights: Vec<f64>,
    /// Whether a row has come with weight zero, which explains why none may count.
    pub has_weightless_rows: bool,
    /// The rows that were dropped for a missing value.
    pub n_dropped: usize,
}

impl Stream {
    pub fn new(params: &Params, features: usize, epsilon: f64) -> Self {
        Self {
            params: params.clone(),
            features,
            epsilon,
            spacings: Vec::new(),
            buffer_cells: BUFFER_CELLS
                .max(MIN_BUFFER_ROWS.saturating_mul(features.saturating_add(1))),
            levels: Vec::new(),
            buffer: Vec::new(),
            weights: Vec::new(),
            has_weightless_rows: false,
            n_dropped: 0,
        }
    }

    pub fn rows(&self) -> usize {
        self.buffered_rows()
            + self
                .levels
                .iter()
                .flatten()
                .map(|factor| factor.frame.rows)
                .sum::<usize>()
    }

    pub fn solve(&self) -> Result<Solution> {
        let Some(mut total) = self.total()? else {
            return Err(match self.n_dropped {
                _ if self.has_weightless_rows => Error::ZeroTotalWeight,
                0 => Error::NoRows,
                rows => Error::AllMissing { rows },
            });
        };
        total.frame.spacings.clone_from(&self.spacings);
        let solution = self.params.solve_factor(total, self.params.engine())?;
        Ok(Solution {
            n_dropped: self.n_dropped,
            ..solution
        })
    }

    /// Makes room for rows whose columns have these spacings, which are as in a frame: each column
    /// keeps the coarsest that it has had.
    pub fn coarsen(&mut self, spacings: &[f64]) {
        if self.spacings.is_empty() && (spacings.is_empty() || self.rows() == 0) {
            self.spacings.extend_from_slice(spacings);
            return;
        }
        self.spacings.resize(self.features + 1, self.epsilon);
        for (j, ours) in self.spacings.iter_mut().enumerate() {
            *ours = ours.max(spacings.get(j).copied().unwrap_or(self.epsilon));
        }
    }

    /// The memory that it holds on the heap.
    pub fn heap_bytes(&self) -> usize {
        let of_factor = |Factor { frame, r, .. }: &Factor| {
            size_of_val(r.as_slice())
                + size_of_val(&frame.maps[..])
                + size_of_val(&frame.shifts[..])
        };
        let floats = self.buffer.capacity() + self.weights.capacity() + self.spacings.capacity();
        floats * size_of::<f64>()
            + self.levels.capacity() * size_of::<Option<Factor>>()
            + self.levels.iter().flatten().map(of_factor).sum::<usize>()
    }

    /// The short way for a good row. It declines the first of each buffer, which takes the long
    /// way and so has the settings checked.
    #[inline]
    pub fn buffer_row<F: Copy + Into<f64>>(&mut self, row: &[F], y: F) -> bool {
        let is_finite = row
            .iter()
            .fold(y.into().is_finite(), |all, &x| all & x.into().is_finite());
        let is_taken = is_finite
            && row.len() == self.features
            && !self.buffer.is_empty()
            && self.spacings.is_empty();
        if is_taken {
            self.buffer.extend(row.iter().map(|&x| x.into()));
            self.buffer.push(y.into());
        }
        is_taken
    }

    pub fn check(&self) -> Result<()> {
        check_size((0, self.features), true)?;
        self.params.check((0, self.features))
    }

    fn buffered_rows(&self) -> usize {
        self.buffer.len() / self.features.saturating_add(1)
    }

    pub fn update(
        &mut self,
        x: Values<'_>,
        y: Values<'_>,
        weights: Option<Values<'_>>,
    ) -> Result<()> {
        self.check()?;
        let design = match Design::new(x, y, weights, self.params.engine()) {
            Err(Error::NoRows) if x.shape().1 == 0 => return Ok(()),
            Err(Error::NoRows) => return check_width(x.shape(), self.features),
            design => design?,
        };
        check_width(x.shape(), self.features)?;
        let design = self.params.screen(design)?;
        let has_rows = design.counted_rows().next().is_some();
        let is_large =
            has_rows && design.rows().saturating_mul(design.columns()) >= self.buffer_cells;
        let factor = is_large
            .then(|| mergeable_factor(&design, &self.params.problem))
            .transpose()?;
        if !is_large {
            design.check_weights()?;
            design.check_finite()?;
        }

        self.coarsen(&design.spacings());
        self.n_dropped = self.n_dropped.saturating_add(design.missing().len());
        self.has_weightless_rows |= !has_rows && design.missing().len() < design.rows();
        match factor {
            Some(factor) => self.carry(factor, 0),
            None => design
                .counted_rows()
                .for_each(|row| design.read_row(row, self.new_row(design.weight(row)))),
        }
        self.flush_if_full()
    }

    /// Makes room in the buffer for a row of this weight.
    fn new_row(&mut self, weight: f64) -> &mut [f64] {
        if weight != 1.0 {
            self.weights.resize(self.buffered_rows(), 1.0);
            self.weights.push(weight);
        }
        let start = self.buffer.len();
        self.buffer.resize(start + self.features + 1, 0.0);
        &mut self.buffer[start..]
    }

    #[inline]
    pub fn flush_if_full(&mut self) -> Result<()> {
        if self.buffer.len() < self.buffer_cells {
            Ok(())
        } else {
            self.flush()
        }
    }

    pub fn compact(&mut self) -> Result<()> {
        self.flush()?;
        (self.buffer, self.weights) = (Vec::new(), Vec::new());
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        if let Some(factor) = self.buffer_factor()? {
            self.carry(factor, 0);
            self.buffer.clear();
            self.weights.clear();
        }
        Ok(())
    }

    fn buffer_factor(&self) -> Result<Option<Factor>> {
        let (rows, features) = (self.buffered_rows(), self.features);
        if rows == 0 {
            return Ok(None);
        }
        let cells = Values::from(
            ArrayView2::from_shape((rows, features + 1), &self.buffer).expect("whole rows"),
        );
        let mut weights = self.weights.clone();
        weights.resize(if weights.is_empty() { 0 } else { rows }, 1.0);

        let (x, y) = (
            cells.slice(0..rows, 0..features),
            cells.slice(0..rows, features..features + 1),
        );
        let design = Design::new(
            x,
            y,
            (!weights.is_empty()).then(|| Values::column(&weights)),
            self.params.engine().serial(),
        )?;
        let mut factor = mergeable_factor(&design, &self.params.problem)?;
        factor.frame.epsilon = self.epsilon;
        Ok(Some(factor))
    }

    fn merger(&self) -> Merger {
        Merger::new(self.features + 1, self.params.engine())
    }

    /// Adds a factor to the counter, as one digit at `level`.
    fn carry(&mut self, mut factor: Factor, mut level: usize) {
        // The stream keeps them for all its factors.
        factor.frame.spacings = Vec::new();
        while let Some(waiting) = self.levels.get_mut(level).and_then(Option::take) {
            self.merger().merge(&mut factor, &waiting);
            level += 1;
        }
        self.levels.resize(self.levels.len().max(level + 1), None);
        self.levels[level] = Some(factor);
    }

    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.check()?;
        let (ours, theirs) = (&self.params, &other.params);
        if other.features != self.features {
            return Err(Error::invalid(
                "the other accumulator's number of features",
                other.features,
                self.features.to_string(),
            ));
        }
        if theirs.get_fit_intercept() != ours.get_fit_intercept() {
            let requirement = ours.get_fit_intercept().to_string();
            return Err(Error::invalid(
                "the other accumulator's fit_intercept",
                theirs.get_fit_intercept(),
                requirement,
            ));
        }
        if let Some((ours, theirs)) = ours
            .get_feature_names()
            .zip(theirs.get_feature_names())
            .filter(|(ours, theirs)| ours != theirs)
        {
            return Err(Error::invalid(
                "the other accumulator's feature_names",
                theirs,
                format!("{ours:?}"),
            ));
        }
        if let Some((ours, theirs)) = ours
            .get_target_name()
            .zip(theirs.get_target_name())
            .filter(|(ours, theirs)| ours != theirs)
        {
            return Err(Error::invalid(
                "the other accumulator's target_name",
                theirs,
                format!("{ours:?}"),
            ));
        }
        self.params.adopt_names(theirs);
        if other.rows() > 0 || !other.spacings.is_empty() {
            self.coarsen(&other.spacings);
        }
        self.has_weightless_rows |= other.has_weightless_rows;
        self.n_dropped = self.n_dropped.saturating_add(other.n_dropped);
        for (level, factor) in other.levels.iter().enumerate() {
            factor
                .iter()
                .for_each(|factor| self.carry(factor.clone(), level));
        }
        for (index, row) in other.buffer.chunks_exact(self.features + 1).enumerate() {
            self.new_row(other.weights.get(index).copied().unwrap_or(1.0))
                .copy_from_slice(row);
        }
        self.flush_if_full()
    }

    /// The factor of all the rows, if there are any.
    fn total(&self) -> Result<Option<Factor>> {
        self.check()?;
        let mut total = self.buffer_factor()?;
        for factor in self.levels.iter().flatten() {
            match &mut total {
                Some(total) => self.merger().merge(total, factor),
                None => total = Some(factor.clone()),
            }
        }
        Ok(total)
    }
}
