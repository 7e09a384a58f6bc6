"""Reading a large file, beside pandas' `read_csv`."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from . import native, pages
from .machine import processor

FILE_BYTES = 200_000_000
# A block of distinct rows is repeated: formatting them all would take longer than the timings.
BLOCK_ROWS = 20_000
COLUMNS = 10
TARGET = "c0"
# The two take turns, so that a busy moment does not fall on one alone.
ROUNDS = 9
# Sums of millions of positive values in two orders; pandas' default parser is not exact either.
SUM_TOLERANCE = 1e-10


def _full_precision(random: np.random.Generator) -> str:
    return str(_frame(random).to_csv(index=False))


def _short_with_text(random: np.random.Generator) -> str:
    frame = _frame(random).round(2)
    frame["c8"] = random.integers(10_000, size=BLOCK_ROWS)
    frame["c9"] = random.choice(["Fair", "Good", "Very Good", "Good, mostly"], size=BLOCK_ROWS)
    return str(frame.to_csv(index=False))


def _frame(random: np.random.Generator) -> pd.DataFrame:
    values = 100 * random.random((BLOCK_ROWS, COLUMNS))
    return pd.DataFrame(values, columns=[f"c{column}" for column in range(COLUMNS)])


KINDS: dict[str, Callable[[np.random.Generator], str]] = {
    "10 floats of 17 digits": _full_precision,
    "9 short numbers and a label": _short_with_text,
}


def _write(path: Path, text: str) -> None:
    header, _, block = text.encode().partition(b"\n")
    with path.open("wb") as file:
        file.write(header + b"\n")
        file.writelines([block] * math.ceil(FILE_BYTES / len(block)))


def _race(path: Path) -> tuple[float, float]:
    """Our least time and pandas', for reads that agree."""
    ours = theirs = math.inf
    for _ in range(ROUNDS):
        with native.prepare_read(path, TARGET) as job:
            ours = min(ours, job.time(1))
            sums = job.answer().values
        start = time.perf_counter()
        frame = pd.read_csv(path)
        theirs = min(theirs, time.perf_counter() - start)
        # Our target comes last.
        expected = np.roll(frame.sum(numeric_only=True).to_numpy(), -1)
        np.testing.assert_allclose(sums, expected, rtol=SUM_TOLERANCE)
        del frame
    return ours, theirs


def compare() -> None:
    """Times each kind of file, and publishes the table."""
    rows = []
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, block in KINDS.items():
            _write(path, block(np.random.default_rng(0)))
            ours, theirs = _race(path)
            rows.append([name, *map(pages.duration, (ours, theirs)), f"{theirs / ours:.2f}"])
    table = pages.table(["each row", "ndarray-ols", "pandas", "pandas / ours"], rows)
    text = f"{table}\n\nMeasured on {processor()} with pandas {pd.__version__}."
    print(text)
    pages.publish("files.md", "files", text)
