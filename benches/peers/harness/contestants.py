"""Every contestant by name, and the calls of those that are used from Python."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from . import native
from .job import Answer, Contestant, ContestantError, Job, NotOfferedError
from .problem import PREDICTIONS, Floats, Problem, Task

OURS = "ours"


class _PythonJob:
    """Times `call` alone; `read` converts its result afterwards."""

    def __init__(self, call: Callable[[], Any], read: Callable[[Any], Floats] = np.atleast_1d):
        self._call = call
        self._read = read
        self._latest: Any = None

    def time(self, calls: int) -> float:
        self._latest = None
        start = perf_counter()
        for _ in range(calls):
            self._latest = self._call()
        return perf_counter() - start

    def answer(self) -> Answer:
        return Answer(self._read(self._latest))


def _contestant(prepare: Callable[[Task], Job]) -> Contestant:
    @contextmanager
    def guarded(task: Task) -> Iterator[Job]:
        # Warnings of ill-conditioning add nothing: every answer is checked.
        with warnings.catch_warnings(action="ignore"):
            try:
                yield prepare(task)
            except (ValueError, RuntimeError, MemoryError) as error:
                raise ContestantError(str(error)) from error

    return guarded


def _estimator_job(estimator: Any, task: Task) -> Job:
    """The job of anything with scikit-learn's interface."""
    data, training = task.data, task.training
    estimator.set_params(fit_intercept=training.fit_intercept)
    fit = partial(estimator.fit, training.x, training.y, training.weights)
    match task.operation:
        case "fit" | "fit_multi" | "ridge" | "ridge_leave_one_out" | "positive":
            return _PythonJob(fit, _estimator_coefficients)
        case "predict" | "predict_one":
            return _PythonJob(partial(fit().predict, data.x))
        case "score":
            return _PythonJob(partial(fit().score, data.x, data.y))
    raise NotOfferedError


def _estimator_coefficients(model: Any) -> Floats:
    return np.column_stack([np.atleast_2d(model.coef_), np.atleast_1d(model.intercept_)]).ravel()


# Each peer is imported on first use: together they take seconds, which a run without them saves.


def _onedal(task: Task) -> Job:
    from sklearnex.linear_model import LinearRegression, Ridge

    is_ridge = task.operation == "ridge"
    base: Any = Ridge if is_ridge else LinearRegression

    class Strict(base):  # type: ignore[misc]
        """Refuses what the wrapper would silently hand to scikit-learn, such as weights."""

        def _onedal_cpu_supported(self, method_name: str, *data: object) -> Any:
            conditions = super()._onedal_cpu_supported(method_name, *data)
            if not conditions.get_status():
                raise NotOfferedError
            return conditions

    if is_ridge:
        return _estimator_job(Strict(alpha=native.settings().ridge_alpha), task)
    return _estimator_job(Strict(positive=task.operation == "positive"), task)


def _sklearn(task: Task) -> Job:
    from sklearn.linear_model import LinearRegression, Ridge, RidgeCV

    match task.operation:
        case "ridge":
            estimator = Ridge(alpha=native.settings().ridge_alpha)
        case "ridge_leave_one_out":
            estimator = RidgeCV(alphas=native.settings().ridge_alphas)
        case _:
            estimator = LinearRegression(positive=task.operation == "positive")
    return _estimator_job(estimator, task)


def _ridge(task: Task) -> Job:
    """Without a penalty, this is scikit-learn's way to the normal equations."""
    from sklearn.linear_model import Ridge

    if task.operation not in ("fit", "fit_multi", *PREDICTIONS):
        raise NotOfferedError
    return _estimator_job(Ridge(alpha=0.0, solver="cholesky"), task)


def _with_ones(problem: Problem) -> Floats:
    if not problem.fit_intercept:
        return problem.x
    return np.column_stack([problem.x, np.ones(len(problem.y), problem.y.dtype)])


def _with_intercept(problem: Problem, coefficients: Floats) -> Floats:
    return coefficients if problem.fit_intercept else np.append(coefficients, 0.0)


def _statsmodels(task: Task) -> Job:
    from statsmodels.regression.linear_model import OLS, WLS
    from statsmodels.regression.rolling import RollingOLS

    training = task.training
    offered = ("fit", "fit_multi", "fit_rolling", "fit_summary", "hc3_leverage", *PREDICTIONS)
    if task.operation not in offered:
        raise NotOfferedError
    design = _with_ones(training)
    model = OLS if training.weights is None else partial(WLS, weights=training.weights)

    def fit() -> Any:
        return model(training.y, design, hasconst=training.fit_intercept).fit()

    match task.operation:
        case "fit":
            return _PythonJob(fit, lambda results: _with_intercept(training, results.params))
        case "fit_multi":
            return _PythonJob(fit, lambda results: results.params.T.ravel())
        case "fit_rolling":
            window = native.settings().window_rows
            return _PythonJob(
                lambda: RollingOLS(training.y, design, window).fit(params_only=True),
                lambda results: results.params[window - 1 :].ravel(),
            )
        case "fit_summary":
            return _PythonJob(lambda: _statsmodels_summary(fit()), np.hstack)
        case "hc3_leverage":
            return _PythonJob(partial(_statsmodels_hc3_leverage, fit()), np.hstack)
        case "predict" | "predict_one":
            return _PythonJob(partial(fit().predict, _with_ones(task.data)))
    raise NotOfferedError


def _statsmodels_summary(results: Any) -> list[Any]:
    """Reads the values alone: `summary()` would also test the residuals and format a table."""
    return [
        *(results.params, results.bse, results.tvalues, results.pvalues, *results.conf_int().T),
        *(np.sqrt(results.scale), results.rsquared, results.rsquared_adj),
        *(results.fvalue, results.f_pvalue, results.llf),
        # R counts the error variance as a parameter.
        *(results.aic + 2, results.bic + np.log(results.nobs)),
    ]


def _statsmodels_hc3_leverage(fitted: Any) -> list[Floats]:
    """Results cache their values, so each call makes new ones; the pseudoinverse is reused."""
    from statsmodels.regression.linear_model import OLSResults

    results = OLSResults(fitted.model, fitted.params, fitted.normalized_cov_params)
    return [results.HC3_se, results.get_influence().hat_matrix_diag]


def _polars_ols(task: Task) -> Job:
    if task.operation != "fit_rolling":
        raise NotOfferedError
    import polars
    from polars_ols import RollingKwargs, compute_rolling_least_squares

    window = native.settings().window_rows
    features = {f"x{j}": np.ascontiguousarray(column) for j, column in enumerate(task.data.x.T)}
    frame = polars.DataFrame({"y": task.data.y, **features})
    # Its fastest settings: Woodbury's updates are many times slower on a few columns.
    options = RollingKwargs(
        window_size=window, min_periods=window, use_woodbury=False, null_policy="drop"
    )
    fits = compute_rolling_least_squares(
        "y", *features, add_intercept=True, mode="coefficients", rolling_kwargs=options
    )
    return _PythonJob(
        partial(frame.select, fits),
        lambda table: table.to_series().struct.unnest().to_numpy()[window - 1 :].ravel(),
    )


def _numpy(task: Task) -> Job:
    data = task.data
    if task.operation != "fit" or data.weights is not None:
        raise NotOfferedError
    fit = partial(np.linalg.lstsq, _with_ones(data), data.y)
    return _PythonJob(fit, lambda solution: _with_intercept(data, solution[0]))


CONTESTANTS: dict[str, Contestant] = {
    OURS: partial(native.prepare, "ours"),
    "oneDAL": _contestant(_onedal),
    "Ridge": _contestant(_ridge),
    "scikit-learn": _contestant(_sklearn),
    "statsmodels": _contestant(_statsmodels),
    "polars-ols": _contestant(_polars_ols),
    "numpy": _contestant(_numpy),
    "linfa": partial(native.prepare, "linfa"),
    "smartcore": partial(native.prepare, "smartcore"),
    "anofox": partial(native.prepare, "anofox"),
}
