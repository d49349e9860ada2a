"""Confusion matrices: which language is found where which was asked for."""

from collections import Counter

from babelwatch.report.blocks import Block, Section, switch, titled, where
from babelwatch.report.heat_maps import ENTROPY, TRACES, Label, Square, heat_map
from babelwatch.report.results import Results, grouped, having, language_labels
from babelwatch.report.words import Row, decimal, language, percent, records
from babelwatch.tables.matrices import CONFUSION_MATRICES, LEVELS, REPLIES

_MOST_FOUND = 15
_NOTES = {
    "default": "the mean share of a reply's lines or words that are in the row's language",
    "paper": "the mean LCE term of the row's language, over the replies in which it occurs",
}


def section(results: Results) -> Section:
    cells = results.store.read(CONFUSION_MATRICES)
    origins = grouped(records(cells[cells["model"].isna()]), "origin")
    panels = {
        "Replies" if origin == REPLIES else f"Inversion: {origin}": _matrices(rows, results.profile)
        for origin, rows in sorted(origins.items(), key=lambda entry: entry[0] != REPLIES)
    }
    note = (
        f"A column is the language asked for, and a cell is {_NOTES[results.profile]}, over all models. "
        f"The rows are the foreign languages found most, at most {_MOST_FOUND}. A blank cell never occurred."
    )
    return Section("matrices", "Confusion matrices", titled("", note, switch("Texts", panels)))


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
    level, setting, origin = (cells[0][name] for name in ("level", "setting", "origin"))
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
    common = where(task=None if setting == "all" else setting) if origin == REPLIES else None
    columns = language_labels(cell["expected"] for cell in cells)
    return heat_map(f"Found in {level}s", rows, columns, squares, ENTROPY if profile == "paper" else TRACES, common)


def _square(cell: Row, profile: str) -> Square:
    spell, scale = (decimal, ENTROPY) if profile == "paper" else (percent, TRACES)
    shade = "plain" if cell["found"] == cell["expected"] else scale.shade(cell["value"])
    occurs = f"{cell['occurrences']:,} of {cell['replies']:,}"
    return Square(spell(cell["value"]), occurs, f"occurs in {occurs} scored texts", shade)
