"""What the harness asks of a contestant in any language."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from .problem import Floats, Task


class NotOfferedError(Exception):
    """The library does not offer this operation on such data."""


class ContestantError(Exception):
    """The library tried and failed."""


@dataclass(frozen=True)
class Answer:
    """The result of a call (for a fit: slopes, then intercept), and how it was computed."""

    values: Floats
    note: str = ""


class Job(Protocol):
    """A call that is ready to be made."""

    def time(self, calls: int) -> float:
        """Makes the call that many times; returns the seconds that they took together."""

    def answer(self) -> Answer:
        """The result of the latest call."""


Contestant = Callable[[Task], AbstractContextManager[Job]]


def solve(contestant: Contestant, task: Task) -> Answer:
    """The answer of one call."""
    with contestant(task) as job:
        job.time(1)
        return job.answer()
