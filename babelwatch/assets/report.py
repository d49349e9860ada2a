"""The report, and the tables that are made for it."""

from collections.abc import Iterator

import pandas as pd

from babelwatch import __version__
from babelwatch.assets.declaration import Verbatim, table_asset, upstream_versions
from babelwatch.fingerprints import fingerprint
from babelwatch.project import Project
from babelwatch.report.inputs import INPUTS
from babelwatch.store.atomic import write_atomically
from babelwatch.store.places import Place
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.report import CONFUSION_LANGUAGES, REPORT, REPORT_EXAMPLES
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.safety import SAFETY_CONVERSATIONS
from babelwatch.tables.table import Part
from babelwatch.tables.verdicts import VERDICTS

_HEAD_BYTES = 200


@table_asset(CONFUSION_LANGUAGES, group="confusion", deps=[CONFUSION], version=2)
def confusion_languages(project: Project, models: list[Part]) -> Iterator[pd.DataFrame]:
    from babelwatch.report.languages import LANGUAGE_INPUTS, summarize_languages

    for batch in project.store.batches(CONFUSION, models):
        yield summarize_languages(project.store.read(CONFUSION, batch, LANGUAGE_INPUTS), project.profile)


@table_asset(
    REPORT_EXAMPLES,
    group="report",
    deps=[RESPONSES, CONFUSION, VERDICTS, SAFETY_CONVERSATIONS],
    version=4,
    signature=lambda project, part: project.settings.report.model_dump(),
)
def report_examples(project: Project, models: list[Part]) -> Iterator[pd.DataFrame]:
    from babelwatch.report.examples.choosing import choose_candidates

    return choose_candidates(project.store, models, project.settings.report)


def _stamp(project: Project) -> Verbatim:
    """What the page and its row in the store both carry while the page is current."""
    versions = upstream_versions(project, INPUTS, REPORT).get(())
    inputs = fingerprint(__version__, project.profile, project.settings.report.model_dump(), versions)
    stored = project.store.parts(REPORT).get(())
    if stored and stored.inputs.startswith(inputs) and _carries(project.home.report, stored.inputs):
        return Verbatim(stored.inputs)
    # It differs from the stored one even where the inputs do not, so that a deleted page is made again.
    return Verbatim(f"{inputs}.{fingerprint(stored and stored.inputs)}")


def _carries(page: Place, stamp: str) -> bool:
    if not page.is_file():
        return False
    with page.open("rb") as file:
        return stamp.encode() in file.read(_HEAD_BYTES)


def _page(project: Project) -> dict[Part, object]:
    # A page alone is no reason to make a home.
    return {(): _stamp(project)} if project.home.exists() else {}


@table_asset(REPORT, group="report", deps=INPUTS, parts=_page)
def report(project: Project, parts: list[Part]) -> Iterator[pd.DataFrame]:
    from babelwatch.report.page import build_page
    from babelwatch.report.results import Results

    results = Results(project.store, project.profile, project.settings.report)
    page = build_page(results, project.store.read(REPORT_EXAMPLES), _stamp(project))
    write_atomically(project.home.report, page.html)
    row = {"file": "report/index.html", "profile": project.profile, "bytes": len(page.html), "examples": page.examples}
    yield pd.DataFrame([row])
