"""R's `lm`, through `Rscript`. Numbers travel in hexadecimal, so that no bit is lost."""

import math
import shutil
import subprocess

import numpy as np

from .problem import Floats, Problem

SCRIPT = """
rows <- unname(as.matrix(read.table(file("stdin"), colClasses = "numeric")))
y <- rows[, 1]; x <- rows[, -1, drop = FALSE]
b <- if (as.logical(commandArgs(TRUE))) coef(lm(y ~ x)) else c(0, coef(lm(y ~ x - 1)))
cat(sprintf("%a", c(b[-1], b[1])))
"""


def is_installed() -> bool:
    return shutil.which("Rscript") is not None


def version() -> str:
    return _run("cat(as.character(getRversion()))")


def fit(problem: Problem) -> Floats:
    """The slopes, then the intercept; NaN for a column that R drops."""
    rows = np.column_stack([problem.y, problem.x]).tolist()
    table = "".join(" ".join(map(float.hex, row)) + "\n" for row in rows)
    words = _run(SCRIPT, str(problem.fit_intercept), standard_input=table).split()
    return np.array([math.nan if word == "NA" else float.fromhex(word) for word in words])


def _run(script: str, *arguments: str, standard_input: str = "") -> str:
    command = ["Rscript", "--vanilla", "-e", "; ".join(script.strip().splitlines()), *arguments]
    return subprocess.check_output(command, input=standard_input, text=True)
