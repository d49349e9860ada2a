"""What the live models' replies took."""

from babelwatch.report.blocks import Cell, Section, grid, titled
from babelwatch.report.figures import number_cell
from babelwatch.report.results import Results
from babelwatch.tables.usage import USAGE

_COLUMNS = {
    "requests": ("Requests", ","),
    "input_tokens": ("Tokens in", ","),
    "output_tokens": ("Tokens out", ","),
    "cost": ("Cost", ",.4f"),
    "uncounted": ("Not counted", ","),
    "latency_median": ("Median latency, s", ".2f"),
    "latency_p95": ("95th percentile, s", ".2f"),
}
_NOTE = "The live models' replies, at the prices in the settings. Those with no token count are outside the totals."


def section(results: Results) -> Section:
    rows = (
        [
            Cell(row["model"], [row["snapshot"]]),
            *(number_cell(row[name], style) for name, (_, style) in _COLUMNS.items()),
        ]
        for row in results.rows(USAGE)
    )
    headings = ["Model", *(heading for heading, _ in _COLUMNS.values())]
    return Section("cost", "Cost", titled("", _NOTE, grid("Cost", headings, rows, USAGE.name)))
