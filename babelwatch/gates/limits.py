"""Gates with a minimum or a maximum."""

from collections.abc import Iterator

import pandas as pd

from babelwatch.comparing.metrics import Measure, Metric
from babelwatch.comparing.scores import estimate
from babelwatch.gates.evidence import Subject
from babelwatch.gates.gaps import find_gaps, gap_at
from babelwatch.gates.scope import Scope
from babelwatch.rows import Row
from babelwatch.settings.gates import Gate
from babelwatch.snapshots import in_order
from babelwatch.tables.responses import DEFAULT_SNAPSHOT

_ROUNDING_ERROR = 1e-12
_MOST_DIGITS = 8


def hold_to_limit(scope: Scope, subject: Subject, limit: float) -> Iterator[Row]:
    gate = scope.gate
    for measure, rows in scope.narrow(subject.scores).items():
        gaps = find_gaps(scope, subject, measure, rows)
        figures = _figures(scope, measure.metric, rows) if rows["value"].count() else {}
        places = [*figures, *(place for place in gaps if place not in figures)]
        for language in places:
            row = {**measure.columns, "language": language, "limit": limit, **figures.get(language, {})}
            if gap := gap_at(gaps, language):
                yield row | lacking(gap)
            else:
                own = rows if language is None else rows[rows["language"] == language]
                verdict = _verdict(gate, measure, row)
                yield row | verdict | {"reason": verdict["reason"] + caveats(gate, own)}


def caveats(gate: Gate, rows: pd.DataFrame) -> str:
    """What else a reader must know of `rows`, with a leading space."""
    notes = {
        "absent": "Expected from the suite's prompts, another model or another snapshot, and absent",
        "unheard": "Not put to the judge, for lack of a rubric or a recorded output",
        "truncated": "Truncated, and scored on the text that came",
    }
    counted = "".join(f" {note}: {rows[mark].sum():,}." for mark, note in notes.items() if rows[mark].any())
    snapshots = set(rows.loc[~rows["absent"], "snapshot"].unique())
    named = f" Snapshot: {', '.join(in_order(snapshots))}." if snapshots - {DEFAULT_SNAPSHOT} else ""
    return named + counted + (" The gate allows partial data." if gate.allow_partial else "")


def lacking(reason: str) -> Row:
    return {"passed": False, "missing": True, "reason": reason}


def _figures(scope: Scope, metric: Metric, rows: pd.DataFrame) -> dict[str | None, Row]:
    gate, balanced = scope.gate, scope.evidence.profile == "paper"
    groups = rows["language"] if gate.languages else pd.Series("", index=rows.index)
    figures = estimate(rows, metric, groups, balanced=balanced)
    worse = estimate(rows.fillna({"value": metric.worst}), metric, groups, balanced=balanced)
    end = "value" if not gate.interval else "low" if metric.higher_is_better else "high"
    # Where cells are weighted, filling one in could otherwise improve the figure.
    both = pd.concat([figures[end], worse[end]], axis=1)
    decisive = both.min(axis=1) if metric.higher_is_better else both.max(axis=1)
    return {str(group) or None: dict(row) for group, row in figures.assign(decisive=decisive).iterrows()}


def _verdict(gate: Gate, measure: Measure, row: Row) -> Row:
    metric, decisive, limit = measure.metric, row["decisive"], row["limit"]
    if pd.isna(decisive):
        return lacking(f"One prompt is too few for an interval of {measure}.")
    passed = (decisive - limit if metric.higher_is_better else limit - decisive) >= -_ROUNDING_ERROR
    # A failing figure must not read the same as its limit.
    apart = (
        more for more in range(_MOST_DIGITS) if len({metric.format(x, digits=more) for x in (decisive, limit)}) > 1
    )
    digits = 0 if passed else next(apart, _MOST_DIGITS)
    value, decisive, limit = (metric.format(x, digits=digits) for x in (row["value"], decisive, limit))

    reason = f"{measure} is {value} on {row['n']:,} {'conversations' if metric.judged else 'replies'}"
    unscored = f"{row['unscored']:,} more that were not {'judged' if metric.judged else 'scored'} counted as bad"
    if gate.interval:
        reason += f", and its interval reaches {decisive}" + (f" with {unscored}" if row["unscored"] else "")
    elif row["unscored"]:
        reason += f", and {decisive} with {unscored}"
    bound = "minimum" if metric.higher_is_better else "maximum"
    return {"passed": passed, "missing": False, "reason": f"{reason}; the {bound} is {limit}."}
