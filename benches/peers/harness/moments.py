"""Reference solutions for windows, folds and constraints: unweighted, of full rank, in numpy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import lsq_linear

from .problem import Floats, Problem


@dataclass(frozen=True)
class Moments:
    """The count, the means and the centred products of the columns of `[x y]`."""

    rows: int
    means: Floats
    products: Floats

    @classmethod
    def of(cls, x: Floats, y: Floats) -> "Moments":
        table = np.column_stack([x, y])
        means = table.mean(axis=0)
        table -= means
        return cls(len(y), means, table.T @ table)

    @classmethod
    def pooled(cls, parts: Sequence["Moments"]) -> "Moments":
        counts, means = np.array([it.rows for it in parts]), np.array([it.means for it in parts])
        mean = counts @ means / counts.sum()
        between = (means - mean).T * counts @ (means - mean)
        return cls(int(counts.sum()), mean, between + sum(it.products for it in parts))

    def ridge(self, alpha: float = 0.0) -> Floats:
        """The slopes, then the intercept."""
        gram, moments = self.products[:-1, :-1], self.products[:-1, -1]
        return self._with_intercept(np.linalg.solve(gram + alpha * np.eye(len(gram)), moments))

    def positive(self) -> Floats:
        """By bounded-variable least squares, which is not scikit-learn's method."""
        factor = np.linalg.cholesky(self.products).T
        solution = lsq_linear(factor[:-1, :-1], factor[:-1, -1], (0, np.inf), method="bvls")
        return self._with_intercept(solution.x)

    def mean_squared_error(self, coefficients: Floats) -> float:
        residual = np.append(-coefficients[:-1], 1.0)
        bias = self.means @ residual - coefficients[-1]
        return float(residual @ self.products @ residual / self.rows + bias**2)

    def _with_intercept(self, slopes: Floats) -> Floats:
        return np.append(slopes, self.means[-1] - self.means[:-1] @ slopes)


def split(problem: Problem, folds: int) -> list[Moments]:
    """Runs of consecutive rows, as scikit-learn's `KFold` makes them."""
    return list(map(Moments.of, np.array_split(problem.x, folds), np.array_split(problem.y, folds)))


def fold_errors(folds: list[Moments], alpha: float = 0.0) -> Floats:
    """Each fold's mean squared error under the fit of the others."""
    fits = (Moments.pooled(folds[:k] + folds[k + 1 :]).ridge(alpha) for k in range(len(folds)))
    return np.array(list(map(Moments.mean_squared_error, folds, fits)))


def leave_one_out_errors(problem: Problem, whole: Moments, alphas: Sequence[float]) -> Floats:
    """For each alpha, the mean squared error of the rows, each under the fit of the others."""
    eigenvalues, vectors = np.linalg.eigh(whole.products[:-1, :-1])
    squares = ((problem.x - whole.means[:-1]) @ vectors) ** 2
    leverages = 1 / whole.rows + squares @ (1 / np.add.outer(eigenvalues, alphas))
    fits = np.column_stack([whole.ridge(alpha) for alpha in alphas])
    residuals = problem.y[:, None] - problem.x @ fits[:-1] - fits[-1]
    return np.asarray(np.mean((residuals / (1 - leverages)) ** 2, axis=0))
