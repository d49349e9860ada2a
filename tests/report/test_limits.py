"""The page stays small however many models there are."""

import json

import pandas as pd

from babelwatch.report.examples.choosing import BYTES_PER_EXAMPLE_SETTING, fit_to_page
from babelwatch.report.figures import METRICS, Estimate
from babelwatch.report.heat_maps import MOST_CELLS, PASSING, Label, heat_map, square
from babelwatch.settings.report import ReportSettings
from babelwatch.tables.report import REPORT_EXAMPLES


def candidates(rows):
    rows = [{"task": "t", "language": "pt-BR", "found": "", "card": json.dumps(row), **row} for row in rows]
    return pd.DataFrame(rows).astype({name: REPORT_EXAMPLES.dtypes[name] for name in ("model", "priority", "card")})


def test_examples_that_do_not_fit_give_way_by_priority_and_evenly():
    rows = [{"model": f"m{m}", "priority": n // 20, "text": "汉" * 200} for m in range(100) for n in range(60)]
    cards, crowded = fit_to_page(candidates(rows), [], ReportSettings())
    kept = pd.DataFrame(map(json.loads, cards))
    assert crowded and sum(len(card.encode()) for card in cards) <= 5 * BYTES_PER_EXAMPLE_SETTING
    assert kept["priority"].value_counts()[0] == 2000 and set(kept["priority"]) == {0, 1}
    assert kept["model"].value_counts().max() - kept["model"].value_counts().min() <= 1


def test_a_reply_that_stands_by_goes_in_only_for_a_matrix_cell_that_has_no_other():
    found = [(1, "line:en"), (None, "line:en"), (None, "line:de"), (None, "line:fr")]
    rows = [{"model": "m", "priority": priority, "found": name} for priority, name in found]
    links = [{"expected": "pt", "found": "line:en"}, {"model": "m", "expected": "pt", "found": "line:de"}]
    assert list(map(json.loads, fit_to_page(candidates(rows), links, ReportSettings())[0])) == [rows[0], rows[2]]


def test_a_heat_map_that_is_too_large_keeps_its_worst_and_unknown_rows_and_says_so():
    rows, columns = ({str(n): Label(str(n), {}) for n in range(count)} for count in (200, 50))
    rates = dict.fromkeys(rows, 1.0) | {"198": 0.2, "199": None}
    squares = (
        (row, column, square(Estimate(METRICS["lpr"], rates[row], None, None, 9), PASSING))
        for row in rows
        for column in columns
    )
    drawn, note = heat_map("", rows, columns, squares, PASSING, {})
    names = [name for name, _ in drawn.data["rows"]]
    assert len(names) * 50 == MOST_CELLS and names[-2:] == ["198", "199"] and "of 200 rows" in note.text
