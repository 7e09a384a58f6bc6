//! The accumulator, which fits rows that arrive in parts and are not kept.

use std::marker::PhantomData;

use ndarray::{Axis, aview1};

use super::stream::Stream;
use crate::data::{
    float::{Float, epsilon, values},
    inputs::{Features, Row, Target, Weighted},
};
use crate::error::{Error, Result};
use crate::model::{fitted::LinearRegression, settings::Params};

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
        Accumulator {
            stream: Stream::new(self, n_features, epsilon::<F>()),
            float: PhantomData,
        }
    }
}

impl<F: Float> Accumulator<F> {
    /// Adds a chunk of rows, which may be empty, or have no weight. A chunk that is refused changes
    /// nothing.
    ///
    /// # Errors
    /// Those that [`Params::fit`] has for its input, with rows counted within the chunk;
    /// [`Error::FeatureCount`]; and [`Error::InvalidParameter`] for a setting out of range or more
    /// than 16,384 features.
    pub fn update(
        &mut self,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
    ) -> Result<()> {
        if let (Some(row), Some(&[target])) = (x.single_row(), y.single_row()) {
            return self.update_one(row, target);
        }
        self.stream.update(x.values()?, y.values()?, y.weights())
    }

    /// Short for [`update`](Self::update) with a [`Weighted`] target.
    ///
    /// # Errors
    /// Those of [`update`](Self::update).
    pub fn update_weighted(
        &mut self,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
        weights: &(impl Row<F> + ?Sized),
    ) -> Result<()> {
        self.update(x, &Weighted::new(y, weights))
    }

    /// Adds one row: the quickest way to feed a row at a time.
    ///
    /// # Errors
    /// Those of [`update`](Self::update).
    #[inline]
    pub fn update_one(&mut self, row: impl Row<F>, y: F) -> Result<()> {
        let row = row.list();
        if row
            .as_slice()
            .is_some_and(|row| self.stream.buffer_row(row, y))
        {
            return self.stream.flush_if_full();
        }
        self.stream.update(
            values(&row.insert_axis(Axis(0))),
            values(&aview1(&[y])),
            None,
        )
    }

    /// Adds all the rows that `other` has seen. The settings stay this accumulator's, but it takes
    /// on any names that it lacks, so that later merges are held to them.
    ///
    /// # Errors
    /// [`Error::InvalidParameter`] if the two differ in their number of features, in
    /// `fit_intercept`, or in the names that both give their features or their target.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.stream.merge(&other.stream)
    }

    /// Factors the rows that wait in its buffer, and frees the buffer: 64 KiB or more when full.
    /// It pays where there are thousands of accumulators, and takes about as long as a small fit.
    ///
    /// # Errors
    /// [`Error::Factorization`], should the linear algebra fail.
    pub fn compact(&mut self) -> Result<()> {
        self.stream.compact()
    }

    /// Declares that columns were once stored in a coarser type than `F`, so that the rank rule
    /// takes their rounding for what it is. `spacings` has that type's `EPSILON` for each feature
    /// and then for the target.
    ///
    /// # Errors
    /// [`Error::InvalidParameter`] for the wrong number of spacings, or one outside `0..1`.
    pub fn rounded_to(&mut self, spacings: &[f64]) -> Result<()> {
        let columns = self.n_features().saturating_add(1);
        if spacings.len() != columns || !spacings.iter().all(|it| (0.0..1.0).contains(it)) {
            let requirement = format!(
                "{columns} numbers from 0 to 1: one for each feature, and one for the target"
            );
            return Err(Error::invalid("spacings", spacings, requirement));
        }
        let at_least_own: Vec<f64> = spacings.iter().map(|it| it.max(epsilon::<F>())).collect();
        self.stream.coarsen(&at_least_own);
        Ok(())
    }

    /// The bytes that it holds on the heap, for a program that keeps a budget of memory.
    pub fn heap_bytes(&self) -> usize {
        self.stream.heap_bytes()
    }

    /// The fit of all the rows so far. More can be added afterwards.
    ///
    /// # Errors
    /// [`Error::NoRows`] or [`Error::ZeroTotalWeight`] if nothing counts yet, and otherwise those
    /// of [`Params::fit`].
    pub fn fit(&self) -> Result<LinearRegression<F>> {
        LinearRegression::from_solution(&self.stream.params, self.stream.solve()?, 0)
    }

    /// The number of rows of positive weight so far.
    pub fn n_rows(&self) -> usize {
        self.stream.rows()
    }

    /// The number of rows that [`Params::skip_missing`] has dropped so far.
    pub fn n_dropped(&self) -> usize {
        self.stream.n_dropped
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
