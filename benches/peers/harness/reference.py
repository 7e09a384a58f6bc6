"""The right answer to a timed task, computed in numpy and scipy and by none of the contestants."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from . import native
from .moments import Moments, fold_errors, leave_one_out_errors, split
from .problem import Floats, Problem, Task

# The relative error up to which an answer counts as right, by bytes a float. Both are generous:
# this check is for wrong answers, and the accuracy table is for lost digits.
TOLERANCES = {8: 1e-6, 4: 5e-2}
# Relative eigenvalues of the generated data are either rounding (1e-15) or real (above 1e-9).
NULL_EIGENVALUE = 1e-11
# Rows are centred in blocks of this many values, which stay in the cache.
BLOCK_VALUES = 1 << 20
# Statistics are compared relatively down to this size; p-values below it may underflow.
SMALLEST_STATISTIC = 1e-300
# This many windows, evenly spaced from the first to the last, are each fitted afresh.
CHECKED_WINDOWS = 1000
PLAIN_FITS = (
    "fit",
    "fit_columns",
    "fit_rows",
    "stream_chunks",
    "stream_rows",
    "stream_rows_centred",
)


@dataclass(frozen=True)
class Reference:
    """Expected values, and for each the scale that makes them comparable."""

    values: Floats
    scales: Floats | float
    tolerance: float
    # The problem, if it is a fit with more than one least-squares solution.
    ambiguous: Problem | None = None
    # The places in the answer of `values`, if they are only a sample of it.
    places: NDArray[np.intp] | None = None

    def error(self, answer: Floats) -> float:
        """The relative error in the scaled Euclidean norm."""
        if self.places is not None:
            answer = answer[self.places]
        difference = np.linalg.norm((answer - self.values) * self.scales)
        return float(difference / np.linalg.norm(self.values * self.scales))

    def fits_as_well(self, answer: Floats) -> bool:
        """Whether `answer` is another of many solutions; NaN stands for a dropped column."""
        if self.ambiguous is None:
            return False
        x = self.ambiguous.x
        got, want = (x @ it[:-1] + it[-1] for it in (np.nan_to_num(answer), self.values))
        return Reference(want, 1.0, self.tolerance).error(got) <= self.tolerance


@dataclass(frozen=True)
class _Solution:
    """The least-norm slopes, the columns' standard deviations, and whether the rank is full."""

    slopes: Floats
    spreads: Floats
    is_unique: bool


def reference(task: Task) -> Reference:
    tolerance = TOLERANCES[task.data.x.itemsize]
    match task.operation:
        case "fit_gaps":
            kept = np.arange(len(task.data.y)) % native.settings().gap_period != 0
            return reference(Task.of("fit", Problem(task.data.x[kept], task.data.y[kept])))
        case "fit_multi":
            return _many_targets(task.data, tolerance)
        case "fit_rolling":
            return _windows(task.data, tolerance)
        case "cross_validate":
            return _cross_validation(task.data, tolerance)
        case "ridge" | "positive" | "fit_ridge_cv" | "ridge_leave_one_out":
            return _constrained(task, tolerance)
    solution, intercept = _fit(task.training)
    if task.operation in PLAIN_FITS:
        values, scales = np.append(solution.slopes, intercept), np.append(solution.spreads, 1.0)
        return Reference(values, scales, tolerance, None if solution.is_unique else task.data)
    predictions = task.data.x @ solution.slopes + intercept
    if task.operation in ("predict", "predict_one"):
        return Reference(predictions, 1.0, tolerance)
    if task.operation in ("fit_summary", "hc3_leverage"):
        return _inference(task, np.append(solution.slopes, intercept), predictions, tolerance)
    if task.operation == "score":
        unexplained = np.mean((task.data.y - predictions) ** 2) / np.var(task.data.y)
        return Reference(np.array([1.0 - unexplained]), 1.0, tolerance)
    raise ValueError(f"no reference for {task.operation}")


def _scales(x: Floats) -> Floats:
    """Of the slopes, then the intercept."""
    return np.append(x.std(axis=0), 1.0)


def _many_targets(data: Problem, tolerance: float) -> Reference:
    fits = [Moments.of(data.x, y).ridge() for y in data.y.T]
    return Reference(np.hstack(fits), np.tile(_scales(data.x), len(fits)), tolerance)


def _windows(data: Problem, tolerance: float) -> Reference:
    rows, scales = native.settings().window_rows, _scales(data.x)
    starts = np.linspace(0, len(data.y) - rows, CHECKED_WINDOWS, dtype=np.intp)
    fits = [Moments.of(data.x[at : at + rows], data.y[at : at + rows]).ridge() for at in starts]
    places = np.add.outer(starts * len(scales), np.arange(len(scales))).ravel()
    return Reference(np.hstack(fits), np.tile(scales, len(fits)), tolerance, places=places)


def _cross_validation(data: Problem, tolerance: float) -> Reference:
    """The folds' scores, then their mean squared errors."""
    folds = split(data, native.settings().folds)
    errors = fold_errors(folds)
    values = np.append(1 - errors / [it.products[-1, -1] / it.rows for it in folds], errors)
    return Reference(values, 1 / np.abs(values), tolerance)


def _constrained(task: Task, tolerance: float) -> Reference:
    """The coefficients; after a search by folds, also each alpha's mean squared error."""
    settings = native.settings()
    alphas, folds = settings.ridge_alphas, split(task.data, settings.folds)
    whole, scales = Moments.pooled(folds), _scales(task.data.x)
    match task.operation:
        case "positive":
            values = whole.positive()
        case "ridge":
            values = whole.ridge(settings.ridge_alpha)
        case "ridge_leave_one_out":
            values = whole.ridge(alphas[leave_one_out_errors(task.data, whole, alphas).argmin()])
        case _:
            errors = np.array([fold_errors(folds, alpha).mean() for alpha in alphas])
            values = np.append(whole.ridge(alphas[errors.argmin()]), errors)
            scales = np.append(scales, 1 / errors)
    return Reference(values, scales, tolerance)


def _inference(task: Task, coefficients: Floats, fitted: Floats, tolerance: float) -> Reference:
    """For an unweighted problem of full rank with an intercept."""
    x, y = task.data.x, task.data.y
    design = np.column_stack([x - x.mean(axis=0), np.ones_like(y)])
    bread = np.linalg.inv(design.T @ design)
    uncentre = np.eye(len(coefficients))
    uncentre[-1, :-1] = -x.mean(axis=0)
    if task.operation == "fit_summary":
        values = _summary(coefficients, np.diag(uncentre @ bread @ uncentre.T), y, y - fitted)
    else:
        spread = design @ bread
        leverage = np.einsum("ij,ij->i", spread, design)
        spread *= ((y - fitted) / (1 - leverage))[:, None]
        errors = np.sqrt(np.diag(uncentre @ (spread.T @ spread) @ uncentre.T))
        values = np.append(errors, leverage)
    return Reference(values, 1 / np.maximum(np.abs(values), SMALLEST_STATISTIC), tolerance)


def _summary(coefficients: Floats, unit_variances: Floats, y: Floats, residuals: Floats) -> Floats:
    """The coefficient table by columns, then the measures of fit, with R's conventions."""
    n, k = len(y), len(coefficients)
    rss, tss, df = residuals @ residuals, n * np.var(y), n - k
    errors = np.sqrt(unit_variances * rss / df)
    t, margins = coefficients / errors, stats.t.ppf(0.975, df) * errors
    f = (tss - rss) / (k - 1) / (rss / df)
    deviance = n * (np.log(2 * np.pi * rss / n) + 1)
    return np.hstack(
        [
            *(coefficients, errors, t, 2 * stats.t.sf(np.abs(t), df)),
            *(coefficients - margins, coefficients + margins),
            *(np.sqrt(rss / df), 1 - rss / tss, 1 - rss / tss * (n - 1) / df),
            *(f, stats.f.sf(f, k - 1, df)),
            *(-deviance / 2, deviance + 2 * (k + 1), deviance + np.log(n) * (k + 1)),
        ]
    )


def _fit(problem: Problem) -> tuple[_Solution, float]:
    """The solution of the centred problem, and the intercept."""
    rows, columns = problem.x.shape
    x, y = problem.x, problem.y.astype(np.float64)
    shares = np.ones(rows) if problem.weights is None else problem.weights.astype(np.float64)
    shares /= shares.sum()
    x_mean, y_mean = shares @ x, shares @ y

    def centred(block: slice) -> tuple[Floats, Floats]:
        roots = np.sqrt(shares[block])
        return (x[block] - x_mean) * roots[:, None], (y[block] - y_mean) * roots

    if rows <= columns:
        design, target = centred(slice(None))
        slopes = np.linalg.lstsq(design, target, rcond=np.sqrt(NULL_EIGENVALUE))[0]
        solution = _Solution(slopes, np.linalg.norm(design, axis=0), is_unique=False)
    else:
        gram, moments = np.zeros((columns, columns)), np.zeros(columns)
        step = BLOCK_VALUES // columns
        for start in range(0, rows, step):
            design, target = centred(slice(start, start + step))
            gram += design.T @ design
            moments += target @ design
        solution = _least_norm(gram, moments)
        # One step of refinement, for the digits that ill-conditioned normal equations lose.
        blocks = (centred(slice(start, start + step)) for start in range(0, rows, step))
        gradient = sum((target - design @ solution.slopes) @ design for design, target in blocks)
        correction = _least_norm(gram, np.asarray(gradient)).slopes
        solution = replace(solution, slopes=solution.slopes + correction)
    return solution, float(y_mean - x_mean @ solution.slopes)


def _least_norm(gram: Floats, moments: Floats) -> _Solution:
    """Solves in scaled units, then removes the part in the null space in the data's own units."""
    spreads = np.sqrt(np.diag(gram))
    eigenvalues, vectors = np.linalg.eigh(gram / np.outer(spreads, spreads))
    kept = eigenvalues > NULL_EIGENVALUE * eigenvalues[-1]
    vectors /= spreads[:, None]
    slopes = vectors[:, kept] @ (moments @ vectors[:, kept] / eigenvalues[kept])
    null_space = np.linalg.qr(vectors[:, ~kept])[0]
    return _Solution(slopes - null_space @ (slopes @ null_space), spreads, bool(kept.all()))
