"""The speed comparison: runs the cells, then prints or publishes the tables."""

from collections.abc import Sequence
from dataclasses import replace

from . import pages
from .chart import chart
from .contestants import OURS
from .entries import ROLLING_PREFIX_ROWS
from .machine import Machine, versions
from .pages import duration
from .problem import Cell
from .race import LIMIT_SHARE_GOAL, SLOW_SECONDS, Outcome, Race, Status, race
from .reference import TOLERANCES
from .timing import BUDGET_SECONDS

# The peers that are usually quickest come first, so that the others need timing only once.
ENTRANTS = (
    OURS,
    "oneDAL",
    "Ridge",
    "scikit-learn",
    "linfa",
    "anofox",
    "polars-ols",
    "statsmodels",
    "smartcore",
)
CHART = "performance.svg"

LEGEND = f"""\
- A time is the best of the calls that fit in {BUDGET_SECONDS} s, and of at least five where it \
may decide the cell.
- *Ratio* is the peer's time over ours. *Of limit* is the machine's limit over our time. A goal is \
met by its ratio, or by {LIMIT_SHARE_GOAL:.0%} of the limit.
- *wrong*: more than {TOLERANCES[8]:.0e} (f32: {TOLERANCES[4]:.0e}) from the least-norm solution, \
relative and in scaled units. *other*: the columns are dependent, and the answer is a \
least-squares solution but not the one whose slopes have the least norm. Neither time counts.
- *not run*: a trial on part of the data, scaled up in proportion, took over {SLOW_SECONDS:g} s. \
Ridge always runs, and so does oneDAL with more rows than columns.
- The time of statsmodels on `fit_rolling` is scaled up from the first {ROLLING_PREFIX_ROWS:,} rows.
- *fails*: the library returned an error. *n/a*: it has no such call; for oneDAL, it would hand \
the work to scikit-learn."""


def compare(cells: Sequence[Cell], names: Sequence[str], *, publish: bool) -> None:
    """Exits with an error if an answer of ours is not right; a missed goal is only reported."""
    machine = Machine.measure()
    print(machine, flush=True)
    finished: dict[str, Race] = {}
    # Cells on the same rows run together, so that the rows are generated once.
    for cell in sorted(
        cells, key=lambda it: (it.data_set.columns, it.data_set.rows, it.data_set.kind)
    ):
        # Cells of one name differ only in their goals.
        if cell.name not in finished:
            finished[cell.name] = race(cell, names, machine)
            print(_progress(finished[cell.name]), flush=True)
    machine = machine.best_of(Machine.measure())
    races = [replace(finished[cell.name], cell=cell, machine=machine) for cell in cells]

    goals, times = _goal_table(races), _time_table(races, names)
    met, by_ratio = sum(it.meets_goal for it in races), sum(it.meets_ratio for it in races)
    tally = (
        f"{met} of {len(races)} cells meet their goal: {by_ratio} by their ratio, and "
        f"{met - by_ratio} by reaching {LIMIT_SHARE_GOAL:.0%} of the machine's limit."
    )
    print(f"\n{times}\n\n{goals}\n\n{tally}")
    if publish:
        picture = f"![Speed relative to the fastest peer, cell by cell]({CHART})"
        setting = f"Machine: {machine}.\n\nVersions: {versions()}."
        parts = [tally, picture, goals, "Every contestant's time:", times, LEGEND, setting]
        pages.publish("performance.md", "speed", "\n\n".join(parts))
        (pages.DOCS / CHART).write_text(chart(races), "utf-8")
    if faulty := [it.cell.name for it in races if OURS in names and it.ours is None]:
        raise SystemExit(f"Our answer is not right on {', '.join(faulty)}")


def _entry(outcome: Outcome) -> str:
    if outcome.status is Status.RIGHT:
        return duration(outcome.seconds)
    if outcome.status in (Status.WRONG, Status.OTHER_SOLUTION):
        return f"{outcome.status} ({duration(outcome.seconds)})"
    return outcome.status


def _progress(result: Race) -> str:
    entries = (
        f"{name} {_entry(outcome)}" + (f" [{outcome.note}]" if outcome.note else "")
        for name, outcome in result.outcomes.items()
    )
    return f"{result.cell.name}: {'; '.join(entries)}"


def _goal_table(races: Sequence[Race]) -> str:
    header = ["cell", OURS, "peer", "its time", "ratio", "of limit", "goal", "met"]
    return pages.table(header, map(_goal_row, races))


def _goal_row(result: Race) -> list[str]:
    cell, rival = result.cell, result.rival
    shortfall = "**no**" if rival else "-"
    return [
        cell.name,
        _entry(result.outcomes[OURS]) if OURS in result.outcomes else "-",
        rival or "-",
        _entry(result.outcomes[rival]) if rival else "-",
        f"{result.ratio:.2f}x" if result.ratio else "-",
        f"{result.limit_share:.0%}" if result.limit_share else "-",
        f"{cell.goal:.2g}x {cell.rival or ''}".strip(),
        "yes" if result.meets_ratio else "by limit" if result.meets_goal else shortfall,
    ]


def _time_table(races: Sequence[Race], names: Sequence[str]) -> str:
    outcomes = {it.cell.name: it.outcomes for it in races}
    rows = ([cell, *(_entry(it[name]) for name in names)] for cell, it in outcomes.items())
    return pages.table(["cell", *names], rows)
