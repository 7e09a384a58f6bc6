//! The design: the features, targets and weights of a fit, with their shapes checked.
//!
//! It borrows the user's data and is read a block of rows at a time. The intercept's column of ones
//! is implied, and never stored.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Error, Input, Result};
use crate::kernel::{threads::Engine, values::Values};

/// Features, targets and weights with the same number of rows.
///
/// Its columns are numbered through the features and on through the targets.
pub(crate) struct Design<'a> {
    x: Values<'a>,
    y: Held<'a>,
    weights: Option<Held<'a>>,
    /// The spacing of the targets' float type, which is the model's.
    epsilon: f64,
    /// The rows with a missing value, in rising order, if there are any. They have weight zero and
    /// may hold anything; all other values have been found finite.
    missing: Option<Arc<[usize]>>,
    pub engine: Engine,
    passes: AtomicUsize,
}

/// The user's values, or some rows of a column of our own.
#[derive(Clone)]
enum Held<'a> {
    Borrowed(Values<'a>),
    Owned(Arc<Vec<f64>>, Range<usize>),
}

impl Held<'_> {
    fn owning(column: Vec<f64>) -> Self {
        let rows = 0..column.len();
        Self::Owned(Arc::new(column), rows)
    }

    #[inline]
    fn values(&self) -> Values<'_> {
        match self {
            Self::Borrowed(values) => *values,
            Self::Owned(column, rows) => Values::column(&column[rows.clone()]),
        }
    }

    #[inline]
    fn first_column(&self, row: usize) -> f64 {
        match self {
            Self::Borrowed(values) => values.get(row, 0),
            Self::Owned(column, rows) => column[rows.start + row],
        }
    }

    fn slice(&self, rows: Range<usize>) -> Self {
        match self {
            Self::Borrowed(values) => Self::Borrowed(values.slice(rows, 0..values.shape().1)),
            Self::Owned(column, all) => Self::Owned(
                Arc::clone(column),
                all.start + rows.start..all.start + rows.end,
            ),
        }
    }

    fn into_owned(self) -> Result<Held<'static>> {
        Ok(match self {
            Self::Owned(column, rows) => Held::Owned(column, rows),
            Self::Borrowed(values) => Held::owning(values.first_column()?),
        })
    }
}

impl<'a> Design<'a> {
    /// Checks the shapes. Values are checked by the pass that reads them.
    pub fn new(
        x: Values<'a>,
        y: Values<'a>,
        weights: Option<Values<'a>>,
        engine: Engine,
    ) -> Result<Self> {
        check_length(&x, Input::Y, y.shape().0)?;
        if let Some(weights) = &weights {
            check_length(&x, Input::Weights, weights.shape().0)?;
        }
        if x.shape().0 == 0 {
            return Err(Error::NoRows);
        }
        Ok(Self {
            x,
            epsilon: y.float_spacing(),
            y: Held::Borrowed(y),
            weights: weights.map(Held::Borrowed),
            missing: None,
            engine,
            passes: AtomicUsize::new(0),
        })
    }

    /// A design with no target.
    pub fn of_features(x: Values<'a>, weights: Option<Values<'a>>, engine: Engine) -> Result<Self> {
        Self::new(x, x.slice(0..x.shape().0, 0..0), weights, engine)
    }

    /// Some of the rows; there must be at least one.
    pub fn slice(&self, rows: Range<usize>, engine: Engine) -> Self {
        let missing = self.missing_among(rows.clone());
        Self {
            x: self.x.slice(rows.clone(), 0..self.features()),
            y: self.y.slice(rows.clone()),
            weights: self.weights.as_ref().map(|it| it.slice(rows.clone())),
            epsilon: self.epsilon,
            missing: (!missing.is_empty())
                .then(|| missing.iter().map(|row| row - rows.start).collect()),
            engine,
            passes: AtomicUsize::new(0),
        }
    }

    /// The same rows under other weights, which must be zero where a value is missing.
    pub fn reweighted(&self, weights: Vec<f64>) -> Self {
        Self {
            weights: Some(Held::owning(weights)),
            ..self.slice(0..self.rows(), self.engine)
        }
    }

    /// The same rows without their features.
    pub fn targets_alone(&self) -> Self {
        Self {
            x: self.x.slice(0..self.rows(), 0..0),
            ..self.slice(0..self.rows(), self.engine)
        }
    }

    /// The same features, with another target in `f64`.
    pub fn retargeted(&self, y: Vec<f64>) -> Self {
        Self {
            y: Held::owning(y),
            epsilon: f64::EPSILON,
            ..self.slice(0..self.rows(), self.engine)
        }
    }

    /// The same design with `rows` declared missing. `weights` are as in [`Self::reweighted`].
    pub(super) fn with_missing(&self, rows: Vec<usize>, weights: Vec<f64>) -> Self {
        Self {
            missing: Some(rows.into()),
            ..self.reweighted(weights)
        }
    }

    /// A design of one target that borrows only `x`, which must be these features.
    pub fn detached<'x>(self, x: Values<'x>) -> Result<Design<'x>> {
        Ok(Design {
            x,
            y: self.y.into_owned()?,
            weights: self.weights.map(Held::into_owned).transpose()?,
            epsilon: self.epsilon,
            missing: self.missing,
            engine: self.engine,
            passes: self.passes,
        })
    }

    /// Copies the features and targets of a row.
    #[inline]
    pub fn read_row(&self, row: usize, cells: &mut [f64]) {
        let (x, y) = cells.split_at_mut(self.features());
        self.x.zip_row(row, x, |cell, value| *cell = value);
        match y {
            [y] => *y = self.target(row),
            _ => self.y().zip_row(row, y, |cell, value| *cell = value),
        }
    }

    pub fn x(&self) -> &Values<'a> {
        &self.x
    }

    #[inline]
    pub fn y(&self) -> Values<'_> {
        self.y.values()
    }

    /// The first target of a row.
    #[inline]
    pub fn target(&self, row: usize) -> f64 {
        self.y.first_column(row)
    }

    pub fn weights(&self) -> Option<Values<'_>> {
        self.weights.as_ref().map(Held::values)
    }

    pub fn rows(&self) -> usize {
        self.x.shape().0
    }

    pub fn features(&self) -> usize {
        self.x.shape().1
    }

    /// The number of features and targets.
    pub fn columns(&self) -> usize {
        self.features() + self.y().shape().1
    }

    pub fn epsilon(&self) -> f64 {
        self.epsilon
    }

    /// The spacing of each column's own type, or none if all are [`Self::epsilon`].
    pub fn spacings(&self) -> Vec<f64> {
        let of_features = || (0..self.features()).map(|j| self.x.spacing(j));
        if of_features().all(|spacing| spacing == self.epsilon) {
            return Vec::new();
        }
        of_features()
            .chain((self.features()..self.columns()).map(|_| self.epsilon))
            .collect()
    }

    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights
            .as_ref()
            .map_or(1.0, |weights| weights.first_column(row))
    }

    /// The rows of positive weight.
    pub fn counted_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.rows()).filter(|&row| self.weight(row) > 0.0)
    }

    /// The rows that are dropped for a missing value, in rising order.
    pub fn missing(&self) -> &[usize] {
        self.missing.as_deref().unwrap_or_default()
    }

    pub fn missing_among(&self, rows: Range<usize>) -> &[usize] {
        let above = |end: usize| self.missing().partition_point(|&row| row < end);
        &self.missing()[above(rows.start)..above(rows.end)]
    }

    /// Whether there are more features than rows that count.
    pub fn is_wide(&self) -> bool {
        self.features() > 0 && self.counted_rows().nth(self.features() - 1).is_none()
    }

    /// How often the rows have been read.
    pub fn passes(&self) -> usize {
        self.passes.load(Ordering::Relaxed)
    }

    pub(super) fn count_pass(&self) {
        self.passes.fetch_add(1, Ordering::Relaxed);
    }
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
    // An empty list of rows has no width to be wrong.
    if x_shape.1 == expected || x_shape == (0, 0) {
        Ok(())
    } else {
        Err(Error::FeatureCount { x_shape, expected })
    }
}
