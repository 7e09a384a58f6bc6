"""How a call is timed, and when a slow peer is spared the full problem."""

import math
import time
from collections.abc import Iterator

from .job import Contestant, ContestantError, Job
from .problem import Task

# The time that each contestant gets on each cell, after its first call.
BUDGET_SECONDS = 0.25
# Quick calls are timed in batches this long, so that the clock's own cost does not show.
BATCH_SECONDS = 0.002
# A contestant this close to the quickest may decide the cell, so it is timed at least this often.
CLOSE_RATIO = 2.0
CLOSE_SAMPLES = 5

# Below this many values every peer fits in well under a second, so no trial is needed.
TRIAL_MIN_VALUES = 1_000_000
# Divisors of the longer and the shorter side. Each trial is four times the one before, so even a
# cubic cost is caught while the trials are short.
TRIAL_DIVISORS = ((64, 4), (16, 4), (16, 1), (4, 1))
# A trial's time is scaled up by no more than this, or fixed costs and stalls would decide.
TRIAL_MAX_SCALE = 10

# Idle worker threads spin for up to some tenths of a second before they sleep.
IDLE_WAIT_SECONDS = 0.5
IDLE_PROBE_SECONDS = 0.01
IDLE_CPU_SHARE = 0.2


def wait_until_idle() -> None:
    """Waits until the last contestant's threads have stopped using the processor."""
    deadline = time.perf_counter() + IDLE_WAIT_SECONDS
    while time.perf_counter() < deadline:
        used = time.process_time()
        time.sleep(IDLE_PROBE_SECONDS)
        if time.process_time() - used < IDLE_CPU_SHARE * IDLE_PROBE_SECONDS:
            return


def best_seconds(job: Job, to_beat: float = math.inf, budget: float = BUDGET_SECONDS) -> float:
    """The least time of a call. One that is slow and far behind `to_beat` is made only once."""
    wait_until_idle()
    best = job.time(1)
    samples, spent = 1, best if best > budget else 0.0
    while spent < budget or (samples < CLOSE_SAMPLES and best < CLOSE_RATIO * to_beat):
        calls = math.ceil(BATCH_SECONDS / best)
        seconds = job.time(calls)
        best = min(best, seconds / calls)
        samples, spent = samples + 1, spent + seconds
    return best


def is_slower_than(limit: float, contestant: Contestant, task: Task) -> bool:
    """Whether a trial on part of the data, scaled by its count of values, takes over `limit`."""
    for index, trial in enumerate(_trials(task)):
        allowed = limit / min(TRIAL_MAX_SCALE, task.data.x.size / trial.data.x.size)
        try:
            with contestant(trial) as job:
                if index == 0:
                    # Neither the last contestant's threads nor this one's start-up may count.
                    wait_until_idle()
                    job.time(1)
                if job.time(1) > allowed:
                    return True
        except ContestantError:
            # A part can be singular where the whole is not.
            continue
    return False


def _trials(task: Task) -> Iterator[Task]:
    rows, columns = task.data.x.shape
    if task.operation != "fit" or rows * columns < TRIAL_MIN_VALUES:
        return
    for longer, shorter in TRIAL_DIVISORS:
        by_rows, by_columns = (longer, shorter) if rows >= columns else (shorter, longer)
        part = task.data.corner(math.ceil(rows / by_rows), math.ceil(columns / by_columns))
        yield Task.of(task.operation, part)
