"""The accuracy comparison: correct digits on NIST's problems, with default settings."""

import math
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from statistics import mean

from . import nist, pages, r_lm
from .contestants import CONTESTANTS, OURS
from .job import ContestantError, solve
from .machine import versions
from .problem import Problem, Task

ENTRANTS = (OURS, "scikit-learn", "oneDAL", "statsmodels", "numpy", "linfa")
R = "R"
EXACT = "exact solution"
# NIST certifies this many digits.
MOST_DIGITS = 15.0

Coefficients = Sequence[float | Fraction]


def compare(folder: Path) -> None:
    names = [*ENTRANTS, R] if r_lm.is_installed() else list(ENTRANTS)
    against_certified, against_exact = [], []
    for problem_name in nist.NAMES:
        certified = nist.read(folder / f"{problem_name}.dat")
        exact = nist.exact_solution(certified.problem)
        answers = [_fit(name, certified.problem) for name in names]
        against_certified.append([_digits(it, certified.coefficients) for it in (exact, *answers)])
        against_exact.append([_digits(it, exact) for it in answers])

    text = "\n\n".join(
        [
            "Correct digits of the worst coefficient, against NIST's certified values:",
            _table([EXACT, *names], against_certified),
            "Against the exact solution of the data as stored in f64:",
            _table(names, against_exact),
            f"Digits are capped at {MOST_DIGITS:g}. An error or a dropped column counts as none.",
            f"Versions: {versions()}{f', R {r_lm.version()}' if R in names else ''}.",
        ]
    )
    print(text)
    pages.publish("accuracy.md", "nist", text)


def _fit(name: str, problem: Problem) -> Coefficients | None:
    """The slopes, then the intercept if there is one; `None` if the library fails."""
    try:
        if name == R:
            values = r_lm.fit(problem)
        else:
            values = solve(CONTESTANTS[name], Task.of("fit", problem)).values
    except ContestantError:
        return None
    return [float(value) for value in (values if problem.fit_intercept else values[:-1])]


def _digits(answer: Coefficients | None, truth: Sequence[Fraction]) -> float:
    if answer is None or not all(map(math.isfinite, answer)):
        return 0.0
    worst = max(abs(Fraction(got) / want - 1) for got, want in zip(answer, truth, strict=True))
    return min(MOST_DIGITS, max(0.0, -math.log10(worst))) if worst else MOST_DIGITS


def _table(names: Sequence[str], digits: Sequence[Sequence[float]]) -> str:
    means = [mean(column) for column in zip(*digits, strict=True)]
    rows = zip([*nist.NAMES, "**mean**"], [*digits, means], strict=True)
    lines = ([label, *(f"{value:.1f}" for value in row)] for label, row in rows)
    return pages.table(["problem", *names], lines)
