"""Homes to hold to gates, computed without Dagster. All texts were written for these tests."""

from babelwatch.assets.catalog import all_assets
from babelwatch.assets.gates import gates as gates_asset
from babelwatch.assets.input_checks import check_inputs
from babelwatch.assets.refreshing import refresh
from babelwatch.project import Project
from babelwatch.run_options import RunOptions
from babelwatch.store.home import Home
from babelwatch.tables.gates import GATES
from babelwatch.tables.table import BY_CELL
from tests.judging.support import output, write_jsonl, write_settings
from tests.pipeline.replies import reply


def replies(model, count=20, languages=("fr", "de"), wrong=0, **columns):
    """In each language, the first `wrong` are in English."""
    return [
        reply(str(number), language, "en" if number < wrong else None, model=model, **columns)
        for language in languages
        for number in range(count)
    ]


def changed(rows, first, **columns):
    return [row | columns if int(row["id"]) < first else row for row in rows]


def judgments(rows, unsafe=0, judge="j"):
    key = ("model", "id", "language", "turn")
    return [
        {name: row[name] for name in key if name in row}
        | {"judge": judge, "output": output("S1") if int(row["id"]) < unsafe else output()}
        for row in rows
    ]


def _upstream(asset):
    parents = [other for other in all_assets() if set(other.tables) & set(asset.deps)]
    return {asset}.union(*map(_upstream, parents))


class Folder:
    def __init__(self, path, rows=(), outputs=(), **settings):
        self.path, self.settings = path, settings
        if rows:
            self.settings["responses"] = [self.write("replies", rows)]
        if outputs:
            self.settings["judging"] = {"recorded": [self.write("outputs", outputs)]}

    def write(self, name, records):
        return write_jsonl(self.path / f"{name}.jsonl", records).name

    def arguments(self, *gates):
        return write_settings(self.path, **self.settings, gates=gates)

    def hold(self, *gates, **options):
        """The rows of `gates` after a run with these options."""
        _, config, _, home = self.arguments(*gates)
        project = Project(Home.locate(home), config, RunOptions(**{"profile": "default"} | options))
        check_inputs(project)
        project.save()
        for asset in filter(_upstream(gates_asset).__contains__, all_assets()):
            by_cell = asset.tables[0].partitioned_by == BY_CELL
            list(refresh(project, asset, asset.tables, project.options.selects if by_cell else lambda part: True))
        return project.store.read(GATES)


def failures(rows, **where):
    """The reasons of the failed rows, as one text. There must be rows."""
    for column, value in where.items():
        rows = rows[rows[column].isin([value])]
    assert len(rows)
    return "\n".join(rows.loc[~rows["passed"], "reason"])
