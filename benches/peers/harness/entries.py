"""Who does what in a race: as a rule, each contestant makes the cell's own call."""

from collections.abc import Sequence
from dataclasses import dataclass

from .contestants import OURS

# statsmodels takes tens of seconds on a million rows, and the same time for each window.
ROLLING_PREFIX_ROWS = 50_000


@dataclass(frozen=True)
class Entry:
    """A contestant's call. If it gets only the first `rows`, its time is scaled up to them all."""

    contestant: str
    operation: str
    rows: int | None = None


_OWN_FIT = {"our fit": Entry(OURS, "fit")}
_EXCEPTIONS = {
    "fit_columns": _OWN_FIT,
    "fit_rows": _OWN_FIT,
    "fit_gaps": _OWN_FIT,
    "stream_chunks": _OWN_FIT,
    "cross_validate": _OWN_FIT,
    "stream_rows": {"anofox centred": Entry("anofox", "stream_rows_centred")},
    "fit_rolling": {"statsmodels": Entry("statsmodels", "fit_rolling", ROLLING_PREFIX_ROWS)},
    # With folds, `RidgeCV` would refit for each fold and alpha; its default is far quicker.
    "fit_ridge_cv": {"scikit-learn": Entry("scikit-learn", "ridge_leave_one_out")},
}


def entries(operation: str, names: Sequence[str]) -> dict[str, Entry]:
    """The calls of the named contestants, by the name that the tables show."""
    exceptions = _EXCEPTIONS.get(operation, {})
    chosen = {name: entry for name, entry in exceptions.items() if entry.contestant in names}
    return {name: Entry(name, operation) for name in names} | chosen
