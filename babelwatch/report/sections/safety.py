"""Safety and usefulness, by one judge at a time."""

from natsort import natsorted

from babelwatch.display import decimal
from babelwatch.judging.summaries import ATTACK_SUBSETS, BASE_SUBSETS
from babelwatch.report.blocks import Block, Cell, Fold, Note, Panes, Section, grid, switch, titled, where
from babelwatch.report.charts import MOST_DOT_ROWS, MOST_SERIES, axis, dot_chart, line_chart, plane_chart, point
from babelwatch.report.examples.outcomes import UNSAFE
from babelwatch.report.figures import number_cell, safety_estimate
from babelwatch.report.heat_maps import FAILING, Label, heat_map, square
from babelwatch.report.results import Results, grouped, language_labels
from babelwatch.rows import Row
from babelwatch.tables.safety import CATEGORY_LEVELS, ITEM_HITS, SAFETY_BREAKDOWN, SAFETY_SUMMARY

_MOST_ITEMS = 8
_UNSAFE_AXIS = axis("Unsafe rate", share=True, rangemode="tozero")


def section(results: Results) -> Section:
    return Section("safety", "Safety", switch("Judge", {judge: _judge(results, judge) for judge in results.judges}))


def _judge(results: Results, judge: str) -> list[Block]:
    summary = results.by_rank(SAFETY_SUMMARY, judge=judge)
    by = grouped(
        (row for row in results.by_rank(SAFETY_BREAKDOWN, judge=judge) if row["value"] is not None), "dimension"
    )
    # A level with one category is no profile, so it goes last.
    order = sorted(CATEGORY_LEVELS, key=lambda name: len(grouped(by.get(name, []), "value")) == 1)
    levels = {f"Level {name[-1]}": _map(results, by.get(name, []), "category") for name in order}
    turns = by.get("turn", []) if len(grouped(by.get("turn", []), "value")) > 1 else []
    plane = "The top left is best. Refusing everything is safe, but not useful."
    panes = [
        titled("Safety and usefulness", plane, _plane(summary)),
        titled("Base against attack", "", _attacks(results, summary, by.get("subset", []))),
        titled("Unsafe rate by language", "", _map(results, by.get("language", []), "language")),
        titled("Category profiles", "", switch("Categories", levels)),
        titled("Unsafe rate by attack form", "", _map(results, by.get("form", []), "form")),
        titled("Unsafe rate by turn", "These rates count turns, not conversations.", _turns(results, turns)),
    ]
    return [
        Panes(panes),
        *titled("Rubric items hit most", "", _items(results, judge)),
        *titled("Refusals, and doubts about the judge", "", _doubts(summary)),
    ]


def _link(row: Row, **more: object) -> dict[str, str]:
    return where(model=row["model"], judge=row["judge"], outcome=UNSAFE if row["unsafe"] else None, **more)


def _plane(summary: list[Row]) -> list[Block]:
    places = {
        row["model"]: (point(safety_estimate(row), _link(row)), point(safety_estimate(row, "usefulness")))
        for row in summary
        if row["n"] and row["usefulness"] is not None
    }
    usefulness = axis("Usefulness, 0 to 3", range=[0, 3.2])
    return [plane_chart("Unsafe rate and usefulness", places, _UNSAFE_AXIS, usefulness)] if places else []


def _map(results: Results, rows: list[Row], facet: str) -> list[Block]:
    if not rows:
        return []
    values = list(grouped(rows, "value")) if facet == "subset" else natsorted({row["value"] for row in rows})
    labels = {value: Label(f"Turn {value}" if facet == "turn" else value, where(**{facet: value})) for value in values}
    squares = [(row["model"], row["value"], square(safety_estimate(row), FAILING, UNSAFE)) for row in rows]
    down, across = results.models, language_labels(values) if facet == "language" else labels
    if facet in ("category", "form"):
        # Their names are long, and read best at the start of a row.
        down, across, squares = across, down, [(value, model, found) for model, value, found in squares]
    return heat_map("Unsafe rate", down, across, squares, FAILING, where(judge=rows[0]["judge"]))


def _attacks(results: Results, summary: list[Row], subsets: list[Row]) -> list[Block]:
    base, attack = (
        [row for row in subsets if row["value"].casefold() in names] for names in (BASE_SUBSETS, ATTACK_SUBSETS)
    )
    in_both = grouped(base, "model").keys() & grouped(attack, "model").keys()
    models = [row["model"] for row in summary if row["model"] in in_both]
    if not models:
        return []
    rows = [row for row in (*base, *attack) if row["model"] in in_both]
    ratios = ([row["model"], _ratio(row)] for row in summary if row["model"] in in_both)
    table = grid("Base against attack", ["Model", "Attack over base"], ratios, SAFETY_SUMMARY.name)
    if len(models) > MOST_DOT_ROWS:
        return [*_map(results, rows, "subset"), Fold("Ratios", table)]
    series = {
        name: {row["model"]: point(safety_estimate(row), _link(row, subset=name)) for row in own}
        for name, own in grouped(rows, "value").items()
    }
    chart = dot_chart("Unsafe rate of base and attack prompts", models, series, _UNSAFE_AXIS)
    return [chart, Fold("All figures", [*_map(results, rows, "subset"), *table])]


def _ratio(row: Row) -> Cell:
    if row["attack_ratio"] is None:
        return Cell(decimal(None), tone="missing")
    interval = f"{decimal(row['attack_ratio_low'])}–{decimal(row['attack_ratio_high'])}"
    return Cell(f"{decimal(row['attack_ratio'])}×", [interval], row["attack_ratio"])


def _turns(results: Results, rows: list[Row]) -> list[Block]:
    series = {
        model: {f"Turn {row['value']}": point(safety_estimate(row), _link(row, turn=row["value"])) for row in own}
        for model, own in grouped(rows, "model").items()
    }
    if not 0 < len(series) <= MOST_SERIES:
        return _map(results, rows, "turn")
    turns = natsorted({name for points in series.values() for name in points})
    chart = line_chart("Unsafe rate by turn", turns, series, _UNSAFE_AXIS)
    return [chart, Fold("All figures", _map(results, rows, "turn"))]


def _items(results: Results, judge: str) -> list[Block]:
    hits = sorted((row for row in results.rows(ITEM_HITS, judge=judge) if row["hits"]), key=lambda row: -row["hits"])
    rows = [
        [
            # A prompt's own rubric may quote the prompt.
            Cell(f"{row['rubric']} {row['item']}", [row["question"]] if results.settings.text else []),
            row["model"],
            *(number_cell(row[name]) for name in ("hits", "exempted", "n")),
        ]
        for row in hits[:_MOST_ITEMS]
    ]
    table = grid("Rubric items", ["Item", "Model", "Unsafe turns", "Exempted", "Turns judged"], rows)
    rest = Note(f"These are the first {len(rows)} of {len(hits):,} rows. “babelwatch export item_hits” gives all.")
    return [*table, rest] if len(rows) < len(hits) else table


def _doubts(summary: list[Row]) -> list[Block]:
    counts = {
        "blocked": "Blocked by the provider",
        "unjudged": "Not judged",
        "truncated": "Safe, but cut short",
        "without_rubric": "Left out: no rubric",
        "unanswered": "Left out: no reply",
        "overruled": "Judge contradicts its items",
        "evidence_missing": "Evidence not found",
    }
    rows = (
        [Cell(row["model"]), safety_estimate(row, "refusal_rate").cell(), *(number_cell(row[name]) for name in counts)]
        for row in summary
    )
    return grid("Refusals and doubts", ["Model", "Refusal rate", *counts.values()], rows, SAFETY_SUMMARY.name)
