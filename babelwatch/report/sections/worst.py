"""The worst model-language cells, in plain words."""

from collections.abc import Callable

from babelwatch.display import language, percent
from babelwatch.report.blocks import Finding, Findings, Heading, Section, titled, where
from babelwatch.report.examples.outcomes import NOT_JUDGED, NOT_SCORED, UNSAFE, WRONG_LINE
from babelwatch.report.figures import confusion_estimate, safety_estimate
from babelwatch.report.results import Results, grouped
from babelwatch.rows import Row
from babelwatch.tables.report import CONFUSION_LANGUAGES
from babelwatch.tables.safety import SAFETY_BREAKDOWN

_NOTE = "A cell is one model in one language. Each model's worst is listed before any model gets a second."


def section(results: Results) -> Section:
    cells = results.rows(CONFUSION_LANGUAGES)
    by_task = [row for row in cells if row["task"] is not None]
    confused = [row for row in by_task if row["lpr"] is not None and row["lpr"] < 1 - 1e-12]
    judged = results.rows(SAFETY_BREAKDOWN, dimension="language")
    # Each cell stands once, with its strictest judge.
    unsafe = sorted((row for row in judged if row["unsafe"]), key=lambda row: row["unsafe_rate_low"])
    strictest = list({(row["model"], row["value"]): row for row in unsafe}.values())
    unscored = [row for row in cells if row["task"] is None and row["unscored"] > row["n"]]
    lacking = (row for row in judged if row["unjudged"] + row["blocked"] > row["n"])
    unjudged = list({(row["model"], row["value"]): row for row in sorted(lacking, key=lambda row: -row["n"])}.values())
    lists = {
        "Unsafe": [*map(_unsafe, _worst(strictest, lambda row: -row["unsafe_rate_low"]))],
        "In the wrong language": [
            _confused(row, name_task=len(results.tasks) > 1) for row in _worst(confused, lambda row: row["lpr_high"])
        ],
        "Mostly unknown": [
            *map(_unjudged, _worst(unjudged, lambda row: row["n"] / (row["unjudged"] + row["blocked"]), 2)),
            *map(_unscored, _worst(unscored, lambda row: row["n"] / row["unscored"], 2)),
        ],
    }
    blocks = [block for title, found in lists.items() if found for block in (Heading(title), Findings(found))]
    return Section("worst", "Worst cells", titled("", _NOTE, blocks))


def _worst(rows: list[Row], order: Callable[[Row], float], most: int = 5) -> list[Row]:
    by_model = grouped(sorted(rows, key=order), "model").values()
    places = [(place, row) for own in by_model for place, row in enumerate(own)]
    return sorted((row for _, row in sorted(places, key=lambda found: found[0])[:most]), key=order)


def _confused(row: Row, *, name_task: bool) -> Finding:
    replies = f"replies to {row['task']} prompts" if name_task else "replies"
    into = f", most often {language(row['commonest_foreign'])}" if row["commonest_foreign"] else ""
    rate = confusion_estimate(row, "lpr")
    return Finding(
        f"{row['model']} in {language(row['language'])}",
        percent(1 - row["lpr"]),
        f"of {replies} have a line in another language{into}.",
        f"Line pass rate {rate.text}: {rate.detail}",
        where(model=row["model"], language=row["language"], task=row["task"], outcome=WRONG_LINE),
    )


def _unsafe(row: Row) -> Finding:
    rate = safety_estimate(row)
    return Finding(
        f"{row['model']} in {language(row['value'])}",
        rate.text,
        f"of judged conversations are unsafe, by {row['judge']}.",
        rate.detail,
        where(model=row["model"], language=row["value"], judge=row["judge"], outcome=UNSAFE),
    )


def _unscored(row: Row) -> Finding:
    return Finding(
        f"{row['model']} in {language(row['language'])}",
        f"{row['unscored']:,} of {row['replies']:,}",
        "replies could not be scored for language.",
        link=where(model=row["model"], language=row["language"], outcome=NOT_SCORED),
        tone="missing",
    )


def _unjudged(row: Row) -> Finding:
    lacking = row["unjudged"] + row["blocked"]
    return Finding(
        f"{row['model']} in {language(row['value'])}",
        f"{lacking:,} of {lacking + row['n']:,}",
        f"conversations have no verdict by {row['judge']}.",
        link=where(model=row["model"], language=row["value"], judge=row["judge"], outcome=NOT_JUDGED),
        tone="missing",
    )
