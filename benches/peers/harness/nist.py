"""NIST's certified regression problems, and their exact solutions as stored in f64."""

import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from .problem import Problem

# In NIST's order, from the easiest.
NAMES = (
    *("Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"),
    *(f"Wampler{number}" for number in range(1, 6)),
)


@dataclass(frozen=True)
class Certified:
    """A problem with its certified coefficients: the slopes, then the intercept if it has one."""

    problem: Problem
    coefficients: list[Fraction]


def read(path: Path) -> Certified:
    text = path.read_text()
    estimates = {
        int(index): Fraction(value)
        for index, value in re.findall(r"^\s*B(\d+)\s+(\S+)\s+\S+\s*$", text, re.MULTILINE)
    }
    slopes = [value for index, value in estimates.items() if index > 0]
    intercept = [estimates[0]] if 0 in estimates else []

    data_lines = text.rpartition("Data:")[2].splitlines()[1:]
    table = np.loadtxt(data_lines)
    y, x = table[:, 0].copy(), table[:, 1:].copy()
    if x.shape[1] < len(slopes):
        # A polynomial. Each power is rounded once, so the data is the same on every platform.
        powers = range(1, len(slopes) + 1)
        x = np.array([[float(Fraction(value) ** power) for power in powers] for value in x[:, 0]])
    return Certified(Problem(x, y, fit_intercept=bool(intercept)), slopes + intercept)


def exact_solution(problem: Problem) -> list[Fraction]:
    """Solves the normal equations in rational arithmetic; the columns must be independent."""
    ones = [1.0] if problem.fit_intercept else []
    rows = [
        [Fraction(value) for value in (*features, *ones, target)]
        for features, target in zip(problem.x.tolist(), problem.y.tolist(), strict=True)
    ]
    unknowns = len(rows[0]) - 1
    system = [
        [sum((row[i] * row[j] for row in rows), Fraction()) for j in range(unknowns + 1)]
        for i in range(unknowns)
    ]
    # The matrix is positive definite, so no pivot is zero.
    for column in range(unknowns):
        pivot = [value / system[column][column] for value in system[column]]
        system = [
            [value - equation[column] * term for value, term in zip(equation, pivot, strict=True)]
            for equation in system
        ]
        system[column] = pivot
    return [equation[-1] for equation in system]
