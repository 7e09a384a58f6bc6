//! Tests of several coefficients at once.

use ndarray::{ArrayRef1, ArrayRef2, ArrayView1};

use super::outcome::Test;
use super::summary::{Summary, covariance_times};
use super::whitening::Whitening;
use crate::error::{Error, Result};
use crate::linalg::{
    lapack,
    matrix::{Matrix, dot, largest, norm, safe_norm},
};

/// A restriction is redundant if the others leave no more of its length than this.
const REDUNDANT: f64 = 1e-13;
impl Summary {
    /// The F test that all slopes are zero; under a robust covariance, Wald's form of it.
    pub fn f_test(&self) -> Test {
        let rank = self.df_model();
        let statistic = match Whitening::of(&self.fit) {
            Some(whitening) if rank > 0 => {
                let directions = || Matrix::from_fn(1 + rank, rank, |i, j| f64::from(i == 1 + j));
                self.wald(directions, whitening.effects())
            }
            _ => f64::NAN,
        };
        Test::f(statistic, rank, self.df_test())
    }

    /// The F test that `restrictions · coef = values`, under this summary's covariance.
    ///
    /// Each row of `restrictions` has an entry for every slope and then the intercept, if there is
    /// one. The test is NaN if dependent columns leave a restriction unidentified.
    ///
    /// ```
    /// use ndarray_ols::{LinearRegression, ndarray::array};
    ///
    /// let x = array![[1.0, 0.0], [2.0, 1.0], [3.0, 5.0], [4.0, 2.0], [5.0, 3.0]];
    /// let summary = LinearRegression::fit(&x, &array![1.1, 2.9, 8.0, 6.1, 7.9])?.summary()?;
    /// let equal_slopes = summary.test(&array![[1.0, -1.0, 0.0]], &array![0.0])?;
    /// assert!(equal_slopes.p_value > 0.05);
    /// # Ok::<(), ndarray_ols::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParameter`] for the wrong shapes, values that are not finite, or a
    /// restriction that follows from the others.
    pub fn test(&self, restrictions: &ArrayRef2<f64>, values: &ArrayRef1<f64>) -> Result<Test> {
        let (count, coef) = (values.len(), self.coef());
        if restrictions.dim() != (count, coef.len()) || count == 0 {
            let requirement = format!(
                "({}, {}): a row for each of the values, a column for each coefficient",
                count.max(1),
                coef.len()
            );
            return Err(Error::invalid(
                "the shape of restrictions",
                restrictions.dim(),
                requirement,
            ));
        }
        if let Some(value) = restrictions
            .iter()
            .chain(values)
            .find(|value| !value.is_finite())
        {
            return Err(Error::invalid("an entry of a restriction", value, "finite"));
        }
        if let Some(row) = first_redundant(restrictions) {
            let requirement = "independent of those before it, and not zero";
            return Err(Error::invalid("the restriction at row", row, requirement));
        }
        let statistic = self.restricted(restrictions, values).unwrap_or(f64::NAN);
        Ok(Test::f(statistic, count, self.df_test()))
    }

    /// The F statistic of independent restrictions, if the data identify them and tell them apart.
    fn restricted(&self, restrictions: &ArrayRef2<f64>, values: &ArrayRef1<f64>) -> Option<f64> {
        let (whitening, count) = (Whitening::of(&self.fit)?, values.len());
        // Each restriction as a unit vector, and how far the fit is from it in those units.
        let (mut directions, mut gaps) = (Matrix::zeros(whitening.dimension(), count), Vec::new());
        for (index, (row, value)) in restrictions.rows().into_iter().zip(values).enumerate() {
            let on_intercept = row.get(self.fit.frame().features).copied().unwrap_or(0.0);
            let direction = directions.col_mut(index);
            direction.copy_from_slice(&whitening.combination(|j| row[j], on_intercept)?);
            let length = normalize(direction);
            gaps.push((row.dot(&self.coef()) - value) / length * self.fit.y_scale());
        }

        // Make them orthonormal, so that an ill-conditioned design is never squared.
        let r = independent(directions.clone()).ok()?;
        r.solve_upper_transposed(&mut gaps);
        let orthonormal = || {
            let mut rows = Matrix::from_fn(count, directions.rows(), |i, j| directions[(j, i)]);
            (0..rows.cols()).for_each(|j| r.solve_upper_transposed(rows.col_mut(j)));
            Matrix::from_fn(directions.rows(), count, |i, j| rows[(j, i)])
        };
        Some(self.wald(orthonormal, gaps))
    }

    /// The F statistic of `gaps` along orthonormal `directions` of the whitened coefficients.
    fn wald(&self, directions: impl FnOnce() -> Matrix, mut gaps: Vec<f64>) -> f64 {
        let count = gaps.len();
        if self.fit.is_untestable(norm(&gaps)) {
            return f64::NAN;
        }
        let Some(sandwich) = &self.sandwich else {
            return dot(&gaps, &gaps) / count as f64 / self.fit.error_variance();
        };
        let (directions, mut covariance) = (directions(), Matrix::zeros(count, count));
        for j in 0..count {
            let spread = covariance_times(&self.fit, Some(sandwich), directions.col(j));
            (0..=j).for_each(|i| covariance[(i, j)] = dot(directions.col(i), &spread));
        }
        let floor = sandwich.floor(&self.fit);
        // LAPACK takes its first pivot whatever the tolerance.
        let is_regular = (0..count).all(|j| covariance[(j, j)] > floor)
            && lapack::cholesky_pivots(covariance.clone(), floor).len() == count;
        let Some(r) = is_regular.then(|| lapack::cholesky(covariance)).flatten() else {
            return f64::NAN;
        };
        r.solve_upper_transposed(&mut gaps);
        dot(&gaps, &gaps) / count as f64
    }
}

/// Scales a vector to unit length unless it is zero, and returns the length that it had.
fn normalize(v: &mut [f64]) -> f64 {
    let length = safe_norm(v);
    if length > 0.0 {
        v.iter_mut().for_each(|v| *v /= length);
    }
    length
}

/// The triangular factor of unit vectors, or the first of them that follows from those before it.
fn independent(mut vectors: Matrix) -> std::result::Result<Matrix, usize> {
    lapack::triangularize(&mut vectors);
    let is_redundant = |&j: &usize| j >= vectors.rows() || vectors[(j, j)].abs() <= REDUNDANT;
    (0..vectors.cols())
        .find(is_redundant)
        .map_or(Ok(vectors), Err)
}

/// Judged before whitening, whose rounding grows with the condition of the design.
fn first_redundant(restrictions: &ArrayRef2<f64>) -> Option<usize> {
    let (count, width) = restrictions.dim();
    let unit = |column: ArrayView1<'_, f64>| largest(column.iter().copied()).max(f64::MIN_POSITIVE);
    let units: Vec<f64> = restrictions.columns().into_iter().map(unit).collect();
    // The row of zeros keeps LAPACK from an empty matrix, for a model with no coefficients.
    let entry = |j: usize, row| {
        units
            .get(j)
            .map_or(0.0, |unit| restrictions[(row, j)] / unit)
    };
    let mut vectors = Matrix::from_fn(width.max(1), count, entry);
    for row in 0..count {
        normalize(vectors.col_mut(row));
    }
    independent(vectors).err()
}
