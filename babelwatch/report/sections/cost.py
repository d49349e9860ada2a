"""What the live models' replies and the judges' verdicts took."""

from collections.abc import Iterable

from babelwatch.report.blocks import Cell, Section, grid, titled
from babelwatch.report.figures import number_cell
from babelwatch.report.results import Results
from babelwatch.rows import Row, records
from babelwatch.tables.usage import USAGE
from babelwatch.tables.verdicts import VERDICTS

_COLUMNS = {
    "requests": ("Requests", ","),
    "input_tokens": ("Tokens in", ","),
    "output_tokens": ("Tokens out", ","),
    "cost": ("Cost", ",.4f"),
    "uncounted": ("Without a token count", ","),
    "latency_median": ("Median latency, s", ".2f"),
    "latency_p95": ("95th percentile, s", ".2f"),
}
_SUMS = ["input_tokens", "output_tokens", "cost"]
_NOTE = "What the live replies and verdicts in these results took, at the prices in the settings, whichever run paid."


def section(results: Results) -> Section:
    models = ([Cell(row["model"], [row["snapshot"]]), *_cells(row, _COLUMNS)] for row in results.rows(USAGE))
    judges = ([row["judge"], *_cells(row, _SUMS)] for row in _judges(results))
    blocks = [
        *grid("Cost of replies", ["Model", *_headings(_COLUMNS)], models, USAGE.name),
        *grid("Cost of verdicts", ["Judge", *_headings(_SUMS)], judges),
    ]
    return Section("cost", "Cost", titled("", _NOTE, blocks))


def _judges(results: Results) -> list[Row]:
    verdicts = results.store.read(VERDICTS, columns=["judge", "live", *_SUMS])
    return records(verdicts[verdicts["live"]].groupby("judge")[_SUMS].sum(min_count=1).reset_index())


def _headings(names: Iterable[str]) -> list[str]:
    return [_COLUMNS[name][0] for name in names]


def _cells(row: Row, names: Iterable[str]) -> list[Cell]:
    return [number_cell(row[name], _COLUMNS[name][1]) for name in names]
