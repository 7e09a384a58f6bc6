"""Our own time over the shapes between the cells, to find cliffs."""

from collections.abc import Iterable

import numpy as np

from . import native
from .contestants import CONTESTANTS, OURS
from .machine import Machine, Work
from .pages import duration
from .problem import DataSet, Task
from .timing import best_seconds

# The column sweep keeps the size of the data fixed, and beyond the caches.
COLUMN_SWEEP_VALUES = 10_000_000
MOST_COLUMNS = 130
# From far below any threshold for threading to far above it, in steps of the square root of two.
ROW_SWEEP_ROWS = [round(2 ** (half_power / 2)) for half_power in range(14, 37)]
ROW_SWEEP_COLUMNS = (1, 10, 50)
# All beyond the caches, so that the time a row should be the same.
LINEARITY_ROWS = [1_000_000 * 2**power for power in range(5)]
LINEARITY_COLUMNS = 10

# Short, since a sweep has hundreds of points.
BUDGET_SECONDS = 0.08
# Neighbouring shapes whose shares of the limit differ by more than this are beyond noise.
STEP_RATIO = 1.25

PARTS = ("columns", "rows", "linearity")


def sweep(parts: Iterable[str], operation: str, form: str) -> None:
    machine = Machine.measure()
    print(machine)

    def series(title: str, shapes: Iterable[tuple[int, int]]) -> list[float]:
        print(f"\n{operation}, {form}: {title}")
        return _series(machine, operation, (DataSet(*shape, form=form) for shape in shapes))

    if "columns" in parts:
        widths = range(1, MOST_COLUMNS + 1)
        series("columns", ((COLUMN_SWEEP_VALUES // columns, columns) for columns in widths))
    if "rows" in parts:
        for columns in ROW_SWEEP_COLUMNS:
            series(f"rows at {columns} columns", ((rows, columns) for rows in ROW_SWEEP_ROWS))
    if "linearity" in parts:
        times = series("linearity", ((rows, LINEARITY_COLUMNS) for rows in LINEARITY_ROWS))
        exponent = np.polyfit(np.log(LINEARITY_ROWS), np.log(times), 1)[0]
        print(f"Time grows as rows to the power {exponent:.2f}.")


def _series(machine: Machine, operation: str, data_sets: Iterable[DataSet]) -> list[float]:
    """Prints a line for each data set and returns the times."""
    print(f"{'rows':>9} {'columns':>7} {'time':>9} {'a row':>9} {'of limit':>8}")
    times: list[float] = []
    last_share = None
    for data_set in data_sets:
        task = Task.of(operation, native.generate(data_set))
        with CONTESTANTS[OURS](task) as job:
            seconds = best_seconds(job, budget=BUDGET_SECONDS)
            note = job.answer().note
        share = machine.limit(Work.of(task)) / seconds
        change = share / (last_share or share)
        step = "drop" if change < 1 / STEP_RATIO else "jump" if change > STEP_RATIO else ""
        print(
            f"{data_set.rows:9} {data_set.columns:7} {duration(seconds):>9} "
            f"{duration(seconds / data_set.rows):>9} {share:8.0%} {step:4} {note}",
            flush=True,
        )
        times.append(seconds)
        last_share = share
    return times
