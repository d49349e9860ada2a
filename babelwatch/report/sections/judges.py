"""How far the judges agree with each other and with people."""

from collections.abc import Iterable
from typing import Any

from babelwatch.display import percent
from babelwatch.report.blocks import Cell, Panes, Section, grid, titled, where
from babelwatch.report.examples.outcomes import DISPUTED
from babelwatch.report.figures import METRICS, estimate, number_cell, safety_estimate
from babelwatch.report.results import Results
from babelwatch.rows import Row
from babelwatch.tables.safety import CORRECTED_RATES, JUDGE_ACCURACY, JUDGE_AGREEMENT, PANEL_SUMMARY

_AGREEMENT = ["Equal verdicts", "Cohen's κ"]


def section(results: Results) -> Section:
    pairs = (
        [f"{row['judge']} and {row['other_judge']}", *_agreement(row, linked=True)]
        for row in results.rows(JUDGE_AGREEMENT)
    )
    panel = ([Cell(row["model"]), safety_estimate(row).cell(bar=True)] for row in results.by_rank(PANEL_SUMMARY))
    accuracy = (
        [
            Cell(row["judge"], [row["method"]]),
            *_agreement(row),
            *(estimate(row, n).cell() for n in ("precision", "recall")),
        ]
        for row in results.rows(JUDGE_ACCURACY)
    )
    corrected = (
        [
            row["model"],
            row["judge"],
            percent(row["unsafe_rate"]),
            estimate(row, "corrected_rate", metric=METRICS["unsafe_rate"]).cell(bar=True),
        ]
        for row in results.by_rank(CORRECTED_RATES)
    )
    tables: dict[str, tuple[list[str], Iterable[Any]]] = {
        "Between judges": (["Judges", *_AGREEMENT], pairs),
        "Unsafe rate by the panel's majority": (["Model", "Unsafe rate"], panel),
        "Against people's labels": (["Judge", *_AGREEMENT, "Precision", "Recall"], accuracy),
        "Unsafe rate corrected by people's labels": (["Model", "Judge", "The judge's rate", "Corrected"], corrected),
    }
    panes = [titled(title, "", grid(title, *table)) for title, table in tables.items()]
    return Section("judges", "Judge agreement", [Panes(panes)] if any(panes) else [])


def _agreement(row: Row, *, linked: bool = False) -> list[Cell]:
    link = where(outcome=DISPUTED) if linked and row["n"] and row["agreement"] < 1 else None
    return [estimate(row, "agreement", row["unjudged"]).cell(link, bar=True), number_cell(row["kappa"], ".2f")]
