//! A fit for every position of a rolling or expanding window.

use ndarray::{Array1, Array2, ArrayRef, ArrayRef1, ArrayView1, ArrayView2, s};

use super::series::{Series, Walker};
use super::window_fit::{Layout, WindowSolver};
use crate::design::{Design, check_size};
use crate::error::{Error, Result};
use crate::float::{FeatureDim, Float, rounded, values};
use crate::kernel::Values;
use crate::memory::try_zeros;
use crate::params::Params;

/// Batches of windows that a thread takes at once, to outweigh the lock on the queue.
const TASK_WINDOWS: usize = 1024;

/// Which rows each fit of [`Params::fit_rolling`] takes. A plain number is a rolling window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub(super) rows: usize,
    pub(super) is_expanding: bool,
    has_std_errors: bool,
}

impl Window {
    /// Fit `i` takes the rows `i..i + rows`.
    pub fn rolling(rows: usize) -> Self {
        Self {
            rows,
            is_expanding: false,
            has_std_errors: false,
        }
    }

    /// Fit `i` takes the rows `0..i + first_rows`.
    pub fn expanding(first_rows: usize) -> Self {
        Self {
            is_expanding: true,
            ..Self::rolling(first_rows)
        }
    }

    /// Whether to compute standard errors too. Off by default.
    #[must_use]
    pub fn std_errors(self, std_errors: bool) -> Self {
        Self {
            has_std_errors: std_errors,
            ..self
        }
    }
}

impl From<usize> for Window {
    fn from(rows: usize) -> Self {
        Self::rolling(rows)
    }
}

/// The fits of all windows, a row or an entry for each, from [`Params::fit_rolling`].
#[derive(Clone, Debug)]
pub struct WindowFits<F = f64> {
    coef: Array2<F>,
    intercept: Array1<F>,
    rank: Array1<usize>,
    r_squared: Array1<f64>,
    std_errors: Option<Array2<f64>>,
}

impl<F> WindowFits<F> {
    /// The slopes.
    pub fn coef(&self) -> ArrayView2<'_, F> {
        self.coef.view()
    }

    /// The intercepts; zero if none were fitted.
    pub fn intercept(&self) -> ArrayView1<'_, F> {
        self.intercept.view()
    }

    /// The ranks, which do not count the intercept.
    pub fn rank(&self) -> ArrayView1<'_, usize> {
        self.rank.view()
    }

    /// R² within each window, as in [`Summary::r_squared`](crate::Summary::r_squared).
    pub fn r_squared(&self) -> ArrayView1<'_, f64> {
        self.r_squared.view()
    }

    /// The standard errors, as in [`Summary::std_errors`](crate::Summary::std_errors), if
    /// [`Window::std_errors`] asked for them.
    pub fn std_errors(&self) -> Option<ArrayView2<'_, f64>> {
        self.std_errors.as_ref().map(|errors| errors.view())
    }
}

impl Params {
    /// Fits every position of a window over the rows. A series shorter than the window gives no fits.
    ///
    /// The cost of a fit does not depend on the window's length. Each is built from its own rows
    /// alone, so an outlier leaves no trace once it is out. Like an
    /// [`Accumulator`](crate::Accumulator)'s, the fits are not refined.
    ///
    /// ```
    /// use ndarray_ols::{LinearRegression, Window, ndarray::array};
    ///
    /// let (x, y) = (array![1.0, 2.0, 3.0, 4.0], array![1.0_f64, 2.0, 4.0, 8.0]);
    /// let params = LinearRegression::builder();
    /// let rolling = params.fit_rolling(&x, &y, 2)?;
    /// assert_eq!(rolling.coef().mapv(f64::round), array![[1.0], [2.0], [4.0]]);
    /// let expanding = params.fit_rolling(&x, &y, Window::expanding(3).std_errors(true))?;
    /// assert_eq!(expanding.std_errors().unwrap().dim(), (2, 2));
    /// # Ok::<(), ndarray_ols::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`fit`](Self::fit) but for an empty series, [`Error::InvalidParameter`] for a
    /// window of no rows, and [`Error::NoInference`] for standard errors of a constrained fit.
    pub fn fit_rolling<F: Float, D: FeatureDim>(
        &self,
        x: &ArrayRef<F, D>,
        y: &ArrayRef1<F>,
        window: impl Into<Window>,
    ) -> Result<WindowFits<F>> {
        let (x, window) = (values(x), window.into());
        let layout = Layout::new(x.shape().1, self.get_fit_intercept(), window.has_std_errors);
        let table = fit_windows(self, x, values(y), window, layout, rounded::<F>)?;
        Ok(WindowFits {
            coef: table.slice(s![.., ..layout.intercept()]).mapv(F::narrow),
            intercept: table.column(layout.intercept()).mapv(F::narrow),
            rank: table.column(layout.rank()).mapv(|rank| rank as usize),
            r_squared: table.column(layout.r_squared()).to_owned(),
            std_errors: window
                .has_std_errors
                .then(|| table.slice(s![.., layout.std_errors()]).to_owned()),
        })
    }
}

/// A row of results for each window.
fn fit_windows(
    params: &Params,
    x: Values<'_>,
    y: Values<'_>,
    window: Window,
    layout: Layout,
    round: fn(f64) -> f64,
) -> Result<Array2<f64>> {
    params.check(x.shape())?;
    check_size(x.shape(), true)?;
    if window.rows == 0 {
        return Err(Error::invalid("the window", 0, "at least 1 row"));
    }
    if window.has_std_errors {
        params.check_inference()?;
    }
    let design = match Design::new(x, y, None, params.engine()) {
        Err(Error::NoRows) => return Ok(Array2::zeros((0, layout.width()))),
        design => design?,
    };

    let count = (design.rows() + 1).saturating_sub(window.rows);
    let mut table = try_zeros((count, layout.width()))?;
    design.check_values()?;
    if count > 0 {
        let series = Series::new(&design, &params.problem, window)?;
        let task_windows = TASK_WINDOWS.next_multiple_of(series.batch);
        design.engine.try_for_each(
            count.saturating_mul(design.columns().pow(3)),
            table.chunks_mut(task_windows * layout.width()).enumerate(),
            || {
                (
                    Walker::new(&series),
                    WindowSolver::new(params, layout, round),
                )
            },
            |(walker, solver), (task, rows)| {
                let first = task * task_windows;
                let windows = first..first + rows.len() / layout.width();
                let solve = |index: usize, factor: &_| {
                    solver.solve(
                        factor,
                        &mut rows[(index - first) * layout.width()..][..layout.width()],
                    )
                };
                walker.walk(windows, solve)
            },
        )?;
    }
    Ok(Array2::from_shape_vec((count, layout.width()), table).expect("a row for each window"))
}
