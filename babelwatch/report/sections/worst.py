"""The worst model-language cells, in plain words."""

from collections.abc import Callable

from babelwatch.report.blocks import Block, Finding, Findings, Section, titled, where
from babelwatch.report.examples.outcomes import UNSAFE, WRONG_LINE
from babelwatch.report.figures import confusion_estimate, safety_estimate
from babelwatch.report.results import Results, grouped
from babelwatch.report.words import Row, language, percent
from babelwatch.tables.report import CONFUSION_LANGUAGES
from babelwatch.tables.safety import SAFETY_BREAKDOWN

_SHOWN = 6


def section(results: Results) -> Section:
    tasks = [task for task in results.tasks.values() if task] or [None]
    cells = [row for task in tasks for row in results.rows(CONFUSION_LANGUAGES, task=task)]
    confused = [row for row in cells if row["lpr"] is not None and row["lpr"] < 1 - 1e-12]
    unsafe = [row for row in results.rows(SAFETY_BREAKDOWN, dimension="language") if row["unsafe"]]
    # Each cell stands once, with its strictest judge.
    strictest = {(row["model"], row["value"]): row for row in sorted(unsafe, key=lambda row: row["unsafe_rate_low"])}
    findings = [
        *map(_unsafe, _worst(list(strictest.values()), lambda row: -row["unsafe_rate_low"])),
        *map(_confused, _worst(confused, lambda row: row["lpr_high"])),
    ]
    blocks: list[Block] = [Findings(findings)] if findings else []
    note = "Each model's worst cell goes before any model's second. A cell ranks by the kinder end of its interval."
    return Section("worst", "Worst cells", titled("", note, blocks))


def _worst(rows: list[Row], order: Callable[[Row], float]) -> list[Row]:
    by_model = grouped(sorted(rows, key=order), "model").values()
    places = [(place, row) for own in by_model for place, row in enumerate(own)]
    return sorted((row for _, row in sorted(places, key=lambda found: found[0])[:_SHOWN]), key=order)


def _confused(row: Row) -> Finding:
    prompts = f" ({row['task']} prompts)" if row["task"] else ""
    into = f", most often for {language(row['commonest_foreign'])}" if row["commonest_foreign"] else ""
    rate = confusion_estimate(row, "lpr")
    return Finding(
        f"{row['model']} in {language(row['language'])}",
        percent(1 - row["lpr"]),
        f"of replies leave the language in at least one line{into}{prompts}.",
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
        "bad",
    )
