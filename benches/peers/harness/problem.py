"""The arrays that contestants work on, and the description of a benchmark cell."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]

# A model to predict with is trained on this many more rows than it has columns: well determined,
# yet quick for the slowest peer.
SPARE_TRAINING_ROWS = 250


# Operations that start from a model of a few rows.
PREDICTIONS = ("predict", "predict_row", "predict_one", "score")


@dataclass(frozen=True)
class Settings:
    """The arguments of the timed calls, which `benches/common` defines."""

    targets: int
    gap_period: int
    window_rows: int
    folds: int
    ridge_alpha: float
    ridge_alphas: list[float]


@dataclass(frozen=True)
class DataSet:
    """Names generated data; `benches/common` defines the kinds and forms."""

    rows: int
    columns: int
    kind: str = "typical"
    form: str = "plain"
    has_many_targets: bool = False


@dataclass(frozen=True)
class Cell:
    """One operation on one data set, and the ratio to reach beside `rival` or the fastest peer."""

    name: str
    operation: str
    data_set: DataSet
    goal: float
    rival: str | None


@dataclass(frozen=True)
class Problem:
    """Contiguous arrays of one float type. Several targets are the columns of `y`."""

    x: Floats
    y: Floats
    weights: Floats | None = None
    fit_intercept: bool = True

    @property
    def column_major(self) -> bool:
        return not self.x.flags.c_contiguous

    def corner(self, rows: int, columns: int | None = None) -> "Problem":
        """The first rows and columns, in the same layout."""
        return replace(
            self,
            x=np.asarray(self.x[:rows, :columns], order="F" if self.column_major else "C"),
            y=self.y[:rows],
            weights=None if self.weights is None else self.weights[:rows],
        )


@dataclass(frozen=True)
class Task:
    """An operation on `data`; one that needs a model fits it to `training` beforehand."""

    operation: str
    data: Problem
    training: Problem

    @classmethod
    def of(cls, operation: str, problem: Problem) -> "Task":
        if operation not in PREDICTIONS:
            return cls(operation, problem, problem)
        training = problem.corner(problem.x.shape[1] + SPARE_TRAINING_ROWS)
        if operation == "predict_row":
            return cls("predict", problem.corner(1), training)
        data = problem.corner(1) if operation == "predict_one" else problem
        return cls(operation, data, training)
