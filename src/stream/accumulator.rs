//! A fit of rows that are seen once.

use std::marker::PhantomData;

use ndarray::{ArrayRef, ArrayRef1, ArrayView2, Axis, aview1};

use crate::design::{Design, check_finite, check_size, check_width};
use crate::error::{Error, Input, Result};
use crate::factor::{Factor, Merger};
use crate::float::{FeatureDim, Float, epsilon, values};
use crate::kernel::Values;
use crate::model::LinearRegression;
use crate::params::Params;
use crate::solve::{mergeable_factor, solve_factor};

/// Single rows and small chunks wait until they make this many cells, to share the cost of a merge...
const BUFFER_CELLS: usize = 8192;
/// ...and at least this many rows.
const MIN_BUFFER_ROWS: usize = 256;

/// A fit that takes its rows in any number of chunks, from [`Params::accumulator`].
///
/// Its memory grows with the logarithm of the rows seen. Accumulators of different rows
/// [merge](Self::merge), in any order. The rows are not there to refine against, so a fit has the
/// accuracy of QR alone; its [report](LinearRegression::report) gives the bound.
///
/// ```
/// use ndarray_ols::{LinearRegression, ndarray::array};
///
/// let mut accumulator = LinearRegression::builder().accumulator(1);
/// accumulator.update(&array![1.0, 2.0], &array![3.0, 5.0])?;
/// accumulator.update_one(&[3.0], 7.0)?;
/// assert_eq!(format!("{:.2}", accumulator.fit()?), "y = 2.00x + 1.00");
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Accumulator<F = f64> {
    pub(crate) stream: Stream,
    float: PhantomData<F>,
}

impl Params {
    /// An empty [`Accumulator`] with these settings. Its first use checks them.
    pub fn accumulator<F: Float>(&self, n_features: usize) -> Accumulator<F> {
        let stream = Stream {
            params: self.clone(),
            features: n_features,
            epsilon: epsilon::<F>(),
            buffer_cells: BUFFER_CELLS
                .max(MIN_BUFFER_ROWS.saturating_mul(n_features.saturating_add(1))),
            levels: Vec::new(),
            buffer: Vec::new(),
            weights: Vec::new(),
            has_dropped_rows: false,
        };
        Accumulator {
            stream,
            float: PhantomData,
        }
    }
}

impl<F: Float> Accumulator<F> {
    /// Adds a chunk of rows, which may be empty. A chunk that is refused changes nothing.
    ///
    /// # Errors
    /// [`Error::FeatureCount`], [`Error::LengthMismatch`] or [`Error::NonFinite`] for such input,
    /// with rows counted within the chunk; [`Error::InvalidParameter`] for a setting out of range
    /// or more than 16,384 features.
    pub fn update<D: FeatureDim>(&mut self, x: &ArrayRef<F, D>, y: &ArrayRef1<F>) -> Result<()> {
        if let (Some(row), Some(&[target])) = (x.as_slice(), y.as_slice())
            && x.shape()[0] == 1
            && self.buffer_row(row, target)
        {
            return self.stream.flush_if_full();
        }
        self.stream.update(values(x), values(y), None)
    }

    /// Adds a chunk with a weight for each row. They may all be zero.
    ///
    /// # Errors
    /// Those of [`update`](Self::update), and [`Error::NegativeWeight`].
    pub fn update_weighted<D: FeatureDim>(
        &mut self,
        x: &ArrayRef<F, D>,
        y: &ArrayRef1<F>,
        weights: &ArrayRef1<F>,
    ) -> Result<()> {
        self.stream
            .update(values(x), values(y), Some(values(weights)))
    }

    /// Adds one row: the quickest way to feed a row at a time.
    ///
    /// # Errors
    /// Those of [`update`](Self::update).
    #[inline]
    pub fn update_one(&mut self, row: &[F], y: F) -> Result<()> {
        if self.buffer_row(row, y) {
            return self.stream.flush_if_full();
        }
        self.stream.update(
            values(&aview1(row).insert_axis(Axis(0))),
            values(&aview1(&[y])),
            None,
        )
    }

    /// The short way for a good row. It declines the first of each buffer, which takes the long
    /// way and so has the settings checked.
    #[inline]
    fn buffer_row(&mut self, row: &[F], y: F) -> bool {
        let Stream {
            buffer, features, ..
        } = &mut self.stream;
        let is_finite = row
            .iter()
            .fold(y.into().is_finite(), |all, &x| all & x.into().is_finite());
        let is_taken = is_finite && row.len() == *features && !buffer.is_empty();
        if is_taken {
            buffer.extend(row.iter().map(|&x| x.into()));
            buffer.push(y.into());
        }
        is_taken
    }

    /// Adds all the rows that `other` has seen. The settings stay this accumulator's.
    ///
    /// # Errors
    /// [`Error::InvalidParameter`] if the two differ in their number of features, in
    /// `fit_intercept`, or in the names that both give their features.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.stream.merge(&other.stream)
    }

    /// The fit of all the rows so far. More can be added afterwards.
    ///
    /// # Errors
    /// [`Error::NoRows`] or [`Error::ZeroTotalWeight`] if nothing counts yet, and otherwise those
    /// of [`Params::fit`].
    pub fn fit(&self) -> Result<LinearRegression<F>> {
        let Stream {
            params,
            has_dropped_rows,
            ..
        } = &self.stream;
        let nothing = if *has_dropped_rows {
            Error::ZeroTotalWeight
        } else {
            Error::NoRows
        };
        let factor = self.stream.total()?.ok_or(nothing)?;
        LinearRegression::new(
            params,
            solve_factor(factor, None, &params.problem, params.engine())?,
            0,
        )
    }

    /// The number of rows of positive weight so far.
    pub fn n_rows(&self) -> usize {
        let factored: usize = self
            .stream
            .levels
            .iter()
            .flatten()
            .map(|factor| factor.frame.rows)
            .sum();
        factored + self.stream.buffered_rows()
    }

    /// The number of features.
    pub fn n_features(&self) -> usize {
        self.stream.features
    }

    /// The settings that it fits with.
    pub fn get_params(&self) -> &Params {
        &self.stream.params
    }
}

/// An accumulator without its float type.
#[derive(Clone, Debug)]
pub(crate) struct Stream {
    pub params: Params,
    pub features: usize,
    epsilon: f64,
    pub buffer_cells: usize,
    /// Like the digits of a binary counter: level `i` holds about `2^i` chunks. A chain of merges
    /// would gather enough rounding to fake a rank; a tree does not.
    levels: Vec<Option<Factor>>,
    /// Checked rows of positive weight that wait to be factored, each followed by its target.
    buffer: Vec<f64>,
    /// Their weights, up to the last that is not 1.
    weights: Vec<f64>,
    pub has_dropped_rows: bool,
}

impl Stream {
    pub fn check(&self) -> Result<()> {
        check_size((0, self.features), true)?;
        self.params.check((0, self.features))
    }

    fn buffered_rows(&self) -> usize {
        self.buffer.len() / self.features.saturating_add(1)
    }

    fn update(&mut self, x: Values<'_>, y: Values<'_>, weights: Option<Values<'_>>) -> Result<()> {
        self.check()?;
        let design = match Design::new(x, y, weights, self.params.engine()) {
            Err(Error::NoRows) if x.shape().1 == 0 => return Ok(()),
            Err(Error::NoRows) => return check_width(x.shape(), self.features),
            design => design?,
        };
        check_width(x.shape(), self.features)?;
        if design.rows().saturating_mul(design.columns()) >= self.buffer_cells
            && design.counted_rows().next().is_some()
        {
            let factor = mergeable_factor(&design, &self.params.problem)?;
            self.carry(factor, 0);
            return Ok(());
        }
        design.check_weights()?;
        check_finite(&x, Input::X)?;
        check_finite(&y, Input::Y)?;
        self.has_dropped_rows |= design.counted_rows().next().is_none();
        for row in design.counted_rows() {
            design.read_row(row, self.new_row(design.weight(row)));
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
    fn flush_if_full(&mut self) -> Result<()> {
        if self.buffer.len() < self.buffer_cells {
            Ok(())
        } else {
            self.flush()
        }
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
        let cells = Values::F64(
            ArrayView2::from_shape((rows, features + 1), &self.buffer).expect("whole rows"),
        );
        let mut weights = self.weights.clone();
        weights.resize(if weights.is_empty() { 0 } else { rows }, 1.0);
        let weights = aview1(&weights);
        let (x, y) = (
            cells.slice(0..rows, 0..features),
            cells.slice(0..rows, features..features + 1),
        );
        let design = Design::new(
            x,
            y,
            (!weights.is_empty()).then(|| values(&weights)),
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
    pub fn carry(&mut self, mut factor: Factor, mut level: usize) {
        while let Some(waiting) = self.levels.get_mut(level).and_then(Option::take) {
            self.merger().merge(&mut factor, &waiting);
            level += 1;
        }
        self.levels.resize(self.levels.len().max(level + 1), None);
        self.levels[level] = Some(factor);
    }

    fn merge(&mut self, other: &Self) -> Result<()> {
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
        self.has_dropped_rows |= other.has_dropped_rows;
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
    pub fn total(&self) -> Result<Option<Factor>> {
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
