"""Release gates."""

from collections.abc import Iterator

import pandas as pd

from babelwatch.assets.declaration import table_asset, upstream_versions
from babelwatch.assets.judge_outputs import judge_outputs
from babelwatch.assets.reading_ahead import todays_rows
from babelwatch.assets.responses import responses
from babelwatch.errors import InputError
from babelwatch.gates.evaluation import check_names, evaluate
from babelwatch.gates.evidence import Evidence
from babelwatch.gates.outcomes import Outcome, markdown, outcomes
from babelwatch.project import Project
from babelwatch.run_options import RunOptions
from babelwatch.settings.gates import EVERY
from babelwatch.store.atomic import write_atomically
from babelwatch.store.places import Place
from babelwatch.store.tables import Figures
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.gates import GATES
from babelwatch.tables.prompts import PROMPTS
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.rubrics import RUBRICS, TAXONOMY
from babelwatch.tables.safety import SAFETY_CONVERSATIONS
from babelwatch.tables.table import Part
from babelwatch.tables.verdicts import VERDICTS

_DEPS = [PROMPTS, RESPONSES, CONFUSION, RUBRICS, TAXONOMY, VERDICTS, SAFETY_CONVERSATIONS]


def _evidence(project: Project) -> Evidence:
    cells = set(responses.wanted(project))
    stale = (cells | project.store.parts(RESPONSES).keys()) - responses.current(project)
    return Evidence(project.store, project.profile, cells, stale, project.settings.judges)


def _parts(project: Project) -> dict[Part, object]:
    if not project.settings.gates:
        return {}
    evidence = _evidence(project)
    if not evidence.cells and not project.home.exists():
        return {}
    rules = [gate.model_dump() for gate in project.settings.gates]
    judges = [(judge.name, judge.method, judge.suites) for judge in evidence.live_judges]
    versions = upstream_versions(project, _DEPS, GATES).get(())
    return {(): [rules, judges, sorted(evidence.cells), sorted(evidence.stale), versions]}


def _check_names(project: Project) -> None:
    for position, gate in enumerate(project.settings.gates):
        judges = {judge.name for judge in project.settings.judges}
        if not judges.issuperset(gate.judges):
            judges.update(todays_rows(project, judge_outputs)["judge"])
        try:
            check_names(gate, {model for model, _ in responses.wanted(project)}, judges)
            for language in set(gate.languages) - {EVERY}:
                project.check_language(language)
        except InputError as error:
            raise InputError(f"{project.config}, gates[{position}]: {error}") from None


def _counts(rows: pd.DataFrame) -> Figures:
    passed = rows.groupby("gate")["passed"].all()
    return {"passed": int(passed.sum()), "failed": int((~passed).sum())}


@table_asset(GATES, group="release", deps=_DEPS, parts=_parts, figures=_counts, check_inputs=_check_names)
def gates(project: Project, parts: list[Part]) -> Iterator[pd.DataFrame]:
    yield evaluate(project.settings.gates, _evidence(project))


def stored_outcomes(project: Project, selection: RunOptions) -> list[Outcome]:
    return outcomes(project.settings.gates, project.store.read(GATES), selection)


def summary_files(project: Project) -> tuple[Place, Place]:
    folder = project.home.report.parent
    return folder / "gates.xml", folder / "gates.md"


def write_summaries(project: Project, results: list[Outcome]) -> None:
    junit_file, markdown_file = summary_files(project)
    if results:
        from babelwatch.gates.junit import junit_xml

        write_atomically(junit_file, junit_xml(results))
        write_atomically(markdown_file, markdown(results).encode())
    else:
        # CI must not find the outcome of gates that are gone.
        junit_file.unlink(missing_ok=True)
        markdown_file.unlink(missing_ok=True)
