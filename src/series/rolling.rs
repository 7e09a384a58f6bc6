//! A fit for every position of a rolling or expanding window.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, s};

use super::walk::{Series, Walker};
use super::window::Window;
use super::window_fit::{Layout, WindowSolver};
use crate::data::{
    check::check_size,
    design::Design,
    float::{Float, rounded},
    inputs::{Features, Target},
};
use crate::error::{Error, Result};
use crate::factor::triangle::Factor;
use crate::kernel::{tuning::TASK_WINDOWS, values::Values};
use crate::linalg::memory::try_zeros;
use crate::model::settings::Params;

/// The fits of all windows, a row or an entry for each, from [`Params::fit_rolling`].
///
/// A window with no weight, or with fewer than [`Window::min_rows`], has rank 0 and NaN for the rest.
#[derive(Clone, Debug)]
pub struct WindowFits<F = f64> {
    coef: Array2<F>,
    intercept: Array1<F>,
    rank: Array1<usize>,
    r_squared: Array1<f64>,
    std_errors: Option<Array2<f64>>,
    n_dropped: usize,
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

    /// How many rows of the series [`Params::skip_missing`] dropped.
    pub fn n_dropped(&self) -> usize {
        self.n_dropped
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
    /// window of no rows or with `min_rows` above its length, and
    /// [`Error::NoInference`] for standard errors of a constrained fit.
    pub fn fit_rolling<F: Float>(
        &self,
        x: &(impl Features<F> + ?Sized),
        y: &(impl Target<F> + ?Sized),
        window: impl Into<Window>,
    ) -> Result<WindowFits<F>> {
        let (x, window) = (x.values()?, window.into());
        let layout = Layout::new(x.shape().1, self.get_fit_intercept(), window.has_std_errors);
        let (table, n_dropped) = fit_windows(
            self,
            x,
            (y.values()?, y.weights()),
            window,
            layout,
            rounded::<F>,
        )?;
        Ok(WindowFits {
            n_dropped,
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

/// A row of results for each window, and the number of rows that were dropped.
fn fit_windows(
    params: &Params,
    x: Values<'_>,
    (y, weights): (Values<'_>, Option<Values<'_>>),
    window: Window,
    layout: Layout,
    round: fn(f64) -> f64,
) -> Result<(Array2<f64>, usize)> {
    params.check(x.shape())?;
    check_size(x.shape(), true)?;
    if window.rows == 0 {
        return Err(Error::invalid("the window", 0, "at least 1 row"));
    }
    if window.min_rows > window.rows && !window.is_expanding {
        return Err(Error::invalid(
            "min_rows",
            window.min_rows,
            format!("at most the window's {} rows", window.rows),
        ));
    }
    if window.has_std_errors {
        params.check_inference()?;
    }
    let design = match Design::new(x, y, weights, params.engine()) {
        Err(Error::NoRows) => return Ok((Array2::zeros((0, layout.width())), 0)),
        design => design?,
    };

    let count = (design.rows() + 1).saturating_sub(window.rows);
    let mut table = try_zeros((count, layout.width()))?;
    let design = params.screen(design)?;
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
                let solve = |index: usize, factor: &Factor| {
                    let (out, range) = (
                        &mut rows[(index - first) * layout.width()..][..layout.width()],
                        window.range(index),
                    );
                    if factor.frame.rows == 0
                        || range.len() - design.missing_among(range).len() < window.min_rows
                    {
                        out.fill(f64::NAN);
                        out[layout.rank()] = 0.0;
                        return Ok(());
                    }
                    solver.solve(factor, out)
                };
                walker.walk(windows, solve)
            },
        )?;
    }
    let table = Array2::from_shape_vec((count, layout.width()), table);
    Ok((
        table.expect("a row for each window"),
        design.missing().len(),
    ))
}
