//! A factor as good as Householder's from one more Gram pass: Cholesky QR, twice.
//!
//! However inaccurate the first factor `R₁` is, the rows `Q = A R₁⁻¹` are those of a matrix within
//! rounding of `A`. If `Q` proves nearly orthogonal, its own factor `R₂` is accurate, and so is `R₂ R₁`.

use super::moments::Moments;
use super::triangle::{Factor, Route};
use crate::data::design::Design;
use crate::linalg::matrix::Matrix;

/// A pivot below this share of its column is the rounding of the Gram matrix: no use to try.
const MIN_PIVOT: f64 = 1e-7;
/// With no more than this sum of squared correlations over its pairs of columns, `Q` has a
/// condition number below two.
const MAX_SQUARED_CORRELATIONS: f64 = 0.125;

impl Moments {
    /// A QR factor of `design`, whose moments these are: by Cholesky QR if there is a `first`
    /// Cholesky factor of all the features and it will do, and otherwise by Householder's method.
    pub fn into_qr(self, design: &Design<'_>, first: Option<Matrix>) -> Factor {
        let first = first.filter(|_| self.frame.rows > design.columns());
        match first.and_then(|first| self.cholesky_qr(design, first)) {
            Some(r) => Factor {
                frame: self.frame,
                r,
                route: Route::Qr,
            },
            None => {
                drop(self.products);
                Factor::by_qr(design, self.frame)
            }
        }
    }

    /// `R₂ R₁`, unless the features are too nearly dependent.
    fn cholesky_qr(&self, design: &Design<'_>, mut first: Matrix) -> Option<Matrix> {
        let features: Vec<usize> = (0..self.frame.features).collect();
        if !features
            .iter()
            .all(|&j| first[(j, j)] > MIN_PIVOT * self.norms[j])
        {
            return None;
        }
        // A target keeps its residual, which may be zero, in its own units.
        for j in self.frame.targets() {
            first[(j, j)] = 1.0;
        }

        let whitened = self.whitened(design, &first);
        let squares: f64 = features
            .iter()
            .flat_map(|&j| (0..j).map(move |i| (i, j)))
            .map(|(i, j)| whitened.correlation(i, j).powi(2))
            .sum();
        (squares <= MAX_SQUARED_CORRELATIONS).then_some(())?;

        let second = whitened.cholesky(&features)?;
        for j in 0..first.cols() {
            second.multiply_upper(&mut first.col_mut(j)[..=j]);
        }
        Some(first)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::data::float::values;
    use crate::kernel::threads::Engine;

    /// With `a`, `b` and `c` orthogonal, centred and of length 2, the columns are `5 + a` and
    /// `a + gap b`, and the target is `b + c`.
    fn triangle(gap: f64, engine: Engine) -> Option<Matrix> {
        let x = array![
            [6.0, 1.0 + gap],
            [6.0, 1.0 - gap],
            [4.0, gap - 1.0],
            [4.0, -gap - 1.0]
        ];
        let y = array![2.0, -2.0, 0.0, 0.0];
        let design = Design::new(values(&x), values(&y), None, engine).unwrap();
        let moments = Moments::of(&design, true).unwrap();
        moments.cholesky_qr(&design, moments.cholesky(&[0, 1])?)
    }

    #[test]
    fn it_keeps_the_digits_that_one_pass_loses_or_declines() {
        // Its square is lost beside 1, but for the leading few bits.
        let gap = 2_f64.powi(-21) + 2_f64.powi(-40);
        for engine in Engine::all() {
            let r = triangle(gap, engine).unwrap();
            let exact = [2.0, 0.0, 0.0, 2.0, 2.0 * gap, 0.0, 0.0, 2.0, 2.0];
            for (entry, exact) in r.as_slice().iter().zip(exact) {
                assert!((entry - exact).abs() <= 8.0 * f64::EPSILON, "{r:?}");
            }
            assert_eq!(triangle(2_f64.powi(-30), engine), None);
        }
    }
}
