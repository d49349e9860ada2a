"""Confusion matrices: which language is found where which was asked for."""

from collections import Counter

from babelwatch.display import decimal, language, percent
from babelwatch.report.blocks import Block, Section, switch, titled, where
from babelwatch.report.heat_maps import ENTROPY, TRACES, Label, Square, heat_map
from babelwatch.report.results import Results, grouped, having, language_labels
from babelwatch.rows import Row, records
from babelwatch.tables.matrices import CONFUSION_MATRICES, LEVELS, REPLIES

_MOST_FOUND = 12
_MOST_MODELS = 12
_NOTES = {
    "default": "the mean share of a reply's lines or words that are in the row's language",
    "paper": "the mean LCE term of the row's language, over the replies in which it occurs",
}


def section(results: Results) -> Section:
    cells = results.store.read(CONFUSION_MATRICES)
    one_by_one = (cells["origin"] == REPLIES) & (1 < len(results.models) <= _MOST_MODELS)
    origins = grouped(records(cells[cells["model"].isna() | one_by_one]), "origin")
    panels = {
        "Replies" if origin == REPLIES else f"Inversion: {origin}": _models(results, rows)
        for origin, rows in sorted(origins.items(), key=lambda entry: entry[0] != REPLIES)
    }
    note = (
        f"A column is the language asked for, and a cell is {_NOTES[results.profile]}. Under it stands the number of "
        f"replies in which that language occurs. The rows are the languages found most, at most {_MOST_FOUND}."
    )
    return Section("matrices", "Confusion matrices", titled("", note, switch("Texts", panels)))


def _models(results: Results, rows: list[Row]) -> list[Block]:
    own = grouped(rows, "model")
    choices = {"All models": own[None]} | {model: own[model] for model in results.models if model in own}
    return switch("Model", {name: _matrices(cells, results.profile) for name, cells in choices.items()})


def by_setting(rows: list[Row]) -> dict[str, list[Row]]:
    """All tasks first. They are not told apart where they are one and the same."""
    settings = grouped(rows, "setting")
    together = {"All tasks": settings.pop("all", [])}
    return together | settings if len(settings) > 1 else together


def _matrices(rows: list[Row], profile: str) -> list[Block]:
    panels = {
        name: switch("Level", {f"{level.title()}s": _matrix(having(own, level=level), profile) for level in LEVELS})
        for name, own in by_setting(rows).items()
    }
    return switch("Task", panels)


def _matrix(cells: list[Row], profile: str) -> list[Block]:
    if not cells:
        return []
    level, setting, origin, model = (cells[0][name] for name in ("level", "setting", "origin", "model"))
    totals: Counter[str] = Counter()
    for cell in cells:
        if cell["found"] != cell["expected"]:
            totals[cell["found"]] += cell["occurrences"] if profile == "paper" else cell["value"]
    rows = {"": Label("As asked", {})} | {
        tag: Label(language(tag), where(found=f"{level}:{tag}")) for tag, _ in totals.most_common(_MOST_FOUND)
    }
    squares = (
        ("" if cell["found"] == cell["expected"] else cell["found"], cell["expected"], _square(cell, profile))
        for cell in cells
    )
    common = where(model=model, task=None if setting == "all" else setting) if origin == REPLIES else None
    columns = language_labels((cell["expected"] for cell in cells), "expected")
    caption, scale = ("LCE term", ENTROPY) if profile == "paper" else (f"Share of {level}s", TRACES)
    blank = "never occurs, or is the language asked for"
    return heat_map(caption, rows, columns, squares, scale, common, note="occurs {}", blank=blank)


def _square(cell: Row, profile: str) -> Square:
    spell, scale = (decimal, ENTROPY) if profile == "paper" else (percent, TRACES)
    shade = "plain" if cell["found"] == cell["expected"] else scale.shade(cell["value"])
    return Square(spell(cell["value"]), f"in {cell['occurrences']:,}", f"n = {cell['replies']:,}", shade)
