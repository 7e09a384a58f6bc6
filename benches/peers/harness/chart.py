"""An SVG bar chart of each cell's ratio to its peer, on a logarithmic axis."""

import math
from collections.abc import Sequence
from html import escape

from .race import Race

WIDTH = 860
AXIS_LEFT, AXIS_RIGHT = 230, 690
TOP, ROW_HEIGHT, BAR_HEIGHT, GAP = 76, 18, 12, 6
# Blue and orange stay distinct under the common kinds of colour blindness.
MET, MISSED, GRID = "#2b6cb0", "#dd6b20", "#d8d8d8"
KEY = "black mark: the goal; blue: met, or near the machine's limit; orange: missed"


def chart(races: Sequence[Race]) -> str:
    ratios = [1.0, *(it.cell.goal for it in races), *(it.ratio for it in races if it.ratio)]
    lowest, highest = math.floor(math.log2(min(ratios))), math.ceil(math.log2(max(ratios)))
    bottom = TOP + ROW_HEIGHT * len(races)

    def place(ratio: float) -> float:
        share = (math.log2(ratio) - lowest) / max(highest - lowest, 1)
        return AXIS_LEFT + share * (AXIS_RIGHT - AXIS_LEFT)

    shapes = [
        '<rect width="100%" height="100%" fill="white"/>',
        _text(WIDTH / 2, 20, "Speed of ndarray-ols over that of its peer", "middle"),
        _text(WIDTH / 2, 38, KEY, "middle"),
    ]
    for ratio in (2.0**power for power in range(lowest, highest + 1)):
        shapes.append(_box(place(ratio), place(ratio) + 1, TOP, bottom - TOP, GRID))
        shapes.append(_text(place(ratio), TOP - 2 * GAP, f"{ratio:g}x", "middle"))
    for row, result in enumerate(races):
        top = TOP + row * ROW_HEIGHT
        middle = top + ROW_HEIGHT / 2
        shapes.append(_text(AXIS_LEFT - GAP, middle, result.cell.name, "end"))
        label = "no comparison"
        if result.ratio:
            left, right = sorted((place(1.0), place(result.ratio)))
            colour = MET if result.meets_goal else MISSED
            shapes.append(_box(left, right, middle - BAR_HEIGHT / 2, BAR_HEIGHT, colour))
            label = f"{result.ratio:.2f}x {result.rival}"
        goal = place(result.cell.goal)
        shapes.append(_box(goal - 1, goal + 1, top + 1, ROW_HEIGHT - 2, "black"))
        shapes.append(_text(AXIS_RIGHT + 2 * GAP, middle, label, "start"))

    height = bottom + ROW_HEIGHT
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">'
    )
    return "\n".join([opening, *shapes, "</svg>\n"])


def _box(left: float, right: float, top: float, height: float, colour: str) -> str:
    return (
        f'<rect x="{left:.1f}" y="{top:g}" width="{right - left:.1f}" height="{height:g}" '
        f'fill="{colour}"/>'
    )


def _text(x: float, middle: float, text: str, anchor: str) -> str:
    return (
        f'<text x="{x:.1f}" y="{middle:g}" dy="0.35em" text-anchor="{anchor}">{escape(text)}</text>'
    )
