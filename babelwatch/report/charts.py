"""Plotly figures as plain data. Series differ by symbol as well as by colour."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from babelwatch.display import visible
from babelwatch.report.blocks import Drawn, Where
from babelwatch.report.figures import Estimate
from babelwatch.rows import Row

# Okabe and Ito's colours, which colour-blind readers can tell apart. Their yellow is too faint on white.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
_SYMBOLS = [
    *("circle", "diamond", "square", "triangle-up", "x", "triangle-down", "star"),
    *("cross", "hourglass", "triangle-left", "pentagon", "bowtie", "triangle-right", "hexagram"),
]
MOST_SERIES = len(COLOURS)
MOST_DOT_ROWS = 20
_LONGEST_LABEL = 26
_KEY_HEIGHT = 30


class Point(NamedTuple):
    value: float | None
    low: float | None = None
    high: float | None = None
    hover: str = ""
    link: Where | None = None
    incomplete: bool = False


def point(estimate: Estimate, link: Where | None = None) -> Point:
    hover = f"{estimate.text} ({estimate.detail})"
    return Point(estimate.value, estimate.low, estimate.high, hover, link, bool(estimate.unscored))


Series = Mapping[str, Mapping[str, Point]]
"""For each series, its point in each category."""


def dot_chart(caption: str, categories: Sequence[str], series: Series, axis: Row) -> Drawn:
    """A row per category, with a dot and its interval for each series."""
    traces = _traces(categories, series, along="x", across="y", spread=0.36)
    layout = {"xaxis": axis, "yaxis": _categories(categories) | {"range": [len(categories) - 0.5, -0.5]}}
    return _drawn(caption, traces, layout, 110 + max(34, 13 * len(series)) * len(categories))


def line_chart(caption: str, categories: Sequence[str], series: Series, axis: Row) -> Drawn:
    traces = [trace | {"mode": "lines+markers"} for trace in _traces(categories, series, "y", "x", spread=0.14)]
    across = _categories(categories) | {"range": [-0.4, len(categories) - 0.6]}
    return _drawn(caption, traces, {"xaxis": across, "yaxis": axis}, 300)


def plane_chart(caption: str, places: Mapping[str, tuple[Point, Point]], x_axis: Row, y_axis: Row) -> Drawn:
    """With more places than symbols, only pointing at one names it."""
    named = len(places) <= len(_SYMBOLS)
    traces = []
    for position, (name, (x, y)) in enumerate(places.items()):
        index = position if named else 0
        traces.append(
            {
                **_values("x", [x], index),
                **_values("y", [y], index),
                **_markers(name, [x], index),
                "hovertext": ["<br>".join(map(_label, (name, x.hover, y.hover)))],
            }
        )
    layout = {"xaxis": x_axis, "yaxis": y_axis, "showlegend": named}
    return _drawn(caption, traces, layout, 340 + named * 8 * len(places))


def axis(title: str, *, share: bool = False, **more: object) -> Row:
    return {
        "title": {"text": title, "font": {"size": 13}, "standoff": 14},
        **({"tickformat": ".1~%"} if share else {}),
        **more,
    }


def _label(text: str, longest: int | None = None) -> str:
    """Plotly reads tags and entities in all text."""
    if longest and len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-longest // 2 + 1 :]}"
    return escape(visible(text), quote=False)


def _categories(names: Sequence[str]) -> Row:
    # Places are numbers, since Plotly would take a name such as 2027-01-04 for a date.
    labels = [_label(name, _LONGEST_LABEL) for name in names]
    return {"tickvals": list(range(len(names))), "ticktext": labels, "zeroline": False}


def _traces(categories: Sequence[str], series: Series, along: str, across: str, spread: float) -> list[Row]:
    traces = []
    for index, (name, points) in enumerate(series.items()):
        shift = spread * (index / (len(series) - 1) - 0.5) if len(series) > 1 else 0
        ordered = [points.get(category, Point(None)) for category in categories]
        hovers = zip(categories, ordered, strict=True)
        traces.append(
            {
                **_values(along, ordered, index),
                across: [place + shift for place in range(len(categories))],
                **_markers(name, ordered, index),
                "hovertext": [f"{_label(name)}, {_label(at)}<br>{_label(found.hover)}" for at, found in hovers],
            }
        )
    return traces


def _markers(name: str, points: Sequence[Point], index: int) -> Row:
    symbols = [_SYMBOLS[index] + ("-open" if found.incomplete else "") for found in points]
    colour = COLOURS[index % MOST_SERIES]
    return {
        "name": _label(name, _LONGEST_LABEL),
        "mode": "markers",
        "marker": {"color": colour, "symbol": symbols, "size": 9, "line": {"width": 2, "color": colour}},
        "customdata": [found.link for found in points],
    }


def _values(direction: str, points: Sequence[Point], index: int) -> Row:
    def reach(value: float | None, end: float | None) -> float | None:
        return None if value is None or end is None else abs(end - value)

    bars = {
        "array": [reach(found.value, found.high) for found in points],
        "arrayminus": [reach(found.value, found.low) for found in points],
    }
    style = {"symmetric": False, "color": f"{COLOURS[index % MOST_SERIES]}80", "thickness": 1.5, "width": 0}
    return {direction: [found.value for found in points], f"error_{direction}": bars | style}


def _drawn(caption: str, traces: list[Row], layout: Row, height: int) -> Drawn:
    bars = [end for trace in traces for name in ("error_x", "error_y") for end in trace.get(name, {}).get("array", ())]
    key = ["Bars are 95% intervals."] if any(bars) else []
    if any(symbol.endswith("-open") for trace in traces for symbol in trace["marker"]["symbol"]):
        key.append("An open marker lacks some rows.")
    data = {"data": traces, "layout": layout | {"height": height}, "key": " ".join(key)}
    return Drawn("chart", caption, data, height + _KEY_HEIGHT)
