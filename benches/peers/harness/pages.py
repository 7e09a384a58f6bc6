"""Markdown tables, and the marked regions of the documentation that hold them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
DOCS = PACKAGE.parent.parent / "docs"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of figures, aligned so that it also reads well in a terminal."""
    lines = [header, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    return "\n".join(
        f"| {' | '.join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])])} |"
        for line in lines
    )


def duration(seconds: float) -> str:
    """Three significant digits in a fitting unit."""
    rounded = float(f"{seconds:.3g}")
    units = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next(((size, unit) for size, unit in units if rounded >= size), (1e-9, "ns"))
    return f"{rounded / size:.3g} {unit}"


def publish(page: str, region: str, text: str) -> None:
    """Puts `text` between the region's two markers, leaving the rest of the page alone."""
    path = DOCS / page
    begin, end = f"<!-- {region}:begin -->", f"<!-- {region}:end -->"
    before, _, rest = (path.read_text("utf-8") if path.exists() else "").partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise SystemExit(f"Nothing was written: {path} needs {begin} and then {end}")
    path.write_text(f"{before}{begin}\n\n{text}\n\n{end}{after}", "utf-8")
    print(f"\nWrote {path}")
