"""Times the contestants on one cell and judges the outcome."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from . import native
from .contestants import CONTESTANTS, OURS
from .entries import Entry, entries
from .job import ContestantError, NotOfferedError
from .machine import Machine, Work
from .problem import Cell, Task
from .reference import Reference, reference
from .timing import best_seconds, is_slower_than

# A peer that is seen to need longer than this, and longer than a right peer did, is not run.
SLOW_SECONDS = 1.0
# If that leaves no right peer, those that were spared get this long, until one is right.
PATIENT_SECONDS = 20.0
# A cell this near the machine's limit meets its goal whatever the peers do.
LIMIT_SHARE_GOAL = 0.75


class Status(StrEnum):
    RIGHT = "right"
    OTHER_SOLUTION = "other"
    WRONG = "wrong"
    FAILED = "fails"
    NOT_RUN = "not run"
    NOT_OFFERED = "n/a"


@dataclass(frozen=True)
class Outcome:
    """How one contestant did."""

    status: Status
    seconds: float = math.inf
    note: str = ""


@dataclass(frozen=True)
class Race:
    """How all did on a cell."""

    cell: Cell
    work: Work
    machine: Machine
    outcomes: dict[str, Outcome]

    @property
    def ours(self) -> float | None:
        """Our time, if we ran and were right."""
        return _right_times(self.outcomes).get(OURS)

    @property
    def rival(self) -> str | None:
        """The peer that the goal is measured against, if one was right."""
        peers = _right_peers(self.outcomes)
        if self.cell.rival:
            return self.cell.rival if self.cell.rival in peers else None
        return min(peers, key=peers.__getitem__, default=None)

    @property
    def ratio(self) -> float | None:
        return self.outcomes[self.rival].seconds / self.ours if self.rival and self.ours else None

    @property
    def limit_share(self) -> float | None:
        # A peer that beats the measured limit, as it may with help from a cache, is the limit.
        limit = min([self.machine.limit(self.work), *_right_peers(self.outcomes).values()])
        return limit / self.ours if self.ours else None

    @property
    def meets_ratio(self) -> bool:
        return (self.ratio or 0) >= self.cell.goal

    @property
    def meets_goal(self) -> bool:
        return self.meets_ratio or (self.limit_share or 0) >= LIMIT_SHARE_GOAL


def _right_times(outcomes: dict[str, Outcome]) -> dict[str, float]:
    return {name: it.seconds for name, it in outcomes.items() if it.status is Status.RIGHT}


def _right_peers(outcomes: dict[str, Outcome]) -> dict[str, float]:
    return {name: seconds for name, seconds in _right_times(outcomes).items() if name != OURS}


def race(cell: Cell, names: Sequence[str], machine: Machine) -> Race:
    problem = native.generate(cell.data_set)
    field = entries(cell.operation, names)

    @cache
    def prepare(operation: str, rows: int | None) -> tuple[Task, Reference]:
        task = Task.of(operation, problem.corner(rows) if rows else problem)
        return task, reference(task)

    def attempt(entry: Entry, patience: float, to_beat: float) -> Outcome:
        task, expected = prepare(entry.operation, entry.rows)
        outcome = _attempt(entry.contestant, task, expected, patience, to_beat)
        if entry.rows is None:
            return outcome
        seconds = outcome.seconds * len(problem.y) / len(task.data.y)
        note = f"scaled from {entry.rows} rows {outcome.note}".strip()
        return Outcome(outcome.status, seconds, note)

    outcomes: dict[str, Outcome] = {}
    for name, entry in field.items():
        to_beat = min(_right_peers(outcomes).values(), default=math.inf)
        patience = SLOW_SECONDS if math.isinf(to_beat) else max(SLOW_SECONDS, to_beat)
        # A named rival decides the cell, however far behind the others it is.
        outcomes[name] = attempt(entry, patience, math.inf if name == cell.rival else to_beat)
    for name, entry in field.items():
        if outcomes[name].status is Status.NOT_RUN and not _right_peers(outcomes):
            outcomes[name] = attempt(entry, PATIENT_SECONDS, math.inf)
    return Race(cell, Work.of(Task.of(cell.operation, problem)), machine, outcomes)


def _always_runs(name: str, task: Task) -> bool:
    """The likely winners get no trial: one that met a busy moment would leave us a slower rival."""
    rows, columns = task.data.x.shape
    # oneDAL factorises a matrix of columns by columns, however few the rows.
    return name in (OURS, "Ridge") or (name == "oneDAL" and rows > columns)


def _attempt(
    name: str, task: Task, expected: Reference, patience: float, to_beat: float
) -> Outcome:
    contestant = CONTESTANTS[name]
    try:
        if not _always_runs(name, task) and is_slower_than(patience, contestant, task):
            return Outcome(Status.NOT_RUN)
        with contestant(task) as job:
            seconds = best_seconds(job, to_beat)
            answer = job.answer()
    except NotOfferedError:
        return Outcome(Status.NOT_OFFERED)
    except ContestantError as error:
        return Outcome(Status.FAILED, note=str(error))
    distance = expected.error(answer.values)
    if distance <= expected.tolerance:
        return Outcome(Status.RIGHT, seconds, answer.note)
    status = Status.OTHER_SOLUTION if expected.fits_as_well(answer.values) else Status.WRONG
    return Outcome(status, seconds, f"off by {distance:.0e} {answer.note}".strip())
